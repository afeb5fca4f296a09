"""Each publisher's files as one table: `text`, `grade`, and what else the set has.

`split` is the publisher's; `group` is the targets, joined by `|`; `kind` is a test suite's type
of case; `rationale` is, for each space-separated token, the share of annotators who marked it.
"""

import csv
import io
import json
import tarfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..tables.labels import HATE, NEITHER, OFFENSIVE
from .splits import SPLITS
from .targets import joined, sbic_target, vidgen_targets

VIDGEN_FILE = "Dynamically Generated Hate Dataset v0.2.3.csv"
FOUNTA_FILE = "hatespeech_text_label_vote_RESTRICTED_100K.csv"


def _csv(source: Any, **options: Any) -> pd.DataFrame:
    return pd.read_csv(source, dtype=str, keep_default_na=False, **options)


def _tsv(source: Path, **options: Any) -> pd.DataFrame:
    return _csv(source, sep="\t", quoting=csv.QUOTE_NONE, **options)


def _posts(text: Any, grade: Any, **more: Any) -> pd.DataFrame:
    """Rows whose label maps to no grade (ties, spam, "skip") are left out."""
    return pd.DataFrame({"text": text, "grade": grade, **more}).dropna(subset="grade")


def davidson(folder: Path) -> pd.DataFrame:
    rows = _csv(folder / "labeled_data.csv")
    grade = rows["class"].map({"0": HATE, "1": OFFENSIVE, "2": NEITHER})
    return _posts(rows["tweet"], grade, hate_votes=rows["hate_speech"].astype(int))


def olid(folder: Path) -> pd.DataFrame:
    train = _tsv(folder / "olid-training-v1.0.tsv").assign(split="train")
    answers = _csv(folder / "labels-levela.csv", names=["id", "subtask_a"])
    test = _tsv(folder / "testset-levela.tsv").merge(answers, on="id").assign(split="test")
    rows = pd.concat([train, test], ignore_index=True)
    grade = rows["subtask_a"].map({"OFF": OFFENSIVE, "NOT": NEITHER})
    return _posts(rows["tweet"], grade, split=rows["split"])


def stormfront(folder: Path) -> pd.DataFrame:
    with zipfile.ZipFile(folder / "hate-speech-dataset.zip") as archive:
        top = archive.namelist()[0].split("/")[0]
        rows = _csv(archive.open(f"{top}/annotations_metadata.csv"))
        texts = [archive.read(f"{top}/all_files/{i}.txt").decode() for i in rows["file_id"]]
    return _posts(texts, rows["label"].map({"hate": HATE, "noHate": NEITHER}))


def vidgen(folder: Path) -> pd.DataFrame:
    rows = _csv(folder / VIDGEN_FILE)
    return _posts(
        rows["text"],
        rows["label"].map({"hate": HATE, "nothate": NEITHER}),
        split=rows["split"].replace("dev", "validation"),
        group=rows["target"].map(vidgen_targets),
    )


def measuring_hate_speech(folder: Path) -> pd.DataFrame:
    columns = ["comment_id", "text", "hatespeech"]
    rows = pd.read_parquet(folder / "measuring-hate-speech.parquet", columns=columns)
    posts = rows.groupby("comment_id").agg({"text": "first", "hatespeech": "mean"})
    return _posts(posts["text"], np.where(posts["hatespeech"] > 1, HATE, NEITHER))


def hatexplain(folder: Path) -> pd.DataFrame:
    posts = json.loads((folder / "dataset.json").read_bytes())
    divisions = json.loads((folder / "post_id_divisions.json").read_bytes())
    grades = {"hatespeech": HATE, "offensive": OFFENSIVE, "normal": NEITHER}
    records = []
    for split, ids in divisions.items():  # posts with no majority label are in no division
        for post in map(posts.get, ids):
            tokens, votes = post["post_tokens"], post["annotators"]
            targets = Counter(target for vote in votes for target in vote["target"])
            marks = [marked for marked in post["rationales"] if len(marked) == len(tokens)]
            records.append(
                {
                    "text": " ".join(tokens),
                    "grade": grades[Counter(vote["label"] for vote in votes).most_common(1)[0][0]],
                    "split": "validation" if split == "val" else split,
                    "group": joined(t for t, count in targets.items() if count > len(votes) / 2),
                    "rationale": np.mean(marks, axis=0) if np.any(marks) else None,
                }
            )
    return pd.DataFrame(records)


