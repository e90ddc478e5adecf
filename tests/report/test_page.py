"""The report, driven in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate


@pytest.fixture(scope="module")
def browser():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not path:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a report, and fail the test on any script error or request beyond the file itself."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith("http") and faults.append(request.url)
    )

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def test_the_planted_story_is_told(visit, demo_folder):
    page = visit(demo_folder)
    story = r"Texas, US, where (positive mood fell|negative mood rose) .* in 2024-W16"
    assert re.search(story, page.inner_text("#findings"))
    assert "California" in page.inner_text("#ranking tr:nth-child(2)")
    for figure in ("map", "volume", "mood", "heat-map", "calibration"):
        assert page.locator(f"#{figure} svg[aria-label]").bounding_box()["height"] > 150
    assert page.locator("#topics tr").count() == 7


def test_choosing_a_region_on_the_map_filters_the_rest(visit, demo_folder):
    page = visit(demo_folder)
    page.locator("#map path", has_text="Texas").first.dispatch_event("click")
    page.locator("#period").fill("7")
    assert "Texas, US" in page.inner_text("#mood")
    assert "Texas, US · 2024-W16" in page.inner_text("#topics")
    assert "flood" in page.inner_text("#topics tr:nth-child(2)")


def test_a_figure_saves_as_svg(visit, demo_folder):
    page = visit(demo_folder)
    with page.expect_download() as download:
        page.click("#volume .save")
    assert download.value.path().read_text().startswith("<svg")


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
def test_a_short_collection_is_charted_by_day(visit, tmp_path):
    isogloss.analyze(generate(600).select(POST_COLUMNS), until="2024-03-07", output=tmp_path)
    page = visit(tmp_path)
    assert page.locator("#volume circle").count() == 4


def test_it_fits_a_phone(visit, demo_folder):
    page = visit(demo_folder)
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
@pytest.mark.parametrize("columns", [POST_COLUMNS, ["text"]])
def test_a_file_name_stays_text(visit, tmp_path, columns):
    name = "<img src=x onerror=alert(1)>.csv"
    generate(40).select(columns).write_csv(tmp_path / name)
    isogloss.analyze(tmp_path / name, output=tmp_path / "out")
    page = visit(tmp_path / "out")
    assert page.inner_text("h1") == name
    assert page.locator("img").count() == 0
