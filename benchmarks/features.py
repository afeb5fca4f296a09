"""Every feature through Python, the command line and the dashboard, on small and large inputs.

    python -m benchmarks.features VECTORS.bin

Python is warm: its imports and the default model are loaded. A command is a new process. The
dashboard's server is warm, and its time runs from the choice or the upload to the result. Each
interface has an empty home of its own, so no result is cached; embeddings are converted beforehand.
"""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import typer
from playwright.sync_api import Page, expect

import core
from core.datasets.dataset import load_corpus
from core.embeddings.embedding import Embedding
from core.tables.reading import read_table

from .audit import World, simulate
from .browser import choose, chromium, new_page, serving, settle, visit
from .scale import write_posts
from .timing import command, fresh_home, seconds, show


@dataclass(frozen=True)
class Case:
    feature: str
    size: str
    python: Callable[[], object]
    line: list[object] | None
    address: str | None = None
    act: Callable[[Page], object] = lambda page: None
    result: str = ""  # text that the page shows when it is done


def _give(path: Path) -> Callable[[Page], object]:
    return lambda page: page.locator("input[type=file]").set_input_files(path)


def _click(name: str) -> Callable[[Page], object]:
    target = re.compile(rf"\b{name}$")
    return lambda page: (
        page.get_by_role("radio", name=name)
        .or_(page.get_by_role("button", name=target))
        .first.click()
    )


def _export(page: Page) -> None:
    with page.expect_download() as download:
        _click("Download")(page)
    download.value.path()


def embedding_cases(name: str, size: str, out: Path) -> list[Case]:
    def vectors(method: str = "hard") -> Embedding:
        return core.debias(core.load_embedding(name), method=method)

    at = f"embeddings?embedding={name}"
    small = core.load_embedding(name).store.vectors.nbytes < 200 << 20
    return [
        Case(
            "All metrics, after soft",
            size,
            lambda: core.measure_bias(vectors("soft")),
            ["bias", name, "--debias", "soft"],
            f"{at}&method=soft",
            _click("All metrics"),
            "Which words drive",
        ),
        Case(
            "All metrics, after INLP",
            size,
            lambda: core.measure_bias(vectors("inlp")),
            ["bias", name, "--debias", "inlp"],
            f"{at}&lab=All+metrics",
            lambda page: choose(page, "Debiasing", "INLP"),
            "again and again",
        ),
        Case(
            "Neighbours",
            size,
            lambda: core.nearest(vectors(), "nurse"),
            None,
            at,
            _click("Explore"),
            "On the bias direction",
        ),
        Case(
            "Comparing all methods",
            size,
            lambda: core.compare_methods(core.load_embedding(name)),
            ["compare", name],
            at,
            _click("Costs"),
            "Top left is best",
        ),
        Case(
            "Export",
            size,
            lambda: vectors().save(out),
            ["debias", name, "--out", out],
            f"{at}&lab=Files" if small else None,
            _export,
            "Export this one",
        ),
    ]


def post_cases(count: int, folder: Path) -> list[Case]:
    posts, space = write_posts(folder / f"posts-{count}.csv", count), core.load_detector()
    simulate(0, world=World(sizes=(count,) * 2)).to_csv(
        predictions := folder / f"predictions-{count}.csv", index=False
    )
    size, verdicts = f"{count:,} posts", 20 * count
    return [
        Case(
            "Classify a file, or open it as a queue",
            size,
            lambda: core.classify(space, read_table(posts)),
            ["classify", "--input", posts],
            "review",
            _give(posts),
            f"of {count:,}",
        ),
        Case(
            "Word scores",
            size,
            lambda: core.lexicon(space, load_corpus(posts).texts),
            ["lexicon", "--dataset", posts],
            "words?corpus=Your+own+table…",
            _give(posts),
            f"all {count:,} posts",
        ),
        Case(
            "Audit a file",
            f"{verdicts:,} verdicts",
            lambda: core.audit(predictions),
            ["audit", "--predictions", predictions],
            "audit?audited=Another+system's+predictions…",
            _give(predictions),
            f"{verdicts:,} rows",
        ),
    ]


