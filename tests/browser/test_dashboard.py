import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, press, settle, visit, write

HATEFUL = "Refugees are filthy parasites and should be driven out"


@pytest.mark.parametrize(("path", "result"), [
    ("", ".verdict"), ("classify", ".barlayer .point"), ("audit", ".barlayer .point"),
    ("learn", "role=radiogroup >> text=lake"),
])  # fmt: skip
def test_a_page_opens_cold_on_a_result(page, serve, path, result, workspace, tmp_path):
    for shared in ("cache", "locks"):  # so that nothing is compiled again
        (tmp_path / shared).symlink_to(workspace.folder(shared))
    with serve(HATELENS_HOME=str(tmp_path)) as server:
        visit(page, f"{server.url}/{path}")
        expect(page.locator(result).first).to_be_attached()
        expect(page.get_by_role("link", name="Home")).to_be_visible()
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_embedding_and_method_switch_and_follow_the_user(page, url, google_news):
    visit(page, f"{url}/embeddings")
    choose(page, "Embedding", "GloVe, Twitter")
    expect(page.get_by_text("795 MB")).to_be_visible()
    choose(page, "Embedding", "built in")
    press(page, "Files")
    write(page, "its path", str(google_news))
    press(page, "Add embedding")
    expect(page.locator(".figure strong").first).to_contain_text("0.813 →")
    choose(page, "Debiasing", "soft")
    expect(page.locator(".figure strong").first).to_have_text("0.813 → 0.804")
    assert "method=soft" in page.url

    page.get_by_role("link", name="Classify").click()
    settle(page)
    choose(page, "Model", "GRU")
    expect(page.get_by_role("button", name="Train this GRU")).to_be_visible()
    choose(page, "Embedding", "built in")
    expect(page.get_by_text("GRU (soft gender debiasing) on")).to_be_visible()


def test_two_models_classify_side_by_side_and_text_stays_text(page, url):
    visit(page, f"{url}/classify?compare=GRU")
    write(page, "Post", HATEFUL)
    expect(page.locator(".verdict.hate")).to_have_count(2)
    for view, mark in {"Anchors": ".heatmaplayer image", "What if": "text=(as typed)"}.items():
        press(page, view)
        expect(page.locator(mark).first).to_be_attached()
    tricky = "<b>Lovely</b> **hairdressers** :red[day] $x$, shit"
    write(page, "Post", tricky)
    expect(page.locator(".post")).to_have_text([tricky.replace("shit", "s•••")] * 2)
    page.get_by_text("Mask slurs").click()
    expect(page.locator(".post")).to_have_text([tricky] * 2)
    write(page, "Post", "  ")
    expect(page.get_by_text("The text is empty").first).to_be_visible()


def test_words_reads_a_users_corpus_and_says_where_to_get_a_data_set(page, url, upload, posts_file):
    visit(page, f"{url}/words?corpus=founta")
    expect(page.get_by_test_id("stAlertContentInfo")).to_contain_text("cannot be downloaded")
    choose(page, "Corpus", "Your own table")
    upload(page, posts_file)
    expect(page.get_by_text("from all 400 posts of posts.csv")).to_be_visible()
    expect(page.get_by_role("region", name="Its posts")).to_be_visible()


def test_training_can_be_cancelled_outlives_its_page_and_gives_a_model(
    page, url, upload, posts_file
):
    visit(page, f"{url}/train")
    choose(page, "Data", "Your own table")
    upload(page, posts_file)
    settle(page)
    choose(page, "Labels that mean hate", re.compile("^hate$"))
    page.keyboard.press("Escape")
    press(page, "Train")
    press(page, "Cancel")
    expect(page.get_by_text("my-gru was not saved. Cancelled")).to_be_visible()
    press(page, "Train")
    page.get_by_role("link", name="Embeddings").click()
    visit(page, f"{url}/train")
    expect(page.get_by_text("is saved")).to_be_visible()
    expect(page.get_by_text("The worst mistakes")).to_be_visible()
    visit(page, f"{url}/classify?model=my-gru")
    expect(page.get_by_text("my-gru on MiniLM")).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(1)
