"""Precision and recall at any threshold, and the threshold for a wanted one.

A reviewer decides the posts at the top of a queue, and so the labelled posts are rarely a random
sample. Each one therefore also stands for the unlabelled posts that score about the same.
"""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from ..datasets.dataset import Data, as_dataset
from ..datasets.splits import held_out
from ..detectors.protocol import Detector
from ..errors import HatelensError
from ..progress import Progress, silent
from .measures import wilson
from .predictions import data_notes
from .verdicts import readable_scores

NEAR = 0.3  # in logits: how far from its own score a labelled post stands for others
FARTHEST = 4.0  # in logits; scores under 2%, or over 98%, count as alike
REACHED = 0.95  # the share of some posts that must have a labelled neighbour, for a figure on them
FEWEST_FLAGGED = 10  # labelled posts at or above a threshold, for it to be chosen by its precision


class Estimate(NamedTuple):
    value: float
    low: float  # of a 95% interval
    high: float


@dataclass(frozen=True)
class OperatingPoint:
    """What a threshold gives. None is a figure that the labelled posts cannot tell."""

    threshold: float
    precision: Estimate | None
    recall: Estimate | None
    agreement: Estimate | None  # the share of verdicts that match the label
    flagged: float  # the share of all posts

    def summary(self) -> dict[str, Any]:
        figures = asdict(self)
        estimates = {name: figures[name] for name in ("precision", "recall", "agreement")}
        return (
            figures
            | {name: found and found.value for name, found in estimates.items()}
            | {"intervals": {name: found and list(found[1:]) for name, found in estimates.items()}}
        )


