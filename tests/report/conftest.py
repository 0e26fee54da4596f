import shutil

import pytest
import yaml

import psyparse
from benchmarks.report import factorial
from tests.report.hostile import hostile_study


@pytest.fixture(scope="package")
def run_of(tmp_path_factory):
    """Run a stimulus file, given by its keys or its path, on six small networks."""
    treebank = psyparse.load_treebank("starter").select(range(0, 2400, 12))

    def run(study, **settings):
        if isinstance(study, dict):
            text, study = yaml.safe_dump(study, sort_keys=False), tmp_path_factory.mktemp("study") / "study.yaml"
            study.write_text(text)
        return psyparse.run(study, **{"treebank": treebank, "networks": 6, "jobs": 1} | settings)

    return run


@pytest.fixture(scope="package")
def result(run_of):
    """40 items in 4 conditions, with people's choices."""
    study = factorial(40)
    values = {
        item: {name: item * at % 7 / 7 for at, name in enumerate(study["conditions"], 1)} for item in range(1, 41)
    }
    return run_of(study | {"human": {"measure": "choices", "reading": "high", "values": values}})


@pytest.fixture(scope="package")
def folder(result, tmp_path_factory):
    return psyparse.write_report(result, tmp_path_factory.mktemp("out"))


@pytest.fixture(scope="package")
def hostile(run_of):
    return run_of(hostile_study())


@pytest.fixture(scope="package")
def hostile_folder(hostile, tmp_path_factory):
    return psyparse.write_report(hostile, tmp_path_factory.mktemp("out"))


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        names = "chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            pytest.skip("no Chromium was found; `playwright install chromium` fetches one")
        with playwright.chromium.launch(executable_path=found) as browser:
            yield browser


@pytest.fixture
def page(browser):
    """A page that fails its test on any console error, dialog, or request for anything but a page."""
    faults = []
    with browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda it: (it.is_navigation_request() and it.url[:5] == "file:") or faults.append(it.url))
        yield page
    assert not faults
