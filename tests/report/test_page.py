"""The report, driven in a real browser."""

import json
import re
from xml.etree import ElementTree

import polars as pl
import shapely

from isogloss.places.atlas import load_atlas
from isogloss.report import notebook_frame, render_report

FIGURES = ["map", "volume", "mood", "volume-heat", "mood-heat", "overlay", "lags", "clouds"]
FIGURES += ["topic-share", "dialects", "capital-mood"]
ZERO = {"authors": 0.0, "reach": 0}


def saved(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value.path().read_text(encoding="utf-8")


def texas(page):
    return page.locator("#map path", has_text="Texas")


def test_the_demo_tells_its_planted_story(visit, demo_folder):
    page = visit((demo_folder / "report.html").read_text(encoding="utf-8"))
    assert "Mood dropped in Texas in the week of 15 April 2024" in page.inner_text("#findings")
    assert "California" in page.inner_text("#ranking tbody tr")
    texas(page).click()
    page.locator("#period").fill("7")
    assert "Texas · Week of 15 Apr 2024 (W16)" in page.inner_text("#topics")
    assert "flood" in page.inner_text("#topics tbody tr")
    assert page.locator("#calibration .plot").is_visible()


def test_choosing_a_region_filters_the_rest(visit, whole):
    page = visit(whole())
    assert "70%" in page.inner_text("#dialect-numbers")
    page.select_option("#region", label="Oklahoma")
    assert "Oklahoma · All topics" in page.inner_text("#mood")
    assert "No alert was raised for Oklahoma" in page.inner_text("#alerts")
    assert "no readings for this region" in page.inner_text("#outside")
    assert "No word clearly sets this region apart" in page.inner_text("#voices")
    assert "Austin" not in page.inner_text("#capitals")
    texas(page).click()
    assert page.locator("#alerts tbody tr").count() == 2
    assert "yall" in page.text_content("#region-words .plot")
    assert re.search(r"Gulf\s+80%\s+70–90%", page.inner_text("#dialect-numbers"))
    assert re.search(r"Austin\s+25\b", page.inner_text("#capitals"))
    page.click("#reset")
    assert "All regions" in page.inner_text("#mood")


def test_an_alert_leads_to_its_chart(visit, whole):
    page = visit(whole())
    page.click("text=Topic surged >> visible=true")
    assert "Share of authors on the topic" in page.inner_text("#volume h3")
    assert "Texas · Texan" in page.inner_text("#volume")
    assert page.inner_text("#period-name") == "Week of 25 Mar 2024 (W13)"


def test_words_that_enter_are_marked_and_the_clearest_link_is_shown(visit, whole):
    page = visit(whole())
    assert page.locator("#topic-history mark").all_inner_texts() == ["Texan"]
    assert page.inner_text("#topic-history tr:nth-child(2) td:last-child") == "dry"
    assert page.inner_text("#overlay h3") == "Negative mood and Texan"


def test_withheld_empty_and_zero_look_different(visit, made_up):
    cells = {("US-TX", "2024-W10", "all"): "withheld", ("US-TX", "2024-W11", "all"): ZERO}
    page = visit(made_up(cells, empty=2))
    on_map, in_heat_map = set(), set()
    for week, said in enumerate(["withheld", "0", "no data", "100 (98–102)"]):
        page.locator("#period").fill(str(week + 1))
        assert texas(page).text_content() == f"Texas: {said}"
        on_map.add(texas(page).get_attribute("fill"))
        tile = page.locator("#volume-heat rect", has_text=f"Texas, 2024-W{10 + week}: {said}")
        in_heat_map.add(tile.get_attribute("fill"))
    assert len(on_map) == len(in_heat_map) == 4
    assert page.locator("#volume-heat .key g").all_text_contents() == [
        "zero",
        "withheld",
        "no data",
    ]


def test_rates_per_resident_are_labelled_as_platform_users(visit, made_up):
    page = visit(made_up({("US-TX", "all", "all"): {"per_100k": 0.35}}))
    page.select_option("#measure", label="Platform users per 100,000 residents")
    assert texas(page).text_content() == "Texas: 0.350 (0.330–0.370)"
    assert page.locator("#map path", has_text="Oklahoma: population unknown").count() == 1


def test_every_figure_saves_as_svg_with_its_title_and_key(visit, whole):
    page = visit(whole())
    for figure in FIGURES[:9]:  # Chromium holds back a page's tenth download in a row
        file = ElementTree.fromstring(saved(page, f"#{figure} .save"))
        words = list(file.itertext())
        assert file.tag == "{http://www.w3.org/2000/svg}svg"
        assert words[0] == page.inner_text(f"#{figure} h3")
        assert set(page.locator(f"#{figure} .key text").all_text_contents()) <= set(words)


def test_regions_save_as_geojson(visit, made_up):
    page = visit(made_up({("US-OK", "2024-W10", "all"): "withheld"}))
    page.locator("#period").fill("1")
    features = {each["id"]: each for each in json.loads(saved(page, "[name=geojson]"))["features"]}
    shown, hidden = (features[code]["properties"] for code in ("US-TX", "US-OK"))
    assert (shown["period"], shown["authors"]) == ("2024-W10", 100)
    assert (hidden["note"], hidden["authors"]) == ("withheld", None)
    outline = shapely.geometry.shape(features["US-TX"]["geometry"])
    assert outline.contains(shapely.Point(-97.7, 30.3))
    assert all(part.exterior.is_ccw for part in outline.geoms)


def test_the_keyboard_keeps_its_place(visit, made_up):
    page = visit(made_up())
    page.focus("#ranking button >> text=Oklahoma >> ..")
    page.keyboard.press("Enter")
    assert "Oklahoma" in page.inner_text("#volume")
    assert page.inner_text("[aria-pressed=true]:focus") == "Oklahoma"
    page.focus("#period")
    page.keyboard.press("ArrowRight")
    assert page.get_attribute("#period", "aria-valuetext") == "Week of 4 Mar 2024 (W10)"
    page.focus("#mood summary")
    page.keyboard.press("Enter")
    assert re.match(r"2024-W10\s+40%\s+38–42%", page.inner_text("#mood tbody tr"))


def test_it_fits_a_phone_and_prints_the_desktop_layout(visit, whole):
    page = visit(whole("a" * 300))
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("() => document.querySelector('#map .plot').getAttribute('width') < 360")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for figure in FIGURES:
        assert 300 < page.locator(f"#{figure} .plot").bounding_box()["width"] < 360
    page.emulate_media(media="print")
    page.evaluate("() => dispatchEvent(new Event('beforeprint'))")
    volume, mood = (page.locator(f"#{name} .plot").bounding_box() for name in ("volume", "mood"))
    assert volume["y"] == mood["y"]
    assert not page.locator("#filters").is_visible()


def test_arabic_reads_from_right_to_left(visit, made_up):
    topics = pl.DataFrame({"topic": [0, 1], "name": "لقاح", "words": "covid جرعة أعراض"})
    page = visit(made_up(topics=topics))
    words = page.locator("#topics tbody tr").first.locator(".words bdi").all()
    first, second, third = (word.bounding_box()["x"] for word in words)
    assert first > second > third


def test_users_text_stays_text(visit, whole, tmp_path):
    text = "</script><img src=x onerror=alert(1)>{0}&lt;"
    outline = shapely.geometry.mapping(shapely.box(-99, 29, -96, 32))
    area = {"type": "Feature", "properties": {"name": text}, "geometry": outline}
    path = tmp_path / "areas.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": [area]}))
    run = {"inputs": [{"name": text}], "cautions": [text], "settings": {"model": text}}
    page = visit(whole(text, region=text, regions=(), run=run), load_atlas(path))
    for part in ("h1", "#findings", "#ranking", "#alerts", "#topics", "#capitals", "#methods"):
        assert text in page.inner_text(part)
    page.select_option("#region", index=1)
    assert text in "".join(ElementTree.fromstring(saved(page, "#map .save")).itertext())
    assert page.locator("img").count() == 0


def test_it_works_in_a_notebook(visit, made_up):
    frame = visit(notebook_frame(render_report(made_up(), load_atlas()))).frame_locator("iframe")
    frame.locator("#contents a", has_text="Methods").click()
    frame.locator("#region").select_option(label="Texas")
    assert "Texas" in frame.locator("#mood").inner_text()
