import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import choose, press, settle, visit, write

OURS = ".verdict, .post, .key, .figures, .finding"


def no_errors(page):
    expect(
        page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
    ).to_have_count(0, timeout=1000)


def test_every_view_of_the_laboratory_shows_a_result(page, url):
    visit(page, f"{url}/embeddings?bias=religion&method=leace&frequent=5,000")
    for view, mark in {
        "All metrics": ".barlayer .point",
        "Costs": "text=half-sibling",
        "Explore": "text=On the bias direction",
        "Walk-through": "text=Play all",
        "Sun's table": "text=did not test your choice",
        "Files": "text=hatelens debias builtin --bias religion --debias leace",
    }.items():
        press(page, view)
        expect(page.locator(mark).first).to_be_attached()
        no_errors(page)


def test_the_papers_protocol_stays_in_sight_and_in_the_url(page, serve, need, workspace):
    need("opinion-lexicon")
    with serve(HATELENS_DATA=str(workspace.data)) as server:
        visit(page, f"{server.url}/embeddings?paper=true&lab=Sun's+table")
        press(page, "Files")
        expect(page.get_by_text("--protocol paper")).to_be_visible()
        expect(page.get_by_label("The paper's protocol", exact=True)).to_be_checked()
        assert "paper=true" in page.url


def test_a_link_to_a_missing_embedding_shows_no_numbers(page, url):
    visit(page, f"{url}/embeddings?embedding=mine-0123abcd&bias=age")
    expect(page.get_by_text("'mine-0123abcd' is not on this machine")).to_be_visible()
    expect(page.locator(".figure")).to_have_count(0)
    choose(page, "Embedding", "builtin")
    expect(page.locator(".figure strong").last).to_contain_text("0.002")
    expect(page.get_by_text("estimated from their pieces")).to_contain_text("pensioner")
    no_errors(page)


def test_a_word_list_is_edited_measured_and_downloaded(page, url):
    visit(page, f"{url}/embeddings?lab=Word+list")
    write(page, "Defining sets", "cat, dog\nkitten; puppy")
    write(page, "Groups", "cat: aloof, quiet\ndog")
    write(page, "Save as", "pets")
    press(page, "Save and measure")
    expect(page.get_by_text("each group needs a role word")).to_be_visible()
    write(page, "Groups", "cat: aloof, quiet\ndog: loyal, loud")
    press(page, "Save and measure")
    expect(page.get_by_role("combobox", name="Bias", exact=True)).to_have_value("pets")
    with page.expect_download() as download:
        press(page, "Download this list")
    assert '"puppy"' in download.value.path().read_text()


def test_every_step_of_the_lesson_marks_an_answer(page, url):
    visit(page, f"{url}/learn")
    write(page, "Try: a word", "cat, kitten, granite")
    for step in range(8):
        page.get_by_test_id("stRadioOption").first.click()
        expect(
            page.get_by_text("Right." if step == 0 else "")
            .and_(page.locator("[role=alert] strong, [role=status] strong"))
            .first
        ).to_be_visible()
        settle(page)
        no_errors(page)
        if step < 7:
            press(page, "Next")
    expect(page.get_by_role("heading", name="What does close a gap")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_markup_and_a_phone_needs_no_side_scroll(
    page, url, scheme
):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 2400})
    for path in ("", "embeddings", "audit", "words"):
        visit(page, f"{url}/{path}")
        expect(page.locator(OURS).first).to_be_visible()
        found = Axe().run(page, OURS).response["violations"]
        assert [
            (f["id"], f["nodes"][0]["html"])
            for f in found
            if f["impact"] in ("serious", "critical")
        ] == []
        assert page.get_by_test_id("stMain").evaluate(
            "main => main.scrollWidth <= main.clientWidth"
        )


def test_axe_finds_nothing_serious_in_a_report(page):
    import core
    from core.evaluation.results import SHIPPED_RESULTS
    from core.study.report import html_report

    page.set_content(html_report(core.open_study(SHIPPED_RESULTS / "sun-builtin")))
    found = Axe().run(page).response["violations"]
    assert [f["id"] for f in found if f["impact"] in ("serious", "critical")] == []
