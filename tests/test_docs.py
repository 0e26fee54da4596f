import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tutorial_leads_from_a_sheet_to_a_figure_and_an_apa_sentence(cli, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    commands = re.findall(r"```sh\npsyparse (.*)\n```", page)
    assert 0 < len(commands) <= 5
    shutil.copy(ROOT / "docs/tutorial/items.csv", tmp_path)
    printed = ""
    for command in commands:
        done = cli(*shlex.split(command))
        assert done.returncode == 0, done.stderr
        printed += done.stdout
    assert re.search("^For networks.*", page, re.MULTILINE)[0] in printed
    report = tmp_path / "reports/items"
    assert all((report / name).is_file() for name in re.findall(r"^\| `(.*?)`", page, re.MULTILINE))
    assert (report / "figures/networks.pdf").read_bytes().startswith(b"%PDF")
    assert re.search(r"T = \d+, N = 20, p [<=] \.\d+", (report / "manuscript.txt").read_text())
    assert (tmp_path / "items.zip").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
