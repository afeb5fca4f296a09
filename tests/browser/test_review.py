import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, enter, new_page, press, settle, visit
from core.datasets.mix import DEV_SUITE
from core.review.agreement import final_decisions
from core.review.queue import CHOICES
from core.review.store import create_queue, delete_queue, list_queues


@pytest.fixture(autouse=True)
def no_queues(workspace):
    for queue in list_queues(workspace).values():
        delete_queue(queue)


def posts(count):
    texts = pd.read_csv(DEV_SUITE)["text"].sample(count, random_state=0)
    return pd.DataFrame({"text": texts.tolist(), "ticket": [f"T{n}" for n in range(count)]})


def on_screen(page):
    """The open post's row in its file, read from the user's own column."""
    return int(page.locator(".desk-card dd").nth(1).inner_text()[1:])


def decide(page, choice):
    """The post is read at the very moment of the key, as a new order could come just before."""
    page.wait_for_function("!document.activeElement.matches('input')")
    on_screen(page)
    page.evaluate("""() => addEventListener('keydown', () => {
        window.ticket = document.querySelectorAll('.desk-card dd')[1].textContent
    }, { capture: true, once: true })""")
    page.keyboard.press(choice[0])
    return {int(page.evaluate("window.ticket")[1:]): choice}


def saved(page):
    expect(page.locator(".desk-saving")).to_have_text("Saved")


def kept(workspace, name):
    return final_decisions(list_queues(workspace)[name].decisions()).to_dict()


def test_decisions_stay_on_their_posts_through_sorts_filters_models_and_a_kill(
    page, serve, workspace
):
    create_queue(posts(90), "inbox", workspace)
    changes = {
        8: lambda: choose(page, "Order", "Least sure"),
        16: lambda: (
            page.locator(".desk-rows button:has(em:empty) span").nth(5).click(),
            settle(page),
        ),
        24: lambda: choose(page, "Show", "Still to decide"),
        32: lambda: choose(page, "Model", "GRU"),
        40: lambda: choose(page, "Order", "At random"),
    }
    made = {}
    with serve() as server:
        visit(page, f"{server.url}/review")
        for turn in range(50):
            changes.get(turn, lambda: None)()
            made |= decide(page, CHOICES[turn % 4])
        page.keyboard.press("z")
        undone, _ = made.popitem()
        assert on_screen(page) == undone
        made |= decide(page, "fine")
        saved(page)
    assert len(made) == 50
    assert kept(workspace, "inbox") == made
    with serve() as server:
        visit(page, f"{server.url}/review?order=As+in+the+file&show=Decided")
        expect(page.locator(".desk-counts")).to_contain_text("50 of 90")
        expect(page.locator(".desk-rows em")).to_have_text([made[n] for n in sorted(made)[:20]])


def test_a_file_is_decided_by_tap_downloaded_and_resumed(page, url, tmp_path):
    def upload(path):
        page.locator("input[type=file]").set_input_files(path)

    (tmp_path / "inbox.csv").write_text(
        "id;Nachricht\n007;<b>=good morning</b>\n008;Refugees are vermin\n009;\n"
    )
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, f"{url}/review")
    expect(page.locator(".desk-counts")).to_contain_text("waiting with no verdict")
    settle(page)
    upload(tmp_path / "inbox.csv")
    choose(page, "Which column holds the posts?", "Nachricht")
    expect(page.locator(".desk .post")).to_have_text("Refugees are vermin")
    page.get_by_role("button", name="Unsure").click()
    expect(page.locator(".desk .verdict")).to_contain_text("No verdict")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".desk .post")).to_have_text("<b>=good morning</b>")
    page.get_by_role("button", name="▼ Fine").click()
    saved(page)
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        press(page, "Excel")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    table = pd.read_excel(path, dtype=str, keep_default_na=False)
    assert table[["id", "prediction", "decision"]].to_numpy().tolist() == [
        ["007", "non-hate", "fine"], ["008", "hate", "unsure"], ["009", "", ""],
    ]  # fmt: skip
    page.keyboard.press("Escape")
    upload(path)
    expect(page).to_have_url(re.compile("queue=inbox-reviewed"))
    expect(page.locator(".desk-counts")).to_contain_text("2 of 3")


def test_a_shared_queue_keeps_each_visitors_decisions_and_shows_the_split(
    page, browser, serve, workspace
):
    create_queue(posts(3), "class", workspace)
    with serve("--shared", HATELENS_OWNER_CODE="owner", HATELENS_VISITOR_CODE="guest") as server:
        enter(page, f"{server.url}/review?part=Team", "owner")
        page.get_by_role("button", name="Manage").click()
        page.get_by_text("Share with visitors").click()
        expect(page.get_by_text("This queue is shared")).to_be_visible()
        visitors = [new_page(browser) for _ in range(2)]
        for visitor in visitors:
            enter(visitor, f"{server.url}/review", "guest")
        for turn in range(3):
            for visitor, choices in zip(
                visitors, (CHOICES, ["hate", "offensive", "hate"]), strict=True
            ):
                decide(visitor, choices[turn])
        for visitor in visitors:
            saved(visitor)
            expect(visitor.get_by_role("radio", name="Team")).to_have_count(0)
            visitor.context.close()
        page.reload()
        expect(page.locator(".finding")).to_have_text(
            "2 people made 6 decisions. Their agreement is low: Krippendorff's α is 0.55. "
            "Posts that split the room: 1."
        )
