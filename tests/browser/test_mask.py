"""The mask changes what is drawn, and never what is computed."""

from playwright.sync_api import expect

from benchmarks.browser import press, settle, visit, write
from core.detectors.anchors import load_anchors
from core.text.mask import mask

RUDE = next(word for word in load_anchors("fahim").hate if mask(word) != word)


def switch(page):
    page.get_by_text("Mask slurs").click()
    settle(page)


def gauge(page):
    return page.locator(".gauge i").get_attribute("style")


def tags(page):
    return page.get_by_test_id("stMultiSelect").first


def test_ssms_anchors_and_verdict_outlast_the_mask(page, url):
    visit(page, f"{url}/classify?model=ssm")
    page.get_by_text("Edit the anchor words").click()
    verdict = gauge(page)
    for shown in (RUDE, mask(RUDE)):
        switch(page)
        expect(tags(page)).to_contain_text(shown)
        assert gauge(page) == verdict


def test_edited_anchors_outlast_the_mask_on_train(page, url):
    visit(page, f"{url}/train?kind=SSM")
    page.get_by_text("Anchor words, from which").click()
    settle(page, 1000)  # a menu closes if the fold is still opening under it
    box = page.get_by_role("combobox", name="Hate anchors").first
    box.click()
    box.fill("bullshit")
    page.get_by_role("option", name="Add: bullshit").click()
    expect(tags(page)).to_contain_text("bullshit")
    settle(page)
    page.keyboard.press("Escape")
    settle(page)
    for _ in range(3):
        switch(page)
    expect(tags(page)).to_contain_text("bullshit")
    expect(tags(page)).to_contain_text(RUDE)
    assert "•" not in tags(page).inner_text()


def test_an_edited_example_reaches_the_model_as_written(page, url):
    visit(page, f"{url}/classify")
    press(page, "Rude, not hateful")
    box = page.get_by_role("textbox", name="Post")
    assert "s•••" in box.input_value()
    write(page, "Post", box.input_value().replace("printer", "phone"))
    masked = gauge(page)
    switch(page)
    expect(page.locator(".post")).to_contain_text("phone is a useless piece of shit")
    assert "piece of shit" in box.input_value()
    assert gauge(page) == masked
