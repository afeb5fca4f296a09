"""The dashboard on a free port, and Chromium to drive it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from core.workspace.files import ROOT

PATIENCE = 120_000  # milliseconds
APP = (sys.executable, "-m", "core", "app", "--port")
DRAWN = """() => window.framed && !document.querySelector('[data-testid=stSkeleton]') &&
  [...document.querySelectorAll('[class*=st-key-chart-]')]
    .filter(place => place.checkVisibility())
    .every(place => place.querySelector('.js-plotly-plot')?.layout.width == place.clientWidth)"""
expect.set_options(timeout=PATIENCE)


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen
    started: float


@contextmanager
def serving(
    *options: str,
    command: Sequence[object] = APP,
    folder: Path = ROOT,
    log: Path | None = None,
    **settings: str,
) -> Iterator[Server]:
    """`command` takes the port as its next argument."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line, started = [*map(str, command), str(port), *options], time.perf_counter()
    with (
        Path(log or os.devnull).open("wb") as out,
        subprocess.Popen(
            line, cwd=folder, env=os.environ | settings, stdout=out, stderr=out
        ) as process,
    ):
        try:
            while process.poll() is None and time.perf_counter() < started + PATIENCE / 1000:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process, started)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def new_page(browser: Browser, width: int = 1280, height: int = 1400) -> Page:
    context = browser.new_context(viewport={"width": width, "height": height})
    context.set_default_timeout(PATIENCE)
    return context.new_page()


def settle(page: Page, pause: int = 400) -> None:
    page.wait_for_timeout(pause)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def await_charts(page: Page) -> None:
    """They are drawn after the script has ended, once the browser has loaded Plotly."""
    page.wait_for_function(DRAWN)


def visit(page: Page, address: str) -> None:
    page.goto(address)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    settle(page)


def choose(page: Page, label: str, option: str | re.Pattern[str]) -> None:
    box = page.get_by_role("combobox", name=label, exact=True)
    box = (box if box.count() else page.get_by_role("combobox", name=label)).first
    box.scroll_into_view_if_needed()
    page.wait_for_timeout(100)  # a menu closes if the page scrolls under it
    box.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def press(page: Page, name: str) -> None:
    button = page.get_by_role("button", name=re.compile(rf"\b{name}$"))
    page.get_by_role("radio", name=name, exact=True).or_(button).first.click()
    settle(page)


def write(page: Page, label: str, text: str) -> None:
    page.get_by_role("textbox", name=label).first.fill(text)
    page.keyboard.press("Tab")
    settle(page)


def enter(page: Page, address: str, code: str) -> None:
    visit(page, address)
    page.get_by_label("Access code", exact=True).fill(code)
    press(page, "Enter")
