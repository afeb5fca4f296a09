"""MTC-E (Huang et al. 2020), as its authors send it or as their preprocess.py splits it."""

import csv
from pathlib import Path

import pandas as pd

from ..errors import HatelensError
from ..tables.labels import HATE, NEITHER

_HARMLESS = ("0", "no", "neither", "normal")  # its authors count every other label as hate
_GENDERS = {"0": "male", "male": "male", "1": "female", "female": "female"}
_RACES = {"0": "white", "white": "white"} | dict.fromkeys(
    ["1", "black", "hispanic", "asian"], "non-white"
)


def read_mtc_e(folder: Path) -> pd.DataFrame:
    if (folder / "corpus.tsv").exists():
        rows = _tsv(folder / "corpus.tsv")
        if (folder / "utable.tsv").exists():  # which has the last word on an author
            authors = _tsv(folder / "utable.tsv").drop_duplicates("uid", keep="last")
            for trait in ("gender", "ethnicity"):
                known = rows["uid"].map(authors.set_index("uid")[trait])
                rows[trait] = known.fillna(rows.get(trait, "x"))
    else:
        parts = [
            _tsv(folder / f"{name}.tsv").assign(split=split)
            for name, split in {"train": "train", "valid": "validation", "test": "test"}.items()
            if (folder / f"{name}.tsv").exists()
        ]
        rows = pd.concat(parts, ignore_index=True)
    if rows["text"].str.fullmatch(r"[\d ]*").all():
        raise HatelensError(
            f"The mtc-e files in {folder} hold word indices, not text. Its authors give the text "
            "on request: github.com/xiaoleihuang/Multilingual_Fairness_LREC says how to ask."
        )
    labels = rows["label"].fillna("").str.strip().str.lower()
    grade = labels.isin(_HARMLESS).map({True: NEITHER, False: HATE})
    posts = rows.filter(["text", "split"]).assign(grade=grade, **mtc_e_authors(rows))
    return posts[~labels.isin(["", "x"])]


def mtc_e_authors(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """From its codes or its words. Its `x` is unknown."""
    gender, race = (rows[c].astype("str").str.strip().str.lower() for c in ("gender", "ethnicity"))
    return {"author_gender": gender.map(_GENDERS), "author_race": race.map(_RACES)}


def _tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)