@dataclass(frozen=True)
class Sample:
    """Labelled posts, from the highest score down, among all the posts that they came from."""

    p_hate: np.ndarray
    hate: np.ndarray
    weight: np.ndarray  # how many posts each stands for, itself included
    unreached: np.ndarray  # the scores of the posts that none stands for
    everyone: np.ndarray  # the scores of all posts
    prevalence: float | None = None  # the share of hate to assume, in place of these posts' own

    @classmethod
    def of(
        cls,
        p_hate: np.ndarray,
        hate: np.ndarray,
        unlabelled: np.ndarray,
        prevalence: float | None = None,
        learned: Sequence[float] = (),
    ) -> "Sample":
        """An unlabelled post is shared out evenly among the labelled ones near its score.

        `learned` are the scores of labelled posts that trained the model. Those scores flatter it,
        so such posts are shared out among all the labelled ones.
        """
        order = np.argsort(p_hate, kind="stable")
        known, unknown = (logit(p).clip(-FARTHEST, FARTHEST) for p in (p_hate[order], unlabelled))
        first = known.searchsorted(unknown - NEAR, "left")
        last = known.searchsorted(unknown + NEAR, "right")
        share = 1 / np.maximum(last - first, 1)
        steps = [np.bincount(edge, share, len(known) + 1) for edge in (first, last)]
        weight = 1 + len(learned) / max(1, len(known)) + (steps[0] - steps[1]).cumsum()[:-1]
        scores, labels = p_hate[order][::-1], hate[order][::-1].astype(bool)
        everyone = np.concatenate([p_hate, unlabelled, learned])
        sample = cls(scores, labels, weight[::-1], unlabelled[first == last], everyone)
        return sample if prevalence is None else sample._assuming(prevalence)

    def _assuming(self, prevalence: float) -> "Sample":
        if not 0 < prevalence < 1:
            raise HatelensError(f"The prevalence is {prevalence}. Give a share between 0 and 1.")
        self._require_recall()
        own = np.average(self.hate, weights=self.weight)
        weight = self.weight * np.where(self.hate, prevalence / own, (1 - prevalence) / (1 - own))
        return replace(self, weight=weight, prevalence=prevalence)

    def reaches(self, lowest: float = 0.0) -> bool:
        """Whether the labelled posts can speak for the posts from this score up."""
        return (self.unreached >= lowest).sum() <= (1 - REACHED) * (self.everyone >= lowest).sum()

    def at(self, threshold: float) -> OperatingPoint:
        flags, whole = self.p_hate >= threshold, self.reaches()
        recall = share_of(flags[self.hate], self.weight[self.hate]) if whole else None
        agreement = share_of(flags == self.hate, self.weight) if whole else None
        if self.prevalence is not None:
            flagged = np.average(flags, weights=self.weight)
            precision = self._precision_from_rates(flags, self.prevalence)
        else:
            flagged = (self.everyone >= threshold).mean()
            precision = share_of(self.hate[flags], self.weight[flags])
        precision = precision if self.reaches(threshold) else None
        return OperatingPoint(threshold, precision, recall, agreement, float(flagged))

    def _precision_from_rates(self, flags: np.ndarray, prevalence: float) -> Estimate | None:
        """Its interval joins the far ends of the two rates' intervals, and so is cautious."""
        caught, false = (
            share_of(flags[side], self.weight[side]) for side in (self.hate, ~self.hate)
        )
        if not (flags.any() and caught and false):
            return None
        right = prevalence * np.array(caught)
        wrong = (1 - prevalence) * np.array([false.value, false.high, false.low])
        return Estimate(*(right / (right + wrong)).tolist())

    def for_precision(self, wanted: float) -> OperatingPoint:
        """The threshold that catches most hate while this share of its flags are right."""
        _require_share(wanted, "precision")
        caught = (self.weight * self.hate).cumsum()
        precision = caught / self.weight.cumsum()
        cuts = self._cuts()
        enough = cuts[(cuts + 1 >= FEWEST_FLAGGED) & (precision[cuts] >= wanted - 1e-12)]
        # Of cuts that catch the same hate, the highest flags the fewest harmless posts.
        for cut in enough[np.argsort(-caught[enough], kind="stable")]:
            if self.reaches(self.p_hate[cut]):
                return self.at(self._threshold_under(cut))
        raise HatelensError(
            f"No threshold is known to give a precision of {wanted:.0%}, on {FEWEST_FLAGGED} or "
            "more labelled posts. Ask for less, or label more of the highest-scoring posts."
        )

    def for_recall(self, wanted: float) -> OperatingPoint:
        """The highest threshold that catches this share of hate."""
        _require_share(wanted, "recall")
        self._require_recall()
        caught, cuts = (self.weight * self.hate).cumsum(), self._cuts()
        return self.at(
            self._threshold_under(cuts[caught[cuts] >= (wanted - 1e-12) * caught[-1]][0])
        )

    def for_workload(self, flags: float, posts: float) -> OperatingPoint:
        """The lowest threshold that flags at most `flags` of every `posts` posts like these."""
        if not 0 < flags <= posts:
            raise HatelensError("The workload must be above 0, and no more than the posts a day.")
        scores, weight = self.p_hate, self.weight
        if self.prevalence is None:
            scores, weight = np.sort(self.everyone)[::-1], np.ones(len(self.everyone))
        first_out = int((weight.cumsum() <= (flags / posts + 1e-12) * weight.sum()).sum())
        if first_out == len(scores):
            return self.at(0.0)
        above = scores[scores > scores[first_out]]
        return self.at(_round_between(scores[first_out], above.min(initial=1.0)))

    def _cuts(self) -> np.ndarray:
        """The places after which a threshold can fall: not between equal scores."""
        return np.flatnonzero(np.diff(self.p_hate, append=-1))

    def _threshold_under(self, cut: int) -> float:
        """Just under a labelled post's score, since nothing is known of the gap below it."""
        score, lower = self.p_hate[cut], self.p_hate[cut + 1 :].max(initial=-1)
        return _round_between(max(lower, score - 0.01), score)

    def _require_recall(self) -> None:
        if self.hate.all() or not self.hate.any():
            raise HatelensError("This needs posts of both kinds: some hate, and some not.")
        if not self.reaches():
            raise HatelensError(
                f"{len(self.unreached):,} posts score far from any labelled one, so the hate among "
                "them is unknown. Label some posts at random."
            )


