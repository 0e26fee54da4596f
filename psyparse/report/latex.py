"""Text that LaTeX prints as it stands."""

import re
from collections.abc import Iterable

FITTED = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"  # shrinks what follows to the line
_PREAMBLE = r"""% For text beyond Western European letters, compile with lualatex, and load a font that has them.
\documentclass{article}
\usepackage[a4paper, hmargin=17.5mm, vmargin=22mm]{geometry}
\usepackage{booktabs, forest, graphicx, longtable}
\begin{document}"""
_SYMBOLS = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "\N{NO-BREAK SPACE}": "~"}
    | {character: f"{{{character}}}" for character in "[]*"}  # or a line break before them takes them as its options
    | {"−": "$-$", "′": "$'$", "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "ρ": r"$\rho$", "χ": r"$\chi$"}
    | {"α": r"$\alpha$", "₁": "$_1$", "₂": "$_2$", '"': "''"}
    | dict.fromkeys(map(chr, range(32)), " ")
)


def escape(text: str) -> str:
    """`PRP$` as `PRP\\$`, and so on; straight double quotes become curly."""
    return re.sub(r'"([^"]*)"', r"“\1”", text).translate(_SYMBOLS).replace("--", "-{}-{}")


def document(parts: Iterable[str]) -> str:
    """A whole document, with the packages that psyparse's tables and trees need."""
    return "\n\n".join([_PREAMBLE, *parts, "\\end{document}\n"])
