"""The report in real Chromium."""

import pytest

import psyparse
from psyparse.files import shipped
from psyparse.report.trees import attached
from tests.report.hostile import CONDITIONS, LOW, TITLE, WORDS

DRAWN = """() => [...document.querySelectorAll("#candidates svg")].map((svg) => [
    svg.getAttribute("aria-label"),
    ...["anchor", "path", "foot"].map((role) =>
        [...svg.querySelectorAll(`text.${role}`)].map((it) => it.textContent).sort()),
])"""


def chosen(page):
    return page.locator('#strip [aria-pressed="true"] .text').inner_text()


def test_stepping_by_mouse_and_keyboard(page, result, folder):
    page.goto((folder / "index.html").as_uri())
    first, second = (each.trial for each in result.ambiguities[:2])
    assert chosen(page) == first.words[first.critical]
    page.locator("#strip button").nth(1).click()
    assert chosen(page) == first.words[1]
    for key, word in [("ArrowRight", first.words[2]), ("Home", first.words[0]), ("ArrowLeft", first.words[0])]:
        page.keyboard.press(key)
        assert chosen(page) == word
    page.keyboard.press("End")
    page.get_by_label("Previous word").click()
    assert chosen(page) == first.words[-2]
    page.keyboard.press("ArrowDown")
    assert chosen(page) == second.words[second.critical]
    assert page.locator("#trial").input_value().startswith(second.name)

    page.locator("#trial").select_option(index=159)
    rows = result.scores.query("item == '40' and condition == 'long_that' and network == 0")
    for row in rows.itertuples():
        caption = page.locator("#candidates figcaption", has_text=row.reading).first.inner_text().split()
        assert caption[0] == f"{row.rank}."
        assert float(caption[1]) == pytest.approx(row.best_probability, abs=5e-4)


@pytest.mark.parametrize("model", ["frequency", "sturt2003"])
def test_the_page_joins_trees_as_the_grammar_does(page, run_of, tmp_path, model):
    result = run_of(shipped("stimuli") / "closure.yaml", model=model, networks=0)
    page.goto((psyparse.write_report(result, tmp_path) / "index.html").as_uri())
    candidates = result.candidates.groupby(["item", "position"])["step"].agg(list)
    assert any(step.path.kind == 1 for steps in candidates for step in steps)
    for at, ambiguity in list(enumerate(result.ambiguities))[1::5]:
        page.locator("#trial").select_option(index=at)
        page.locator("#strip button").first.click()
        for position, (context, _) in enumerate(psyparse.increments(ambiguity.tree), 1):
            expected = []
            for tree, marks in (attached(context, step) for step in candidates[ambiguity.trial.item, position]):
                labels = [node.label for node in tree.nodes()]
                roles = (sorted(labels[at] for at in marks if marks[at] == role) for role in ("anchor", "path", "foot"))
                expected.append([str(tree), *roles])
            assert page.evaluate(DRAWN) == expected
            page.keyboard.press("ArrowRight")


def test_hostile_text_stays_text(page, hostile, hostile_folder):
    index = psyparse.write_index([(hostile, hostile_folder)] * 2, hostile_folder.parent)
    page.goto(index.as_uri())
    assert page.locator("script").count() == 1
    page.locator(".run a").first.click()
    page.wait_for_url("**/study/index.html")
    assert page.locator("h1").text_content() == TITLE
    assert page.locator("script").count() == 3
    assert page.locator("#networks td", has_text=CONDITIONS[1]).count() == 1
    for at, word in enumerate(WORDS):
        page.locator("#trial").select_option(index=2 * at)
        assert page.locator("#strip .text").first.text_content() == word
        assert page.locator("#candidates text.word").first.text_content() == word
        assert page.locator("#candidates .tag", has_text=LOW).count()
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")

    page.set_content(psyparse.notebook_html(hostile))
    assert page.locator("script").count() == 0
    assert page.locator("b").first.text_content() == TITLE


def test_a_table_is_copied_as_a_table(page, folder):
    page.goto((folder / "index.html").as_uri())
    table = page.locator("#networks .table")
    table.hover()
    table.get_by_text("Copy").click()
    copied = page.evaluate("async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()")
    assert "<table" in copied and "long_that" in copied and "border-bottom" in copied
    assert "<button" not in copied


@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("print", 673)])
def test_nothing_runs_off_a_phone_or_a_sheet_of_a4(page, folder, media, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto((folder / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("#items table").evaluate("it => it.checkVisibility()") == (media == "print")
