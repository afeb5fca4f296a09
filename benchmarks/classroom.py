"""A class on one shared server: visitors at once, and memory over many interactions.

python -m benchmarks.classroom [--visitors 30] [--interactions 1000]
"""

import re
import time
from random import Random

import pandas as pd
import psutil
import typer
from playwright.sync_api import Browser, Page, expect

from core.review.queue import CHOICES
from core.review.store import create_queue
from core.workspace.folders import default_workspace

from .browser import Server, chromium, enter, new_page, serving, settle
from .timing import fresh_home, private_megabytes, show

CODE = "class-code"
SHARED = {"HATELENS_OWNER_CODE": "another-code", "HATELENS_VISITOR_CODE": CODE}
TOUR = ["Embeddings", "Words", "Audit", "Learn"]


def _submit(page: Page, text: str) -> None:
    page.get_by_role("textbox", name="Post").fill(text)
    page.keyboard.press("Control+Enter")


def _faults(page: Page, number: int) -> list[str]:
    errors = page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
    others = set(re.findall(r"pupil(\d+)x", page.content())) - {str(number)}
    return [
        *errors.all_inner_texts(),
        *(f"visitor {number} saw the text of {other}" for other in others),
    ]


def lesson(browser: Browser, server: Server, visitors: int, rounds: int = 2) -> list[str]:
    """All act before any answer is awaited. Gives the errors that were shown, and the leaks."""
    pages, faults = [new_page(browser, 1280, 600) for _ in range(visitors)], []
    for page in pages:
        enter(page, f"{server.url}/classify", CODE)
    for turn in range(rounds):
        texts = [
            f"Post {turn} by pupil{number}x, who loves their neighbours"
            for number in range(visitors)
        ]
        for page, text in zip(pages, texts, strict=True):
            _submit(page, text)
        for number, page in enumerate(pages):
            expect(page.locator(".post")).to_have_text(texts[number])
            faults += _faults(page, number)
        for names in (
            [TOUR[(n + turn) % len(TOUR)] for n in range(visitors)],
            ["Classify"] * visitors,
        ):
            for page, name in zip(pages, names, strict=True):
                page.get_by_role("link", name=name).first.click()
            for number, page in enumerate(pages):
                expect(page).to_have_title(re.compile(names[number]))
                settle(page, 0)
                faults += _faults(page, number)
    for page in pages:
        page.context.close()
    return faults


def review(browser: Browser, server: Server, visitors: int, posts: int = 10) -> tuple[int, int]:
    """All decide one shared queue at once. Gives the decisions made, and those kept as made."""
    table = pd.DataFrame({"text": [f"Post number {number}" for number in range(posts)]})
    queue = create_queue(table, "class", default_workspace())
    queue.share(True)
    pages = [new_page(browser, 900, 600) for _ in range(visitors)]
    for page in pages:
        enter(page, f"{server.url}/review?order=As+in+the+file", CODE)
    made = [
        [Random(f"{n} {post}").choice(CHOICES) for post in range(posts)] for n in range(visitors)
    ]
    for post in range(posts):
        for page, choices in zip(pages, made, strict=True):
            expect(page.locator(".desk .post")).to_have_text(f"Post number {post}")
            page.keyboard.press(choices[post][0])
    for page in pages:
        expect(page.locator(".desk-saving")).to_have_text("Saved")
        page.context.close()
    kept = queue.decisions().sort_values("post").groupby("reviewer")["decision"].agg(list).tolist()
    return visitors * posts, posts * sum(choices in kept for choices in made)


def memory(browser: Browser, server: Server, interactions: int, readings: int = 5) -> list[float]:
    """The server's private megabytes, at even steps through one visitor's new posts."""
    page, found = new_page(browser, 1100, 600), []
    enter(page, f"{server.url}/classify", CODE)
    for turn in range(1, interactions + 1):
        text = f"Post {turn} says " + " ".join(f"word{turn * n % 997}" for n in range(turn % 40))
        _submit(page, text.strip())
        expect(page.locator(".post")).to_have_text(text.strip())
        if turn % (interactions // readings) == 0:
            found.append(private_megabytes(psutil.Process(server.process.pid)))
    page.context.close()
    return found


def main(visitors: int = 30, interactions: int = 1000) -> None:
    with fresh_home(), chromium() as browser, serving("--shared", **SHARED) as server:  # type: ignore[arg-type]
        start = time.perf_counter()
        faults = lesson(browser, server, visitors)
        show(
            [[visitors, len(faults), round(time.perf_counter() - start)]],
            "Visitors",
            "Faults",
            "Seconds",
        )
        print(*faults, sep="\n")
        show([[*review(browser, server, visitors)]], "Decisions on a shared queue", "Kept")
        readings = memory(browser, server, interactions)
        steps = [f"{interactions * n // len(readings):,}" for n in range(1, len(readings) + 1)]
        show([["Private MB", *map(round, readings)]], "Interactions", *steps)


if __name__ == "__main__":
    typer.run(main)
