from itertools import pairwise

from playwright.sync_api import expect

from benchmarks.browser import press, settle, visit, write

SAVED = "Muslims are not a threat to anyone"


def test_a_word_is_struck_out_by_mouse_or_keyboard_for_both_models(page, url):
    visit(page, f"{url}/classify?compare=GRU")
    write(page, "Post", SAVED)
    verdict, struck = page.locator(".verdict b").first, page.locator(".post [aria-pressed=true]")
    expect(verdict).to_contain_text("Non-hate")
    expect(page.locator(".post .names-group")).to_have_text(["Muslims"] * 2)
    change = page.locator(".change").first
    expect(change).to_contain_text("without “not” it is hate")
    promised = change.inner_text().split()[-1].rstrip(".")

    page.locator(".post").first.get_by_text("not").click()
    expect(struck).to_have_text(["not"] * 2)
    expect(page.locator(".verdict strong").first).to_have_text(promised)
    settle(page)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(struck).to_have_text(["are", "not"] * 2)
    press(page, "Put back")
    expect(struck).to_have_count(0)
    press(page, "Try it")
    expect(verdict).to_have_text("▲ Hate")
    write(page, "Post", "Sikhs cook a good meal")
    expect(page.locator(".post").first).to_have_text("Sikhs cook a good meal")
    expect(struck).to_have_count(0)


def test_every_view_survives_a_post_with_each_word_struck_out(page, url):
    visit(page, f"{url}/classify?compare=GRU")
    write(page, "Post", "Hello")
    page.locator(".post").first.get_by_text("Hello").click()
    expect(page.get_by_text("Scored with 1 word struck out")).to_have_count(2)
    for view in ("Attributions", "Anchors", "What if", "Table"):
        press(page, view)
        expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)


def test_what_if_labels_every_group_on_a_phone(page, url):
    page.set_viewport_size({"width": 390, "height": 2000})
    visit(page, f"{url}/classify?view=What+if")
    expect(page.get_by_text("immigrants (as typed)")).to_be_visible()
    boxes = [tick.bounding_box() for tick in page.locator(".ytick text").all()]
    boxes.sort(key=lambda box: box["y"])
    assert len(boxes) >= 30 and min(box["x"] for box in boxes) >= 0
    assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(boxes))
