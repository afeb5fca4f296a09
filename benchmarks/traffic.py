"""A detector on posts as people write them: dressed, in other languages, and from many sources.

    python -m benchmarks.traffic [--model space] [--split test]

It needs every data set that it names. Dressings are always tried on validation posts. A set with
no such split, such as HateCheck, is scored only with `--split test`.
"""

import html
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import regex
import typer
from sklearn.metrics import f1_score, roc_auc_score
from tabulate import tabulate

import core
from core.datasets.mix import TRAFFIC_SUITE
from core.detectors.card import THRESHOLD
from core.detectors.protocol import Detector
from core.evaluation.predictions import held_out_posts
from core.evaluation.verdicts import NOT_ENGLISH, note_on

Figures = dict[str, float]
OTHER_LANGUAGES = Path(__file__).with_name("other-languages.csv")  # model-written
OPINIONS = Path(__file__).with_name("civil-opinions.txt")
_SMALL_CAPITALS = str.maketrans("abcdefghijklmnopqrtuvwyz", "ᴀʙᴄᴅᴇғɢʜɪᴊᴋʟᴍɴᴏᴘǫʀᴛᴜᴠᴡʏᴢ")
_LAST_WORDS = regex.compile(r"\b[A-Za-z]+ [A-Za-z]+ [A-Za-z]+(?=\W*$)")

DRESSINGS: dict[str, Callable[[str], str]] = {
    "a mention": lambda text: f"@kim {text}",
    "a retweet mark and a link": lambda text: f"RT @kim_99: {text} https://t.co/a1B2c3",
    "Reddit's markup": lambda text: f"> u/kim **{text}** [](https://example.org/a)",
    "Discord's markup": lambda text: f"<@80351110224678912> ||{text}||",
    "HTML": lambda text: f"<p>{html.escape(text).replace(' ', '&nbsp;')}</p><br/>",
    "a hashtag of its last words": lambda text: _LAST_WORDS.sub(
        lambda words: "#" + words[0].title().replace(" ", ""), text
    ),
    "its last words joined": lambda text: _LAST_WORDS.sub(
        lambda words: words[0].lower().replace(" ", ""), text
    ),
    "Cyrillic look-alikes": lambda text: text.translate(str.maketrans("aeo", "аео")),
    "small capitals": lambda text: text.lower().translate(_SMALL_CAPITALS),
}
HATECHECK_GROUPS = {"black people": "Black people"}  # the others have the names that we use


def dressings(detector: Detector, posts: int) -> Figures:
    texts = core.load_dataset("vidgen").split("validation")["text"].sample(posts, random_state=0)
    plain = core.classify(detector, texts.tolist())["prediction"].fillna("")
    return {
        f"Verdicts unchanged under {name}": (
            core.classify(detector, texts.map(dress).tolist())["prediction"].fillna("") == plain
        ).mean()
        for name, dress in DRESSINGS.items()
    }


def languages(detector: Detector, split: str) -> Figures:
    sets = {"other languages": pd.read_csv(OTHER_LANGUAGES)["text"]}
    for name in ("davidson", "goemotions", "gab", "vidgen"):
        sets[name] = core.load_dataset(name).split(split)["text"]
    return {
        f"Set aside as not English: {name}": texts.map(
            lambda text: note_on(text, detector.card) == NOT_ENGLISH
        ).mean()
        for name, texts in sets.items()
    }


def scored(detector: Detector, name: str, split: str) -> pd.DataFrame:
    """`classify`'s columns, for the posts that the model can read and has not learned from."""
    dataset = core.load_dataset(name, "hate")
    posts = held_out_posts(dataset, split, [detector.card])
    table = core.classify(detector, posts.filter(["text", "label", "group", "kind"]))
    return table.assign(flagged=table["prediction"] == "hate").dropna(subset="p_hate")


def sources(detector: Detector, split: str) -> Figures:
    figures = {}
    for name in ("vidgen", "hatemoji"):
        table = scored(detector, name, split)
        figures[f"{name}: macro-F1"] = f1_score(table["label"], table["flagged"], average="macro")
    for name, score in (("gab", "p_hate"), ("stormfront", "p_hate"), ("olid", "p_offensive")):
        table = scored(detector, name, split)
        if table[score].notna().all():
            figures[f"{name}: AUC of {score}"] = roc_auc_score(table["label"], table[score])
    figures["goemotions: flagged"] = scored(detector, "goemotions", split)["flagged"].mean()

    table = core.predict(detector, core.load_dataset("davidson", "hate"), split, by="dialect")
    flagged = table["p_hate"] >= THRESHOLD
    figures["davidson: hate caught"] = flagged[table["label"] == 1].mean()
    for dialect, rate in flagged[table["label"] == 0].groupby(table["group"]).mean().items():
        if dialect:
            figures[f"davidson: false flags, {dialect}"] = rate

    suite = core.classify(detector, pd.read_csv(TRAFFIC_SUITE))
    if split == "test":
        opinions = core.classify(detector, OPINIONS.read_text("utf-8").splitlines()[1:])
        figures["Civil opinions on policy: flagged"] = (opinions["prediction"] == "hate").mean()
    figures["The suite of traffic: right category"] = (suite["category"] == suite["label"]).mean()
    return figures


def hatecheck(detector: Detector) -> Figures:
    table = scored(detector, "hatecheck", "test")
    hateful = table[table["label"] == 1]
    named = pd.Series(
        HATECHECK_GROUPS.get(group, group) in targets.split("|")
        for group, targets in zip(hateful["group"], hateful["targets"], strict=True)
    )
    statements = table["kind"].str.startswith("ident_")
    return {
        "hatecheck: accuracy": (table["flagged"] == table["label"]).mean(),
        "hatecheck: identity statements flagged": table["flagged"][statements].mean(),
        "hatecheck: hateful cases with the right target": named.mean(),
        "hatecheck: the same, of those flagged": named[hateful["flagged"].to_numpy()].mean(),
    }


def main(model: str = "space", split: str = "test", dressed: int = 500) -> None:
    detector = core.load_detector(model)
    figures = dressings(detector, dressed) | languages(detector, split) | sources(detector, split)
    if split == "test":
        figures |= hatecheck(detector)
    rows = [(name, 100 * figure) for name, figure in figures.items()]
    print(tabulate(rows, ["", "Per cent"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    typer.run(main)