def sample_for(
    posts: pd.DataFrame, unlabelled: np.ndarray, learned: Set[int], prevalence: float | None = None
) -> Sample:
    """From posts' `text`, `label` and `p_hate`, and the fingerprints that the model learned."""
    posts = posts.dropna(subset="p_hate")
    fresh = held_out(posts, learned)
    return Sample.of(
        fresh["p_hate"].to_numpy(),
        fresh["label"].to_numpy(),
        unlabelled[~np.isnan(unlabelled)],
        prevalence,
        posts["p_hate"].drop(fresh.index).tolist(),
    )


def share_of(hits: np.ndarray, weight: np.ndarray) -> Estimate | None:
    """With Wilson's interval. Uneven weights tell less, so it uses Kish's effective sample size."""
    if not len(hits):
        return None
    share, size = min(1.0, np.average(hits, weights=weight)), weight.sum() ** 2 / (weight**2).sum()
    return Estimate(float(share), *map(float, wilson(share, size)))


def _round_between(low: float, high: float) -> float:
    """The number with the fewest digits that is over `low`, and no more than `high`."""
    rounded = (float(np.floor(high * 10**digits) / 10**digits) for digits in range(2, 13))
    return next((number for number in rounded if low < number <= high), float(high))


def _require_share(share: float, what: str) -> None:
    if not 0 < share <= 1:
        raise HatelensError(f"The {what} is {share}. Give a share above 0, and up to 1.")


def threshold(
    detector: Detector,
    dataset: Data,
    split: str | None = None,
    *,
    precision: float | None = None,
    recall: float | None = None,
    workload: float | None = None,
    posts_a_day: float | None = None,
    prevalence: float | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """The threshold for a wanted precision, recall or daily workload, and what else it gives.

    It is chosen on the validation split, or on all of a table that has no splits.

    >>> threshold(detector, load_dataset(posts), recall=0.8)["threshold"]
    """
    if [precision, recall, workload].count(None) != 2 or (workload is None) != (
        posts_a_day is None
    ):
        raise HatelensError("Give one of --precision, --recall, or --workload with --posts-a-day.")
    dataset = as_dataset(dataset)
    split = split or ("all" if dataset.audited == "all" else "validation")
    card, posts = detector.card, dataset.split(split)
    posts = posts.assign(p_hate=readable_scores(detector, posts["text"].tolist(), progress)[0])
    others = dataset.unlabelled if split == "all" else ()
    unlabelled = readable_scores(detector, others, progress)[0]
    learned = card.learned(dataset.checksum) if split == "validation" else card.trained_on
    sample = sample_for(posts, unlabelled, learned, prevalence)
    if not len(sample.hate):
        raise HatelensError(f"{card.name} has learned from these posts, or cannot read them.")
    if precision is not None:
        point = sample.for_precision(precision)
    elif recall is not None:
        point = sample.for_recall(recall)
    else:
        point = sample.for_workload(workload or 0, posts_a_day or 0)
    notes = data_notes(dataset, posts)
    if left_out := len(posts) - len(sample.hate):
        notes.append(
            f"Labels unused, as the model has learned or cannot read the post: {left_out:,}."
        )
    if len(unlabelled):
        notes.append(
            "Each labelled post also stands for unlabelled ones that score about the same."
        )
    notes.append("These posts chose the threshold, so expect slightly worse figures on new ones.")
    about = {
        "model": detector.card.name,
        "dataset": dataset.name,
        "split": split,
        "n": len(sample.hate),
    }
    return point.summary() | about | {"prevalence": prevalence, "notes": notes}
