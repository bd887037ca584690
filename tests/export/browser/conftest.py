"""Tabs in Chromium. Every test of one fails on a console error or an outside request."""

import pytest
from pages import CHROMIUM, FLAGS, WITHOUT_WEBGPU, Visit
from playwright.sync_api import sync_playwright

from cellwright.cli import main
from cellwright.export.web import poster

# Beside the panel, this leaves a picture of 200x160.
SMALL = {"width": 540, "height": 160}


@pytest.fixture(scope="module")
def context():
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser.new_context(viewport=SMALL, has_touch=True)


@pytest.fixture(scope="module")
def tabs(context, tmp_path_factory):
    """One with WebGPU and one without. Opening a tab costs more than most tests do."""
    visits = [Visit(context.new_page(), tmp_path_factory.getbasetemp()) for _ in range(2)]
    visits[1].page.add_init_script(WITHOUT_WEBGPU)
    return visits


@pytest.fixture
def visits(tabs):
    yield tabs
    with_gpu, without = (it.page.evaluate("window.adapter?.textContent ?? ''") for it in tabs)
    faults = [fault for it in tabs for fault in it.faults]
    for it in tabs:
        it.page.goto("about:blank")
        it.faults = []
    assert faults == []
    assert "without WebGPU" not in with_gpu  # it would hide a fault by falling back
    assert "without WebGPU" in without or not without


@pytest.fixture(params=[pytest.param(0, marks=pytest.mark.slow), 1], ids=["webgpu", "wasm"])
def visit(request, visits):
    return visits[request.param]


@pytest.fixture
def wasm_visit(visits):
    """Also for what does not depend on the way of running, since it is the quicker here."""
    return visits[1]


@pytest.fixture
def own_visit(context, tmp_path_factory):
    """For a test that tampers with its tab."""
    visit = Visit(context.new_page(), tmp_path_factory.getbasetemp())
    yield visit
    visit.page.close()
    assert visit.faults == []


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    pages = {}

    def export(*words, paused=True):
        words = (*map(str, words), *["--paused"] * paused)
        if words not in pages:
            pages[words] = tmp_path_factory.mktemp("export") / "page.html"
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(poster, "RESOLUTION", (64, 52))  # which is far quicker to draw
                assert main(["export", *words, "-o", str(pages[words])]) == 0
        return pages[words]

    return export