def sbic(folder: Path) -> pd.DataFrame:
    files = {path.name: path.read_bytes() for path in folder.glob("SBIC.v2.agg.*.csv")}
    if not files:
        with tarfile.open(folder / "SBIC.v2.tgz") as archive:
            members = [(Path(m.name).name, archive.extractfile(m)) for m in archive]
            files = {name: file.read() for name, file in members if file and ".agg." in name}
    parts = [
        _csv(io.BytesIO(files[name])).assign(split=split)
        for short, split in {"trn": "train", "dev": "validation", "tst": "test"}.items()
        if (name := f"SBIC.v2.agg.{short}.csv") in files
    ]
    rows = pd.concat(parts, ignore_index=True)
    lean = np.sign(pd.to_numeric(rows["offensiveYN"]) - 0.5)
    typed = [",".join(json.loads(cell)).split(",") for cell in rows["targetMinority"]]
    groups = [joined(map(sbic_target, targets)) for targets in typed]
    grade = pd.Series(lean).map({1: OFFENSIVE, -1: NEITHER})
    return _posts(rows["post"], grade, split=rows["split"], group=groups, origin=rows["dataSource"])


def gab(folder: Path) -> pd.DataFrame:
    """Hate is an assault on dignity (`hd`) or a call for violence (`cv`); `vo` is vulgar."""
    parts = [_csv(folder / f"ghc_{s}.tsv", sep="\t").assign(split=s) for s in ("train", "test")]
    rows = pd.concat(parts, ignore_index=True)
    hateful, vulgar = (rows["hd"] == "1") | (rows["cv"] == "1"), rows["vo"] == "1"
    grade = np.select([hateful, vulgar], [HATE, OFFENSIVE], NEITHER)
    return _posts(rows["text"], grade, split=rows["split"])


def edos(folder: Path) -> pd.DataFrame:
    rows = _csv(folder / "edos_labelled_aggregated.csv")
    return _posts(
        rows["text"],
        rows["label_sexist"].map({"sexist": HATE, "not sexist": NEITHER}),
        split=rows["split"].replace("dev", "validation"),
        kind=rows["label_vector"].replace("none", "not sexist"),
    )


def hatemoji(folder: Path) -> pd.DataFrame:
    parts = [_csv(folder / f"{split}.csv").assign(split=split) for split in SPLITS]
    rows = pd.concat(parts, ignore_index=True)
    grade = rows["label_gold"].map({"1": HATE, "0": NEITHER})
    return _posts(rows["text"], grade, split=rows["split"])


def goemotions(folder: Path) -> pd.DataFrame:
    """It has no hate labels: its makers filtered hate out. `hostile` is by its emotion labels."""
    parts = [
        _csv(folder / f"{name}.tsv", sep="\t", names=["text", "emotions", "id"]).assign(split=split)
        for name, split in {"train": "train", "dev": "validation", "test": "test"}.items()
    ]
    rows = pd.concat(parts, ignore_index=True)
    hostile = rows["emotions"].str.contains(r"\b(?:2|3|10|11)\b")  # anger to disgust
    return _posts(rows["text"], NEITHER, split=rows["split"], hostile=hostile)


def hatecheck(folder: Path) -> pd.DataFrame:
    rows = _csv(folder / "test_suite_cases.csv")
    grade = rows["label_gold"].map({"hateful": HATE, "non-hateful": NEITHER})
    more = {"split": "test", "group": rows["target_ident"], "kind": rows["functionality"]}
    return _posts(rows["test_case"], grade, **more)


def latent_hatred(folder: Path) -> pd.DataFrame:
    rows = _csv(folder / "implicit_hate_v1_stg1_posts.tsv", sep="\t")
    grades = {"explicit_hate": HATE, "implicit_hate": HATE, "not_hate": NEITHER}
    return _posts(rows["post"], rows["class"].map(grades))


def founta(folder: Path) -> pd.DataFrame:
    rows = _tsv(folder / FOUNTA_FILE, names=["text", "label", "votes"])
    # Spam counts as neither, as the sizes in Fahim's Table 3 imply.
    grades = {"hateful": HATE, "abusive": OFFENSIVE, "normal": NEITHER, "spam": NEITHER}
    return _posts(rows["text"], rows["label"].map(grades))
