"""The dashboard's answers in Chromium, beside those of an empty Streamlit app.

    python -m benchmarks.dashboard

A time runs from the last key or click until the result has changed, the script has ended, and the
next frame is drawn. Every input is one that the server has not seen.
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

from core.datasets.mix import DEV_SUITE
from core.evaluation.results import shipped_result

from .browser import APP, chromium, new_page, serving, settle, visit
from .timing import command, fresh_home, seconds, show

ROUNDS = 9
EMPTY = """
import streamlit as st
st.title("Empty")
st.session_state["n"] = st.session_state.get("n", 0) + st.button("Press")
st.header(st.session_state["n"])
"""
WATCH = """selector => {
  const text = () => [...document.querySelectorAll(selector)].map(e => e.textContent).join();
  const app = document.querySelector('[data-testid=stApp]'), before = text();
  let acted;
  for (const kind of ['keydown', 'pointerup'])
    addEventListener(kind, event => { acted = event.timeStamp }, true);
  window.answer = new Promise(done => {
    const look = () => text() != before && app.dataset.testScriptState == 'notRunning'
      ? requestAnimationFrame(() => setTimeout(() => done(performance.now() - acted)))
      : setTimeout(look, 2);
    look();
  });
}"""


def answer(page: Page, selector: str, act: Callable[[int], object]) -> float:
    """The median milliseconds until the selector's text changes, after two rounds to warm up."""
    times = []
    for turn in range(ROUNDS + 2):
        page.evaluate(WATCH, selector)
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


def first_paint(browser: Browser, line: tuple, folder: Path) -> float:
    """Seconds from starting the server until the page's title shows."""
    page = new_page(browser)
    with serving(command=line, folder=folder) as server:
        page.goto(server.url)
        page.wait_for_function(
            "document.querySelector('h1') && document.querySelector('h2, [data-testid=stPageLink]')"
        )
        taken = time.perf_counter() - server.started
    page.context.close()
    return taken


def interactions(page: Page, url: str) -> dict[str, float]:
    posts = pd.read_csv(DEV_SUITE)["text"].sample(ROUNDS + 2, random_state=0).tolist()
    table = shipped_result("lexicons", "space", "vidgen")
    assert table is not None
    words = table.query("count > 20")["word"].sample(ROUNDS + 2, random_state=0).tolist()
    steps = [step / 12 for step in (12, 0, 11, 1, 10, 2, 9, 3, 7, 4, 6)]
    times = {}
    visit(page, f"{url}/classify")
    times["Classifying a new post"] = answer(
        page, ".post", typing(page, "Post", posts, "Control+Enter")
    )
    visit(page, f"{url}/embeddings?method=soft")
    times["Moving λ"] = answer(page, ".figure", sliding(page, "Strength", steps))
    visit(page, f"{url}/words")
    times["Picking a word"] = answer(page, ".figure", typing(page, "Find a word", words))
    visit(page, f"{url}/audit")
    times["Moving the threshold"] = answer(
        page, ".figure", sliding(page, "Flag at", [0.13 + 0.7 * s for s in steps])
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
        starts = [
            median(first_paint(browser, *start) for _ in range(3))
            for start in ((empty, Path(folder)), (APP, Path(__file__).parents[1]))
        ]
        page = new_page(browser, height=720)
        with serving(command=empty, folder=Path(folder)) as server:
            visit(page, server.url)
            base = answer(page, "h2", lambda turn: page.get_by_role("button", name="Press").click())
        with serving() as server:
            times = interactions(page, server.url)
        pairs = {name: (own, base) for name, own in times.items()}
        pairs["Home page's first paint"] = (1000 * starts[1], 1000 * starts[0])
        show(
            [[name, round(a), round(b), a / b] for name, (a, b) in pairs.items()],
            "",
            "hatelens, ms",
            "Empty app, ms",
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
