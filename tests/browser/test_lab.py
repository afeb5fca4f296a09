from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import choose, press, visit, write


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
        expect(page.get_by_text("The paper's protocol", exact=True)).to_be_visible()
        assert "paper=true" in page.url


def test_a_link_to_a_missing_embedding_shows_no_numbers(page, url):
    visit(page, f"{url}/embeddings?embedding=mine-0123abcd&bias=age")
    expect(page.get_by_text("'mine-0123abcd' is not on this machine")).to_be_visible()
    expect(page.locator(".figure")).to_have_count(0)
    choose(page, "Embedding", "built in")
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


def test_axe_finds_nothing_serious_in_a_report(page):
    import core
    from core.evaluation.results import SHIPPED_RESULTS
    from core.study.report import html_report

    page.set_content(html_report(core.open_study(SHIPPED_RESULTS / "sun-builtin")))
    found = Axe().run(page).response["violations"]
    assert [f["id"] for f in found if f["impact"] in ("serious", "critical")] == []
