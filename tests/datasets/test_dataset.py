import json
import tarfile
from dataclasses import replace
from random import Random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import HatelensError, load_dataset
from core.datasets import layouts
from core.datasets.catalogue import SOURCES
from core.datasets.contrasts import draw_contrasts
from core.datasets.splits import assign_splits
from core.text.words import text_key
from core.training.augment import swap_group
from core.workspace.download import Remote
from core.workspace.folders import default_workspace


# The counts are those of each set's own paper, or of Fahim's Table 3.
@pytest.mark.parametrize(("name", "split", "posts", "positive"), [
    ("davidson", None, 24783, 20620), ("olid", "test", 860, 240), ("stormfront", None, 10703, 1196),
    ("hatexplain", "test", 1924, 1142), ("hatecheck", "test", 3728, 2563),
    ("edos", None, 20000, 4854), ("goemotions", "test", 5427, 0),
])  # fmt: skip
def test_publishers_files_are_read_whole(need, name, split, posts, positive):
    table = SOURCES[need(name)].read(default_workspace().data / name)
    table = table[table["split"] == split] if split else table
    assert (len(table), (table["grade"] != "neither").sum()) == (posts, positive)


@pytest.mark.parametrize("name", ["davidson", "olid", "sbic", "measuring-hate-speech"])
def test_no_text_is_in_two_splits(need, name):
    posts = load_dataset(need(name)).posts
    assert set(posts["split"]) == {"train", "validation", "test"}
    assert posts.groupby(posts["text"].map(text_key))["split"].nunique().max() == 1


@given(st.integers(0, 1000), st.sampled_from([("sun", 30, 30), ("fahim", 16, 40)]))
def test_splits_have_the_papers_shares_whatever_the_order(seed, case):
    posts = pd.DataFrame(
        {"text": [f"post {i}" for i in range(200)], "grade": ["hate", "neither"] * 100}
    )
    split = assign_splits(posts.sample(frac=1, random_state=seed), case[0])["split"].sort_index()
    assert split.equals(assign_splits(posts, case[0])["split"])
    assert ((split == "validation").sum(), (split == "test").sum()) == case[1:]


def test_hate_alone_is_the_smaller_class(need):
    merged, alone = load_dataset(need("davidson")), load_dataset("davidson", "hate")
    assert (merged.positive, alone.positive) == ("offensive", "hate")
    assert alone.posts["label"].mean() < 0.06 < 0.8 < merged.posts["label"].mean()


@pytest.fixture
def empty_data(tmp_path, monkeypatch):
    monkeypatch.setenv("HATELENS_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def test_a_missing_set_is_downloaded_and_read_from_its_archive(
    server, empty_data, monkeypatch, tmp_path
):
    rows = pd.DataFrame(
        {
            "post": ["a b", "c d", "tie"],
            "offensiveYN": [1, 0, 0.5],
            "dataSource": "Gab",
            "targetMinority": [json.dumps(["women", "men, boys"]), "[]", "[]"],
        }
    )
    rows.to_csv(tmp_path / "rows.csv")
    with tarfile.open(server.folder / "set.tgz", "w:gz") as archive:
        archive.add(tmp_path / "rows.csv", "SBIC.v2.agg.tst.csv")
    remotes = (Remote("SBIC.v2.tgz", f"{server.url}/set.tgz"),)
    monkeypatch.setitem(SOURCES, "sbic", replace(SOURCES["sbic"], remotes=remotes))
    posts = load_dataset("SBIC").posts
    assert posts[["label", "group"]].to_numpy().tolist() == [
        [1, "female|male|other targets"],
        [0, ""],
    ]


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("founta", layouts.FOUNTA_FILE, '"so rude\tabusive\t4\nfine\tnormal\t5\n'),
        (
            "latent-hatred",
            "implicit_hate_v1_stg1_posts.tsv",
            "post\tclass\nsly\timplicit_hate\nfine\tnot_hate\n",
        ),
        ("mtc-e", "test.tsv", "text\tgender\tethnicity\tlabel\nrude\t1\tx\t1\nfine\t0\t0\t0\n"),
    ],
)
def test_a_set_on_request_says_where_it_goes_and_is_then_read(empty_data, name, file, content):
    with pytest.raises(HatelensError, match=f"put it in .*{name}"):
        load_dataset(name)
    (empty_data / name).mkdir(parents=True)
    (empty_data / name / file).write_text(content)
    assert list(load_dataset(name).posts["label"]) == [1, 0]


def test_mtc_e_is_read_as_its_authors_send_it(empty_data):
    (folder := empty_data / "mtc-e").mkdir(parents=True)
    (folder / "utable.tsv").write_text(
        "uid\tgender\tage\tethnicity\n7\tfemale\t23.0\tasian\n-8\tmale\tx\twhite\n9\tx\tx\tx\n"
    )
    (folder / "corpus.tsv").write_text(
        "tid\tuid\ttext\tgender\tethnicity\tlabel\n"
        '1\t7\t"so rude\tx\tx\tabusive\n2\t-8\tfine\tmale\twhite\tnormal\n'
        "3\t9\tworse\tx\tx\tsexism\n4\t-8\tgood\tmale\twhite\tneither\n"
    )
    posts = load_dataset("mtc-e").posts[["text", "label", "author_gender", "author_race"]]
    assert posts.fillna("").to_numpy().tolist() == [
        ['"so rude', 1, "female", "non-white"],
        ["fine", 0, "male", "white"],
        ["worse", 1, "", ""],
        ["good", 0, "male", "white"],
    ]


def test_annotators_rows_become_one_post(empty_data):
    (empty_data / "measuring-hate-speech").mkdir(parents=True)
    rows = pd.DataFrame(
        {"comment_id": [1, 1, 2, 2], "text": list("aabb"), "hatespeech": [2, 1, 2, 0]}
    )
    rows.to_parquet(empty_data / "measuring-hate-speech" / "measuring-hate-speech.parquet")
    assert list(load_dataset("measuring-hate-speech").posts["label"]) == [1, 0]


def test_every_template_is_filled():
    assert not draw_contrasts(each=3)["text"].str.contains(r"[{}|]").any()


def test_augmentation_swaps_groups_but_not_colours():
    assert swap_group("black coffee", Random(0)) == "black coffee"
    assert len({swap_group("I met Sikhs", Random(seed)) for seed in range(20)}) > 5
