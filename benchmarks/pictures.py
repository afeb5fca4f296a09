"""The manual's pictures, taken afresh from the dashboard.

python -m benchmarks.pictures
"""

from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Page

from core.workspace.files import ROOT

from .browser import await_charts, chromium, new_page, serving, settle, visit, write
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
    "classify": Picture("classify", 690),
    "what-if": Picture("classify?view=What+if", 1200),
    "embeddings": Picture("embeddings", 870),
    "words": Picture("words?word=women", 1000),
    "audit": Picture("audit?audited=davidson&detector=semi-ssm", 835),
    "audit-two": Picture(
        "audit?audited=hatexplain&detector=gru&rival=gru-race-hard&equal=true", 1000
    ),
    "train": Picture("train?data=hatexplain&bias=race", 465),
    "study": Picture("study", 795),
    "review": Picture("review", 730),
    "lesson": Picture("learn?step=2", 695, _answer_on_jobs),
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    # With no data sets, as a new user has it. So no picture shows a post from one.
    with fresh_home() as home, chromium() as browser, serving(HATELENS_DATA=home) as server:
        for name, picture in PICTURES.items():
            visit(
                page := new_page(browser, picture.width, picture.height),
                f"{server.url}/{picture.address}",
            )
            picture.act(page)
            page.mouse.move(0, 0)
            settle(page, 1000)
            await_charts(page)
            page.screenshot(path=FOLDER / f"{name}.png")
            page.context.close()


if __name__ == "__main__":
    main()
