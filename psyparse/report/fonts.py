"""The figures' fonts."""

from __future__ import annotations

import io
from contextlib import suppress
from pathlib import Path

import matplotlib
from fontTools import subset
from matplotlib.font_manager import fontManager

from psyparse.errors import PsyparseError
from psyparse.files import write_atomically

_LATIN = [*range(0x20, 0x7F), *range(0xA0, 0x100), *map(ord, "−–—‘’“”…′")]
_FACES = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique")
_NAMES = (1, 3, 4, 6, 16)  # the records that identify a font
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")


def font_families() -> list[str]:
    """The families to try for each character, in order.

    Cutting all of DejaVu Sans down for a PDF takes as long as drawing the figure, so its Latin part comes first.
    """
    families = ["DejaVu Sans"]
    with suppress(PsyparseError, OSError, RuntimeError):  # a cache that is full or damaged only costs time
        for face in _FACES:
            fontManager.addfont(_latin_part(face))
        families.insert(0, "LatinDejaVu Sans")
    installed = {font.name for font in fontManager.ttflist}
    return families + [name for name in _OTHER_SCRIPTS if name in installed]


def _latin_part(face: str) -> Path:
    file = Path(matplotlib.get_cachedir(), "psyparse-1", f"{face}-{matplotlib.__version__}.ttf")
    if not file.exists():
        options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True, name_IDs=["*"])
        options.drop_tables += ["GPOS", "GSUB", "GDEF", "MATH", "FFTM"]
        subsetter, buffer = subset.Subsetter(options), io.BytesIO()
        subsetter.populate(unicodes=_LATIN)
        with subset.load_font(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{face}.ttf"), options) as font:
            subsetter.subset(font)
            # An SVG names a glyph by its font and number, so under one name the two fonts' glyphs would be mixed up.
            for record in (each for each in font["name"].names if each.nameID in _NAMES):
                record.string = record.toUnicode().replace("DejaVu", "LatinDejaVu")
            font.save(buffer)
        write_atomically(file, buffer.getvalue())
    return file
