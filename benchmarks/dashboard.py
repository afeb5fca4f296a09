"""The dashboard's answers in Chromium, beside those of an empty Streamlit app.

    python -m benchmarks.dashboard

A time runs from the last key or click until the result has changed, with any chart that is in
sight, the script has ended, and the next frame is drawn. Every input is new to the server.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser, Page

import core
from core.datasets.mix import DEV_SUITE
from core.evaluation.results import shipped_result
from core.review.store import create_queue
from core.tables.reading import read_table
from core.workspace.files import ROOT
from core.workspace.folders import default_workspace

from .browser import APP, PATIENCE, chromium, new_page, serving, settle, visit
from .scale import write_posts
from .timing import command, fresh_home, seconds, show

ROUNDS, FILE_POSTS, QUEUES = 9, 5000, (100, 100_000)
EMPTY = """
import streamlit as st
st.title("Empty")
st.session_state["n"] = st.session_state.get("n", 0) + st.button("Press")
st.header(st.session_state["n"])
"""
WATCH = """selectors => {
  const drawn = selector => [...document.querySelectorAll(selector)].map(e => e.innerHTML).join();
  const app = document.querySelector('[data-testid=stApp]'), before = selectors.map(drawn);
  const changed = () => selectors.every((selector, i) => drawn(selector) != before[i]);
  let acted;
  for (const kind of ['keydown', 'pointerup'])
    addEventListener(kind, event => { acted = event.timeStamp }, true);
  window.answer = new Promise(done => {
    const look = () => app.dataset.testScriptState == 'notRunning' && changed()
      ? requestAnimationFrame(() => setTimeout(() => done(performance.now() - acted)))
      : setTimeout(look, 2);
    look();
  });
}"""


def answer(page: Page, selectors: list[str], act: Callable[[int], object]) -> float:
    """The median milliseconds until all these parts have changed, after two rounds to warm up."""
    times = []
    for turn in range(ROUNDS + 2):
        page.evaluate(WATCH, selectors)
        act(turn)
        times.append(page.evaluate("window.answer"))
        settle(page, 700)
    return median(times[2:])


def typing(page: Page, label: str, texts: list[str], key: str = "Enter") -> Callable[[int], None]:
    def act(turn: int) -> None:
        page.get_by_role("textbox", name=label).first.fill(texts[turn])
        page.wait_for_timeout(200)
        page.keyboard.press(key)

    return act


def sliding(page: Page, label: str, places: list[float]) -> Callable[[int], None]:
    """Drag the thumb to each share of the track."""
    slider = page.get_by_test_id("stSlider").filter(has_text=label)

    def act(turn: int) -> None:
        track, thumb = (
            slider.bounding_box(),
            slider.get_by_test_id("stSliderThumbValue").bounding_box(),
        )
        assert track and thumb
        y = thumb["y"] + thumb["height"] + 8
        page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
        page.mouse.down()
        page.mouse.move(track["x"] + 6 + places[turn] * (track["width"] - 12), y)
        page.mouse.up()

    return act


def first_sight(browser: Browser, line: tuple, folder: Path, selector: str) -> float:
    """Seconds from starting the server until the selector shows."""
    page = new_page(browser)
    with serving(command=line, folder=folder) as server:
        page.goto(server.url)
        page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
        taken = time.perf_counter() - server.started
    page.context.close()
    return taken


def a_file(page: Page, url: str, folder: Path) -> tuple[float, float]:
    """The median seconds to classify a new file: from its upload to the result, and in Python."""
    detector, times = core.load_detector(), []
    visit(page, f"{url}/review")
    for count in range(FILE_POSTS, FILE_POSTS + 3):
        path = write_posts(folder / f"posts-{count}.csv", count)
        settle(page, 1500)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_function(
            "text => document.body.textContent.includes(text)", arg=f"of {count:,}", polling=50
        )
        uploaded = time.perf_counter() - start
        settle(page, 1500)
        times.append((uploaded, seconds(lambda: core.classify(detector, read_table(path)))))  # noqa: B023
    return median(t[0] for t in times), median(t[1] for t in times)


def deciding(page: Page, url: str, folder: Path) -> dict[str, float]:
    """Until the next post shows, and until the server has kept the decision too."""
    times = {}
    for size in QUEUES:
        table = read_table(write_posts(folder / "queue.csv", size))
        queue = create_queue(table, f"posts-{size}", default_workspace())
        page.goto(f"{url}/review?queue={queue.name}")
        page.wait_for_selector(".desk-card .post", timeout=10 * PATIENCE)
        for what, selector in {"the next post": ".desk-card", "saved": ".desk-counts"}.items():
            settle(page, 1000)
            times[f"Deciding, in a queue of {size:,}: {what}"] = answer(
                page, [selector], lambda turn: page.keyboard.press("f")
            )
    return times


def interactions(page: Page, url: str) -> dict[str, float]:
    posts = pd.read_csv(DEV_SUITE)["text"].sample(ROUNDS + 2, random_state=0).tolist()
    table = shipped_result("lexicons", "space", "vidgen")
    assert table is not None
    words = table.query("count > 20")["word"].sample(ROUNDS + 2, random_state=0).tolist()
    steps = [step / 12 for step in (12, 0, 11, 1, 10, 2, 9, 3, 7, 4, 6)]
    times = {}
    visit(page, f"{url}/classify")
    times["Classifying a new post"] = answer(
        page, [".post"], typing(page, "Post", posts, "Control+Enter")
    )
    visit(page, f"{url}/embeddings?method=soft")
    times["Moving λ"] = answer(
        page, [".figures", ".scatterlayer"], sliding(page, "Strength", steps)
    )
    visit(page, f"{url}/words")
    times["Picking a word"] = answer(page, [".figures"], typing(page, "Find a word", words))
    visit(page, f"{url}/audit")
    times["Moving the threshold"] = answer(
        page, [".figures", ".barlayer"], sliding(page, "Flag at", [0.13 + 0.7 * s for s in steps])
    )
    return times


def main() -> None:
    with fresh_home(), tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Path(folder, "empty.py").write_text(EMPTY)
        quiet = (
            "--server.headless=true",
            "--browser.gatherUsageStats=false",
            "--server.address=127.0.0.1",
        )
        empty = (sys.executable, "-m", "streamlit", "run", "empty.py", *quiet, "--server.port")
        core.load_detector()  # its first use compiles it
        starts = [
            median(first_sight(browser, *start) for _ in range(5))
            for start in ((empty, Path(folder), "h2"), (APP, ROOT, ".verdict"))
        ]
        page = new_page(browser, height=720)
        with serving(command=empty, folder=Path(folder)) as server:
            visit(page, server.url)
            base = answer(
                page, ["h2"], lambda turn: page.get_by_role("button", name="Press").click()
            )
        with serving() as server:
            times = interactions(page, server.url) | deciding(page, server.url, Path(folder))
            uploaded, direct = a_file(page, server.url, Path(folder))
        pairs = {name: (own, base) for name, own in times.items()}
        pairs["From starting the server to Home's verdict"] = (1000 * starts[1], 1000 * starts[0])
        show(
            [[name, round(a), round(b), a / b] for name, (a, b) in pairs.items()],
            "",
            "hatelens, ms",
            "Empty app, ms",
            "Ratio",
        )
        show(
            [[FILE_POSTS, uploaded, direct, uploaded / direct]],
            "Posts",
            "Dashboard, s",
            "Python, s",
            "Ratio",
        )

        command("bias", "builtin")
        torch = seconds(
            lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True), 5
        )
        lines = {"--help": ["--help"], "bias builtin": ["bias", "builtin"]}
        own = {name: median(command(*line)[0] for _ in range(5)) for name, line in lines.items()}
        show(
            [[name, t, torch, t / torch] for name, t in own.items()],
            "",
            "Seconds",
            "import torch",
            "Ratio",
        )


if __name__ == "__main__":
    main()
