import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, enter, new_page, press, settle, visit, write
from benchmarks.classroom import CODE, SHARED, lesson, memory

PAGES = [
    "",
    "classify",
    "review",
    "embeddings",
    "words",
    "audit",
    "compare",
    "train",
    "study",
    "learn",
]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "server.txt"


@pytest.fixture(scope="module")
def server(serve, log):
    with serve(
        "--shared", log=log, HATELENS_VISITOR_CODE=SHARED["HATELENS_VISITOR_CODE"]
    ) as running:
        yield running


def test_every_page_asks_for_a_code_and_the_printed_one_opens_it(page, server, log):
    for path in PAGES:
        visit(page, f"{server.url}/{path}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Enter the code")
    enter(page, f"{server.url}/embeddings?lab=Files", "a guess")
    expect(page.get_by_text("That is not the code")).to_be_visible()
    enter(page, page.url, re.search("Owner's code: (.+)", log.read_text())[1])
    expect(page.get_by_role("textbox", name="its path")).to_be_visible()


def test_a_visitors_work_survives_a_reload_and_is_theirs_alone(
    page, browser, server, upload, posts_file, log
):
    enter(page, f"{server.url}/embeddings?lab=Files", CODE)
    expect(page.get_by_text("Add your own embedding")).to_be_visible()
    expect(page.get_by_role("textbox", name="its path")).to_have_count(0)
    visit(page, f"{server.url}/train?kind=TF-IDF+SVM")
    upload(page, posts_file)
    choose(page, "Labels that mean hate", re.compile("^hate$"))
    page.keyboard.press("Escape")
    write(page, "Save as", "secret-model")
    press(page, "Train")
    expect(page.get_by_text("is saved")).to_be_visible()
    visit(page, f"{server.url}/train")
    expect(page.get_by_text("Using posts.csv")).to_be_visible()
    visit(page, f"{server.url}/classify?model=secret-model")
    write(page, "Post", "a private remark")
    expect(page.get_by_text("secret-model on character")).to_be_visible()

    other = new_page(browser)
    enter(other, f"{server.url}/classify?model=secret-model", CODE)
    expect(other.get_by_text("is not on this machine")).to_be_visible()
    expect(other.locator(".verdict")).to_have_count(0)
    visit(other, f"{server.url}/classify")
    expect(other.get_by_text("Space Model on")).to_be_visible()
    other.get_by_role("combobox", name="Model").first.click()
    assert not [
        o for o in other.get_by_role("option").all_inner_texts() if "secret" in o or "Hugging" in o
    ]
    visit(other, f"{server.url}/train")
    assert not re.search(r"secret-model|posts\.csv", other.inner_text("body"))
    other.context.close()
    assert "private remark" not in log.read_text()


def test_a_small_class_works_at_once_in_steady_memory(browser, server):
    assert lesson(browser, server, visitors=3, rounds=1) == []
    readings = memory(browser, server, 24, readings=3)
    assert readings[-1] < readings[0] + 100


def test_a_private_server_turns_a_proxy_away_and_calls_nobody(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, url)
    page.get_by_role("link", name="Audit").first.click()
    settle(page)
    visit(page, f"{url}/words")
    assert [address for address in asked if not address.startswith((url, "data:", "blob:"))] == []
    page.goto(url.replace("127.0.0.1", "elsewhere.localhost"))
    expect(page.get_by_text("through a proxy or by another name")).to_be_visible()
