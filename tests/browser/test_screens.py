"""Every view, on a phone and on a projector, in light and in dark."""

import re
from itertools import product
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import await_charts, press, settle, visit
from core.datasets.catalogue import SOURCES

SCREENS = [{"width": 390, "height": 844}, {"width": 1280, "height": 720}]
OVERLAPS = (Path(__file__).parent / "overlaps.js").read_text("utf-8")
OUR_WORDS = """main => {
  const copy = main.cloneNode(true);
  const others = 'code, style, script, .uses, .chart, [data-testid=stIconMaterial], [translate=no]';
  for (const part of copy.querySelectorAll(others)) part.remove();
  for (const part of copy.querySelectorAll('*')) part.append(' ');
  return copy.textContent;
}"""
JARGON = rf"\b[a-z]+_[a-z_]+\b| --[a-z]|\b(?:{'|'.join(SOURCES)}|hate-mix|builtin|group-dro)\b"
VIEWS = [
    *("", "classify", "review", "embeddings", "words", "audit", "compare", "train", "study"),
    "learn",
    "classify?compare=gru&view=Anchors",
    "classify?view=What+if",
    "embeddings?lab=Costs&frequent=5000&method=leace",
    "embeddings?lab=Walk-through&bias=race&stage=Neutralise",
    "audit?audited=sbic&detail=Table",
    "audit?audited=hatexplain&rival=gru-race-hard&equal=true&detail=Regression",
    "study?study=sun-builtin",
    *(f"learn?step={step}" for step in (2, 5)),
]


def faults_of(page):
    await_charts(page)
    faults = page.evaluate(OVERLAPS)
    if page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth"):
        faults.append("It scrolls sideways")
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return faults + [f"{each['id']}: {each['nodes'][0]['html'][:200]}" for each in serious]


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_fits_reads_plainly_and_passes_axe(page, url, view):
    visit(page, f"{url}/{view}")
    if view.startswith("learn"):
        page.get_by_test_id("stRadioOption").first.click()
        expect(page.get_by_text(re.compile(r"^(Right|Not quite)"))).to_be_visible()
        settle(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert re.findall(JARGON, page.get_by_test_id("stMain").evaluate(OUR_WORDS)) == []
    faults = {}
    # Colours do not depend on the size, so a page's further views get each theme at one size.
    combined = zip if "?" in view else product
    for scheme, screen in combined(("light", "dark"), SCREENS):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(screen)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        page.wait_for_timeout(250)  # colours fade
        faults[scheme, screen["width"]] = faults_of(page)
    assert {where: found for where, found in faults.items() if found} == {}


def test_the_check_for_overlaps_sees_one(page, url):
    visit(page, f"{url}/embeddings")
    await_charts(page)
    page.evaluate("Plotly.relayout(document.querySelector('.js-plotly-plot'), {width: 300})")
    assert any(" over " in fault for fault in page.evaluate(OVERLAPS))


def test_on_a_phone_the_menu_closes_and_a_button_sends_a_post(browser, url):
    context = browser.new_context(viewport=SCREENS[0], has_touch=True, is_mobile=True)
    visit(page := context.new_page(), f"{url}/audit")
    await_charts(page)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Classify").tap()
    expect(page.get_by_role("link", name="Embeddings")).not_to_be_in_viewport()
    settle(page)
    page.get_by_role("textbox", name="Post").fill("omg what a lovely day lmao")
    page.get_by_role("button", name="Classify").tap()
    expect(page.locator(".post")).to_have_text("omg what a lovely day lmao")
    visit(page, f"{url}/learn")
    box, question = page.get_by_role("textbox"), page.get_by_text("Which lies nearest")
    assert box.bounding_box()["y"] < question.bounding_box()["y"]
    context.close()


def test_play_all_moves_the_step_and_its_caption(page, url):
    visit(page, f"{url}/learn?step=3")
    press(page, "Play all")
    expect(page.get_by_text("Each neutral word loses")).to_be_visible()
    expect(page.get_by_role("radio", name="Equalise")).to_be_checked()
    expect(page.get_by_text("equally far from the line")).to_be_visible()
