"""The predictions table, built in one place, of posts that the models have not learned from.

`label` is the truth, and `p_hate` a model's score. Its `attrs` say how it was made.
"""

import hashlib
import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..datasets.counterfactuals import swaps_of
from ..datasets.dataset import NAMES, Data, Dataset, as_dataset, load_dataset
from ..datasets.groups import TARGET, grouped
from ..datasets.splits import held_out
from ..datasets.titles import dataset_title
from ..detectors.card import THRESHOLD, Card
from ..detectors.protocol import Detector
from ..errors import HatelensError, listed
from ..progress import Progress, silent
from ..tables.labels import HATE, OFFENSIVE
from ..tables.reading import need_column, numbers_of
from ..text.words import fingerprint
from ..workspace.folders import Workspace, default_workspace
from ..workspace.jobs import command_options
from .verdicts import note_on

COMPUTED = "computed on this machine"  # a table's origin, unless its attrs give another
OWN_THRESHOLD = "model_threshold"  # a column, where a model does not flag from 0.5 up
BY = "by "  # a column `by target` holds that grouping
SWAPPED, SWAPS = "p_swapped_", 5  # columns of a post's scores with other groups named, from 1 up


def dataset_for(
    card: Card | None, source: str, positive: str | None = None, **options: Any
) -> Dataset:
    """With the model's splits if it learned from the set, and by default its positive class."""
    if card is None:
        return load_dataset(source, positive, **options)
    same = card.dataset == source.lower() or source.endswith(card.dataset or "\0")
    protocol = card.protocol if same else "publisher"
    return load_dataset(source, positive or card.positive, protocol, **options)


def held_out_posts(dataset: Dataset, split: str, cards: Sequence[Card]) -> pd.DataFrame:
    """A split's posts that can test all of these models, indexed by their places in it.

    The training split is given whole: whoever asks for it wants the learned posts.
    """
    posts = dataset.split(split)
    for card in cards if split.lower() != "train" else []:
        validating = split.lower() == "validation"
        posts = held_out(posts, card.learned(dataset.checksum) if validating else card.seen)
        if posts.empty:
            raise HatelensError(f"{card.name} learned from all these posts. Test it on others.")
    return posts


def predictions_frame(
    posts: pd.DataFrame, groupings: Sequence[str], workspace: Workspace | None
) -> pd.DataFrame:
    """The columns that are the same for every model. `group` is the first grouping's."""
    table = pd.DataFrame({"post": posts["text"], "label": posts["label"]})
    table["group"] = posts.get("group", "")
    for by in groupings:
        table[BY + by] = grouped(posts, by, workspace or default_workspace())
    if groupings:
        table["group"] = table[BY + groupings[0]]
    return table.assign(kind=posts["kind"]) if "kind" in posts else table


def with_scores(frame: pd.DataFrame, p_hate: np.ndarray, variant: str, run: int) -> pd.DataFrame:
    table = frame.reset_index(drop=True).assign(variant=variant, run=run)
    table.insert(2, "p_hate", p_hate)
    return table


def swap_texts(texts: pd.Series) -> pd.DataFrame:
    """The texts that go into the SWAPPED columns. Every model gets the same ones."""
    return swaps_of(texts, SWAPS, seed=-1).rename(columns=lambda place: f"{SWAPPED}{place + 1}")


