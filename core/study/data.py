"""A study's data: the sets that it trains on, and the posts that it tests each one's models on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..datasets.dataset import FRAME, Data, Dataset, load_dataset
from ..datasets.splits import held_out
from ..datasets.titles import ON
from ..detectors.card import Card
from ..errors import HatelensError
from ..evaluation.predictions import (
    held_out_posts,
    predictions_frame,
    swap_texts,
    with_scores,
    with_swaps,
)
from ..progress import Progress
from ..text.words import fingerprint
from ..workspace.folders import Workspace
from .config import Config


@dataclass(frozen=True)
class HeldOut:
    """Posts of `dataset` on which to test the models that learned from `trained_on`."""

    trained_on: str
    dataset: Dataset
    frame: pd.DataFrame  # the predictions table, less its scores
    swaps: pd.DataFrame
    learned: int  # posts that were left out

    @property
    def name(self) -> str:
        """As the tables call it."""
        return ON.join(dict.fromkeys([self.trained_on, self.dataset.name]))

    @property
    def texts(self) -> list[str]:
        return [*self.frame["post"], *self.swaps.stack().dropna()]

    def scored(self, scores: pd.Series, variant: str, run: int) -> pd.DataFrame:
        """`scores` are indexed by text."""
        table = with_scores(self.frame, self.frame["post"].map(scores).to_numpy(), variant, run)
        return with_swaps(table, self.swaps, scores).assign(dataset=self.name)


@contextmanager
def noting(skipped: dict[str, str], what: str) -> Iterator[None]:
    try:
        yield
    except HatelensError as error:
        skipped[what] = str(error)


def name_of(data: Data) -> str:
    if isinstance(data, Dataset):
        return data.name
    return FRAME if isinstance(data, pd.DataFrame) else Path(data).name


def load_data(
    config: Config,
    sources: Sequence[Data],
    earlier: Sequence[Card],
    workspace: Workspace,
    skipped: dict[str, str],
    progress: Progress,
) -> tuple[dict[str, Dataset], list[HeldOut]]:
    """The training sets that can be had, and the test posts with the groupings that can.

    Every model is tested on the same posts: those that none of the `earlier` models has learned.
    """
    compared = any(model.variant != "none" for model in config.grid())

    def load(source: Data, positive: str | None, protocol: str) -> Dataset:
        if isinstance(source, Dataset):
            return source
        return load_dataset(
            source,
            positive,
            protocol,
            text_column=config.text_column,
            label_column=config.label_column,
            hate_labels=config.hate_labels,
            label_threshold=config.label_threshold,
            progress=progress,
            workspace=workspace,
        )

    def test_posts(trained: Dataset, tested: Dataset) -> HeldOut:
        split = "test" if tested is trained else tested.audited
        posts = held_out_posts(tested, split, earlier)
        if tested is not trained:  # sets copy each other's posts
            learned = trained.posts.loc[trained.posts["split"] != "test", "text"]
            if (posts := held_out(posts, set(map(fingerprint, learned)))).empty:
                raise HatelensError(f"{trained.name} holds all of its posts. Test on others.")
        frame = predictions_frame(posts, [], workspace)
        with noting(skipped, f"The audit of {tested.name}"):
            groupings = config.by or (tested.groupings if compared else [])
            frame = predictions_frame(posts, groupings, workspace)
        swaps = swap_texts(frame["post"]) if config.remedies else frame[[]]
        return HeldOut(trained.name, tested, frame, swaps, len(tested.split(split)) - len(posts))

    datasets, tests = {}, []
    for source in sources:
        with noting(skipped, name_of(source)):
            dataset = load(source, config.positive, config.split_protocol)
            tests.append(test_posts(dataset, dataset))
            datasets[dataset.name] = dataset
            for other in config.others(dataset.name):
                with noting(skipped, f"{dataset.name}{ON}{name_of(other)}"):
                    tests.append(test_posts(dataset, load(other, dataset.positive, "publisher")))
    return datasets, tests
