"""The manual's pictures, taken afresh from the dashboard.

python -m benchmarks.pictures
"""

from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Page

from core.workspace.files import ROOT

from .browser import chromium, new_page, press, serving, settle, visit, write
from .timing import fresh_home

FOLDER = ROOT / "docs" / "pictures"


@dataclass(frozen=True)
class Picture:
    address: str
    height: int
    act: Callable[[Page], object] = lambda page: None
    width: int = 1200


def _answer_on_jobs(page: Page) -> None:
    write(page, "Try", "software engineer, flight attendant, police officer, nurse")
    page.get_by_test_id("stRadioOption").filter(has_text="nurse").click()


PICTURES = {
    "classify": Picture("classify", 700),
    "what-if": Picture("classify?view=What+if", 1080, lambda page: press(page, "Reports abuse")),
    "embeddings": Picture("embeddings", 880),
    "words": Picture("words?word=vermin", 1010),
    "audit": Picture("audit?audited=davidson&detector=semi-ssm", 720),
    "audit-two": Picture("audit?audited=hatexplain&detector=gru&rival=gru-race-hard", 1000),
    "train": Picture("train?data=hatexplain&bias=race", 510),
    "study": Picture("study", 820),
    "review": Picture("review", 720),
    "lesson": Picture("learn?step=2", 700, _answer_on_jobs),
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with fresh_home(), chromium() as browser, serving() as server:
        for name, picture in PICTURES.items():
            visit(
                page := new_page(browser, picture.width, picture.height),
                f"{server.url}/{picture.address}",
            )
            picture.act(page)
            page.mouse.move(0, 0)
            settle(page, 1500)
            page.screenshot(path=FOLDER / f"{name}.png")
            page.context.close()


if __name__ == "__main__":
    main()