def predict(
    detector: Detector,
    dataset: Data,
    split: str | None = None,
    progress: Progress = silent,
    by: str | Sequence[str] = (),
    *,
    flips: bool = False,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The predictions table: `post`, `label` (the truth), `p_hate`, `group`, `variant`, `run`.

    Posts that the model learned from, or cannot read, are left out and counted. `by` groups the
    posts otherwise than by their targets: by `dialect`, `named`, `target_race`, `target_gender` or
    a column. `flips` also scores each post with other groups in place of one that it names.

    >>> predict(detector, posts, by="named", flips=True)
    """
    card, dataset = detector.card, as_dataset(dataset, workspace)
    split = split or dataset.audited
    posts = held_out_posts(dataset, split, [card])
    notes = _caveats(card, dataset, split, posts)
    unread = posts["text"].map(lambda text: note_on(text, card)).dropna()
    if len(unread) == len(posts):
        raise HatelensError(f"{card.name} can read none of these posts. {unread.iloc[0]}")
    for why, count in unread.value_counts().items():
        notes.append(f"Posts with no verdict, left out: {count:,}. {why}")
    posts = posts.drop(unread.index)
    groupings = [by] if isinstance(by, str) else list(by or [])
    frame = predictions_frame(posts, groupings, workspace)
    table = with_scores(frame, detector.predict(posts["text"].tolist(), progress), card.name, 0)
    if flips:
        swaps = swap_texts(table["post"])
        texts = swaps.stack().dropna().unique().tolist()
        table = with_swaps(table, swaps, pd.Series(detector.predict(texts, progress), texts))
    if card.threshold != THRESHOLD:
        table[OWN_THRESHOLD] = card.threshold
        notes.append(f"The model's threshold is {card.threshold:g}.")
    table.attrs = _about(table, ["--model", card.name], dataset, split, groupings)
    table.attrs |= {"notes": notes, "no_verdict": len(unread)}
    return table


def with_swaps(table: pd.DataFrame, swaps: pd.DataFrame, scores: pd.Series) -> pd.DataFrame:
    """`scores` are indexed by text."""
    return table.assign(**{name: swaps[name].map(scores).to_numpy(float) for name in swaps})


def predictions_in(
    dataset: Dataset,
    column: str,
    split: str | None = None,
    groupings: Sequence[str] = (),
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The predictions table of another system, whose scores are a column of the data set."""
    split = split or dataset.audited
    column = need_column(dataset.posts, column, ["p_hate"], "score")
    posts = dataset.split(split)
    scores = probabilities(posts[column])
    if scores.empty:
        raise HatelensError(f"No post has a score under {column}. Name another column.")
    frame = predictions_frame(posts.loc[scores.index], groupings, workspace)
    table = with_scores(frame, scores.to_numpy(), column, 0)
    notes, unscored = data_notes(dataset, posts), len(posts) - len(scores)
    if unscored:
        notes.append(f"Posts with no score, left out: {unscored:,}.")
    table.attrs = _about(table, ["--score-column", column], dataset, split, groupings)
    table.attrs |= {"notes": notes, "no_verdict": unscored}
    return table


def probabilities(cells: pd.Series) -> pd.Series:
    """The cells that are not blank, as numbers from 0 to 1."""
    scores = numbers_of(cells).dropna()
    if (wrong := (scores < 0) | (scores > 1)).any():
        raise HatelensError(
            f"Row {wrong.idxmax() + 1} has a {cells.name} of {scores[wrong].iloc[0]:g}. "
            "Give probabilities from 0 to 1."
        )
    return scores


def _about(
    table: pd.DataFrame, subject: list[str], dataset: Dataset, split: str, groupings: Sequence[str]
) -> dict[str, Any]:
    """`subject` and `options` are the words of a command that say whose scores, of which posts."""
    options = [*dataset.options, *command_options(split=split != dataset.audited and split)]
    about = {
        "data": f"{len(table):,} {'' if split == 'all' else split + ' '}posts of {dataset.name}",
        "dataset": dataset.name,
        "credit": dataset.credit,
        "split": split,
        "positive": dataset.positive,
        "by": groupings[0] if groupings else TARGET,
        "subject": subject,
        "options": options,
    }
    return about | {"command": _command(subject, about, table)}


def made_from(table: pd.DataFrame) -> str:
    origin = table.attrs.get("origin", COMPUTED).capitalize()
    posts, of, name = table.attrs["data"].rpartition(" of ")
    return f"{origin}, from {posts}{of}{dataset_title(name)}; credit: {table.attrs['credit']}."


def flagged(predictions: pd.DataFrame) -> pd.Series:
    """Each row's verdict, at its model's own threshold."""
    return predictions["p_hate"] >= predictions.get(OWN_THRESHOLD, THRESHOLD)


def _caveats(card: Card, dataset: Dataset, split: str, posts: pd.DataFrame) -> list[str]:
    notes = data_notes(dataset, posts)
    if dataset.positive != card.positive:
        notes.append(
            f"The model learned '{card.positive}', but these posts are labelled for "
            f"'{dataset.positive}'."
        )
    if left_out := len(dataset.split(split)) - len(posts):
        notes.append(f"Posts that the model learned from, left out: {left_out:,}.")
    if split.lower() == "train" and (learned := len(posts) - len(held_out(posts, card.seen))):
        notes.append(f"The model learned from {learned:,} of these posts, which flatters it.")
    return notes


def data_notes(dataset: Dataset, posts: pd.DataFrame) -> list[str]:
    """What these posts' labels are counted as. A user's table has said so itself."""
    notes, grades = list(dataset.notes), set(posts.get("grade", ()))
    if dataset.name in NAMES and {HATE, OFFENSIVE} <= grades:
        counted = "non-hate" if dataset.positive == HATE else "hate"
        notes.append(f"Posts labelled offensive count as {counted}.")
    return notes


def side_by_side(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Several detectors' predictions as one table, on the posts that all of them were tested on.

    Its `attrs` speak of them all. The rest of a data set, such as its training split, may differ.
    """
    if len(tables) == 1:
        return tables[0]
    scored = [table[table["p_hate"].notna()] for table in tables]
    shared = set.intersection(*(set(table["post"]) for table in scored))
    if not shared:
        raise HatelensError("These detectors share no test post. Audit them one by one.")
    kept = [table[table["post"].isin(shared)] for table in scored]
    if len({frozenset(zip(table["post"], table["label"], strict=True)) for table in kept}) > 1:
        raise HatelensError(
            "These detectors were tested on different labels for the same posts: one may count "
            "offensive posts as hate. Audit them one by one."
        )
    if any(OWN_THRESHOLD in table for table in kept):
        kept = [t.assign(**{OWN_THRESHOLD: t.get(OWN_THRESHOLD, THRESHOLD)}) for t in kept]
    together = pd.concat(kept, join="inner", ignore_index=True)
    about, models = tables[0].attrs, [table["variant"].iloc[0] for table in tables]
    notes = _notes_on_all(dict(zip(models, (t.attrs["notes"] for t in tables), strict=True)))
    if left_out := len(set().union(*(table["post"] for table in tables))) - len(shared):
        notes.append(f"Posts that not every detector was tested on, left out: {left_out:,}.")
    together.attrs = about | {
        "command": _command(subjects(tables), about, together),
        "data": f"{len(kept[0]):,} {about['data'].partition(' ')[2]}",
        "notes": notes,
        "origin": " and ".join(dict.fromkeys(t.attrs.get("origin", COMPUTED) for t in tables)),
    }
    return together


def _notes_on_all(notes: dict[str, list[str]]) -> list[str]:
    """A note that holds for only some of the models starts with their names."""
    about: dict[str, list[str]] = {}
    for model, found in notes.items():
        for note in found:
            about.setdefault(note, []).append(model)
    return [
        note if len(models) == len(notes) else f"{listed(models)}: {note}"
        for note, models in about.items()
    ]


def subjects(tables: Sequence[pd.DataFrame]) -> list[str]:
    """The options that name these tables' models."""
    each = (table.attrs.get("subject", ["--model", table["variant"].iloc[0]]) for table in tables)
    return [word for subject in each for word in subject]


def _command(subject: list[str], about: dict[str, Any], table: pd.DataFrame) -> str:
    options = [*subject, "--dataset", about["dataset"], *about.get("options", [])]
    if f"{SWAPPED}1" in table:
        options.append("--flips")
    return shlex.join(["hatelens", "audit", *options])


def groupings_in(table: pd.DataFrame) -> list[str]:
    return [c.removeprefix(BY) for c in table if c.startswith(BY) and table[c].notna().any()]


def post_ids(texts: pd.Series) -> pd.Series:
    """An id of the exact text, so that posts which differ only in spacing are told apart."""
    encoded = texts.map(lambda text: text.encode(errors="replace"))
    return encoded.map(lambda text: "#" + hashlib.blake2b(text, digest_size=6).hexdigest())


def texts_by_id(texts: pd.Series) -> dict[str, str]:
    """Also by fingerprint, which is the id in studies that earlier versions stored."""
    by_fingerprint = {f"#{fingerprint(text):08x}": text for text in texts}
    return by_fingerprint | dict(zip(post_ids(texts), texts, strict=True))


def without_posts(table: pd.DataFrame) -> pd.DataFrame:
    """Scores are cut to four places, never rounded up: a file halves, and no verdict moves."""
    scores = table.filter(regex=f"^(p_hate$|{SWAPPED})").astype(float)
    return table.assign(post=post_ids(table["post"]), **np.floor(scores * 1e4) / 1e4)