def model_cases() -> list[Case]:
    space = core.load_detector()
    core.load_detector("gru")  # its first use compiles it
    return [
        Case(
            "Explain",
            "1 post",
            lambda: space.explain(["a new post"]),
            ["classify", "a new post", "--explain"],
            "classify",
            _click("Disguised"),
            "probability of hate",
        ),
        Case(
            "Audit a detector",
            "Vidgen",
            lambda: core.audit(core.predict(space, core.load_dataset("vidgen"))),
            ["audit", "--dataset", "vidgen"],
            "audit",
            lambda page: choose(page, "Data", "Vidgen"),
            "posts of Vidgen",
        ),
        Case(
            "Audit with groups swapped",
            "HateCheck",
            lambda: core.audit(core.predict(space, core.load_dataset("hatecheck"), flips=True)),
            ["audit", "--dataset", "hatecheck", "--flips"],
            "audit",
            lambda page: page.get_by_text("Swap groups").click(),
            "Verdicts that flip",
        ),
        Case(
            "Compare two models",
            "Gab",
            lambda: core.compare_models(
                [space, core.load_detector("gru")], core.load_dataset("gab")
            ),
            ["evaluate", "--model", "space", "--model", "gru", "--dataset", "gab"],
            "compare?models=space&models=gru&datasets=hatecheck",
            lambda page: choose(page, "Data sets", "Gab"),
            "On Gab Hate Corpus",
        ),
        Case(
            "Choose a threshold",
            "EDOS",
            lambda: core.threshold(space, core.load_dataset("edos"), recall=0.8),
            ["threshold", "--dataset", "edos", "--recall", 0.8],
        ),
        Case(
            "Train a GRU",
            "SBIC",
            lambda: core.train("gru", core.load_dataset("sbic"), "timed", debias="hard"),
            ["train", "gru", "--dataset", "sbic", "--debias", "hard", "--name", "timed"],
            "train?data=sbic",
            _click("Train"),
            "is saved",
        ),
        Case(
            "Train a GRU with group DRO",
            "SBIC",
            lambda: core.train("gru", core.load_dataset("sbic"), "even", remedy="group-dro"),
            ["train", "gru", "--dataset", "sbic", "--remedy", "group-dro", "--name", "even"],
            "train?data=sbic&method=none&remedy=group-dro",
            _click("Train"),
            "my-gru-2 is saved",
        ),
        Case(
            "Study",
            "6 small GRUs",
            lambda: core.run_study("quick"),
            ["study", "quick"],
            "study?mode=Build+one",
            _click("Train 6 models"),
            "Run on this machine",
        ),
    ]


def in_browser(page: Page, url: str, case: Case) -> float:
    def act() -> None:
        case.act(page)
        expect(page.get_by_text(case.result).first).to_be_visible(timeout=600_000)
        settle(page, 50)

    visit(page, f"{url}/{case.address}")
    settle(page, 1500)
    return seconds(act)


def main(vectors: Path, few: int = 100, many: int = 5000) -> None:
    columns: list[list[float | None]] = []
    with tempfile.TemporaryDirectory() as scratch:
        for interface in ("python", "command", "dashboard"):
            with fresh_home():
                large, folder = core.load_embedding(vectors), Path(scratch)
                cases = [
                    *embedding_cases("builtin", "Built in", folder / "out.bin"),
                    *embedding_cases(large.name, f"{len(large):,} words", folder / "out.bin"),
                    *post_cases(few, folder),
                    *post_cases(many, folder),
                    *model_cases(),
                ]
                if interface == "python":
                    columns.append([seconds(case.python) for case in cases])
                elif interface == "command":
                    columns.append(
                        [command(*case.line)[0] if case.line else None for case in cases]
                    )
                else:
                    with chromium() as browser, serving() as server:
                        visit(page := new_page(browser), server.url)
                        columns.append(
                            [
                                in_browser(page, server.url, case) if case.address else None
                                for case in cases
                            ]
                        )
    rows = [
        [case.feature, case.size, *(t and round(t, 2) for t in times)]
        for case, *times in zip(cases, *columns, strict=True)
    ]
    show(
        sorted(rows, key=lambda row: [case.feature for case in cases].index(row[0])),
        "Seconds",
        "Input",
        "Python",
        "Command line",
        "Dashboard",
    )


if __name__ == "__main__":
    typer.run(main)
