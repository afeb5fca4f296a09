import numpy as np
import pandas as pd
from playwright.sync_api import expect

import core
from benchmarks.browser import choose, press, settle, visit, write
from core.evaluation.results import shipped_result
from core.workspace.folders import default_workspace


def test_the_threshold_moves_by_keyboard_and_two_detectors_compare(page, url):
    visit(page, f"{url}/audit")
    kept, fped = (
        shipped_result("audits", "space", "hatecheck"),
        page.locator(".figure strong").first,
    )
    expect(fped).to_have_text(f"{core.audit(kept).overall['fped']:.2f}")
    page.get_by_role("slider", name="Flag at").press("End")
    expect(fped).to_have_text("0.00")
    visit(page, f"{url}/audit?audited=davidson&rival=GRU")
    expect(page.locator(".finding")).to_contain_text("data shows")
    expect(fped).to_contain_text("→")
    page.get_by_text("The command that makes this").click()
    expect(page.get_by_text("--model space --model gru --dataset davidson")).to_be_visible()
    press(page, "Moved most")
    expect(page.get_by_role("button", name="Download Davidson")).to_be_visible()


def test_another_systems_file_is_audited_and_a_bar_gives_its_posts(page, url, upload, tmp_path):
    names = ["<img src=x onerror=alert(1)>", ":red[$x$] **b**"]
    table = pd.DataFrame({"Text": "a post", "Label": "hate", "Group": np.repeat(names, 100)})
    table["Prediction"] = np.where(
        np.arange(200) % 100 < np.repeat([60, 10], 100), "non-hate", "hate"
    )
    table.to_csv(tmp_path / "theirs.csv", sep=";", index=False)
    visit(page, f"{url}/audit")
    choose(page, "Data", "Another system")
    upload(page, tmp_path / "theirs.csv")
    expect(page.locator(".finding")).to_contain_text(
        f"more often for {names[0]} than for {names[1]}"
    )
    box = page.locator(".barlayer .point").first.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 4)
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("combobox", name="Group", exact=True)).to_have_value(names[0])
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert len(pd.read_csv(download.value.path())) == 60
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_comparison_runs_one_way_and_a_bar_gives_all_of_one_detectors_mistakes(
    page, url, upload, tmp_path
):
    posts = pd.DataFrame({"post": range(2400), "label": 1, "group": np.repeat(["a", "b"], 1200)})
    new = posts.assign(variant="new", prediction=(posts["post"] >= 1043).astype(int))
    old = posts.assign(variant="none", prediction=(posts["post"] % 1200 >= 300).astype(int))
    pd.concat([new, old]).to_csv(tmp_path / "two.csv", index=False)
    visit(page, f"{url}/audit")
    choose(page, "Data", "Another system")
    upload(page, tmp_path / "two.csv")
    expect(page.locator(".finding")).to_contain_text("from Baseline to new")
    expect(page.locator(".figure strong").nth(1)).to_have_text("0.00 → 0.87")
    box = page.locator(".barlayer .trace").last.locator(".point").first.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 4)
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("combobox", name="Made by")).to_have_value("new")
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert pd.read_csv(download.value.path())["variant"].value_counts().to_dict() == {"new": 1043}


def test_a_study_is_built_run_and_browsed(page, serve, need):
    with serve(HATELENS_DATA=str(default_workspace().data)) as server:
        visit(page, f"{server.url}/study?mode=Build+one")
        write(page, "Title", "Mine")  # the first input after a cold deep link
        page.get_by_role("button", name="Remove HateXplain").click()
        choose(page, "Data sets", need("sbic").upper())
        page.keyboard.press("Escape")
        for label, value in {"Seeds": "1", "GRU units": "8", "Epochs, at most": "1"}.items():
            if label == "GRU units":
                press(page, "Expert settings")
            page.get_by_role("spinbutton", name=label).fill(value)
            page.keyboard.press("Tab")
            settle(page)
        page.get_by_role("heading", level=1).click()
        press(page, "Train 2 models")
        expect(page.get_by_role("combobox", name="Study", exact=True)).to_have_value("Mine")
        expect(page.get_by_text("Run on this machine")).to_be_visible()
        expect(page.locator(".finding")).to_contain_text("gaps between groups")
        with page.expect_download() as download:
            press(page, "The whole report")
    report = download.value.path().read_text("utf-8")
    page.route("**/*", lambda route: route.abort())
    page.set_content(report)
    expect(page.locator(".scatterlayer .point").first).to_be_attached()
