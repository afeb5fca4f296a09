import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.detectors.card import Card, Recipe
from core.review.agreement import final_decisions, krippendorff_alpha, splits
from core.review.desk import FILTERS, ORDERS, Desk
from core.review.files import reviewed_table
from core.review.queue import CHOICES, Decision
from core.review.store import create_queue, delete_queue, list_queues, rename_queue
from core.tables.reading import read_table
from core.tables.writing import write_table
from core.workspace import passes

CARD = Card(name="any", recipe=Recipe(kind="svm"))
STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def owner(tmp_path):
    return core.Workspace(tmp_path / "home", tmp_path / "data")


def posts(count):
    return pd.DataFrame(
        {"id": [f"{n:03}" for n in range(count)], "text": [f"post {n}" for n in range(count)]}
    )


def as_visitor(queue, name):
    return list_queues(replace(queue.keeper, visitor=name))[f"shared/{queue.name}"]


def choices(queue):
    return final_decisions(queue.decisions()).to_dict()


def test_the_latest_decision_counts_and_an_empty_one_takes_it_back(owner):
    queue = create_queue(posts(3), "Monday's inbox", owner)
    queue.decide([Decision(0, "hate", "space", 0.9), Decision(1, "fine"), Decision(2, "unsure")])
    queue.decide([Decision(1, "offensive"), Decision(2, None)])
    again = list_queues(owner)["monday-s-inbox"]
    assert choices(again) == {0: "hate", 1: "offensive"}
    first = again.decisions().iloc[0]
    assert (first["reviewer"], first["model"], first["p_hate"]) == ("Owner", "space", 0.9)
    assert abs(pd.Timestamp(first["time"]) - pd.Timestamp.now("UTC")) < pd.Timedelta(minutes=5)


def test_the_same_table_finds_its_queue_and_another_never_replaces_it(owner):
    first = create_queue(posts(3), "inbox", owner)
    assert create_queue(posts(3), "copy", owner) == first
    second = create_queue(posts(4), "inbox", owner)
    assert (second.name, len(first), len(second)) == ("inbox-2", 3, 4)
    with pytest.raises(core.HatelensError, match="exists"):
        rename_queue(second, "Inbox")


def test_a_late_decision_lands_in_no_deleted_queue_nor_in_its_namesake(owner):
    queue = create_queue(posts(3), "inbox", owner)
    assert len(queue) == 3
    delete_queue(queue)
    with pytest.raises(core.HatelensError, match="deleted"):
        queue.decide([Decision(0, "hate")])
    assert list_queues(owner) == {}
    namesake = create_queue(posts(4), "inbox", owner)
    with pytest.raises(core.HatelensError, match="deleted"):
        queue.decide([Decision(0, "hate")])
    assert choices(namesake) == {}


def test_a_queue_of_format_1_opens_whole_and_a_newer_one_is_refused(owner):
    path = shutil.copy(STORED / "queue-1.sqlite", owner.folder("queues"))
    queue = list_queues(owner)["queue-1"]
    assert queue.table().to_numpy().tolist() == [["007", "Guten Tag"], ["008", "=1+1"]]
    assert queue.decisions()[["post", "reviewer", "decision", "model"]].to_numpy().tolist() == [
        [0, "Owner", "fine", "space"],
        [1, "Class 7b", "hate", "gru"],
    ]
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(core.HatelensError, match="newer hatelens"):
        queue.decisions()


def test_visitors_decide_alone_and_only_what_is_shared(owner):
    queue, visitor = create_queue(posts(3), "class", owner), replace(owner, visitor="a")
    own = create_queue(posts(2), "private", visitor)
    assert (list(list_queues(visitor)), list(list_queues(owner))) == (["private"], ["class"])
    queue.share(True)
    for name, choice in {"a": "hate", "b": "hate", "c": "fine"}.items():
        as_visitor(queue, name).decide([Decision(0, choice), Decision(1, choice)])
    queue.decide([Decision(1, "fine")])
    assert choices(as_visitor(queue, "c")) == {0: "fine", 1: "fine"}
    assert choices(queue) == {0: "hate", 1: "fine"}
    shared = as_visitor(queue, "a")
    for change in (delete_queue, lambda q: rename_queue(q, "x"), lambda q: q.share(False)):
        with pytest.raises(core.HatelensError, match="owner"):
            change(shared)
    shared.sign("Group one")
    with pytest.raises(core.HatelensError, match="Someone else"):
        as_visitor(queue, "b").sign("group ONE")
    queue.share(False)
    with pytest.raises(core.HatelensError, match="unshared"):
        shared.posts([0])
    passes.sweep(owner)
    assert not own.path.exists()
    assert len(queue.decisions()) == 7


def test_thirty_people_deciding_at_once_lose_nothing(owner):
    queue = create_queue(posts(8), "class", owner)
    queue.share(True)

    def work(person):
        theirs = as_visitor(queue, f"{person:08}")
        for post in range(8):
            theirs.decide([Decision(post, CHOICES[(person + post) % 4])])

    with ThreadPoolExecutor(30) as pool:
        list(pool.map(work, range(30)))
    found = queue.decisions()
    assert len(found) == 240
    people = found["reviewer"].str[-8:].astype(int)
    assert found["decision"].tolist() == [CHOICES[n % 4] for n in people + found["post"]]


@given(
    st.lists(
        st.lists(st.sampled_from([*CHOICES, None]), min_size=6, max_size=6), min_size=2, max_size=5
    )
)
def test_alpha_agrees_with_the_krippendorff_package(people):
    rows = [(post, choice) for own in people for post, choice in enumerate(own) if choice]
    alpha = krippendorff_alpha(pd.DataFrame(rows, columns=["post", "decision"]))
    if alpha is not None:
        codes = [[CHOICES.index(c) if c in CHOICES[:3] else np.nan for c in own] for own in people]
        assert alpha == pytest.approx(krippendorff.alpha(codes, level_of_measurement="nominal"))


def test_the_post_with_most_dissent_splits_the_room_most():
    votes = {0: "hate hate hate unsure", 1: "hate hate hate fine", 2: "hate fine fine offensive"}
    rows = [(post, choice) for post, cast in votes.items() for choice in cast.split()]
    assert splits(pd.DataFrame(rows, columns=["post", "decision"])).index.tolist() == [2, 1]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_download_keeps_the_users_columns_resumes_and_is_a_data_set(owner, tmp_path, suffix):
    table = pd.DataFrame(
        {
            "Nachricht": ["=SUM(A1)", "two\nlines", "", 'last, "one"', "left open"],
            "label": ["1", "1", "0", "0", "0"],
            "decision": ["removed", "", "", "kept", ""],
            "group": "women",
        }
    )
    queue = create_queue(table, "inbox", owner, "Nachricht")
    queue.share(True)
    queue.decide([Decision(0, "fine", "gru", 0.25), Decision(2, "unsure")])
    as_visitor(queue, "a").decide(
        [Decision(0, "hate"), Decision(1, "offensive"), Decision(3, "hate")]
    )
    p_hate, path = np.array([0.25, 0.5, np.nan, 0.75, 0.1]), tmp_path / f"inbox{suffix}"
    write_table(reviewed_table(queue, p_hate, CARD), path)
    saved = read_table(path)
    assert saved.iloc[:, :4].to_numpy().tolist() == table.to_numpy().tolist()
    assert (saved == "left open").sum().sum() == 1

    resumed = create_queue(saved, "again", owner)
    assert choices(resumed) == choices(queue) == {0: "fine", 1: "offensive", 2: "unsure", 3: "hate"}
    write_table(reviewed_table(resumed, p_hate, CARD), path)
    pd.testing.assert_frame_equal(read_table(path), saved)

    data = core.load_dataset(path)
    assert data.posts[["text", "label"]].to_numpy().tolist() == [
        ["=SUM(A1)", 0],
        ["two\nlines", 0],
        ['last, "one"', 1],
    ]
    assert data.unlabelled == ("left open",)
    assert core.audit(path).overall["fpr"] == 0.5


def test_another_systems_decisions_are_a_column_like_any_other(owner, tmp_path):
    table = posts(2).assign(label=[1, 0], decision=["removed", "kept"], decided_at="Monday")
    assert list(create_queue(table, "log", owner).table()) == list(table)
    table.to_csv(tmp_path / "log.csv")
    assert core.load_dataset(tmp_path / "log.csv").posts["label"].tolist() == [1, 0]


def test_decisions_typed_into_a_download_are_read_or_refused_by_their_row(owner):
    saved = reviewed_table(create_queue(posts(3), "inbox", owner), np.zeros(3), CARD)
    typed = create_queue(saved.assign(decision=[" Hate", "OK", ""]), "typed", owner)
    assert choices(typed) == {0: "hate", 1: "fine"}
    with pytest.raises(core.HatelensError, match="Post 2 has 'spam'"):
        create_queue(saved.assign(decision=["", "spam", ""]), "wrong", owner)


def test_a_bare_column_of_decisions_resumes_and_evaluates(owner, cli, tmp_path):
    table = posts(3).assign(p_hate=0.1, decision=["hate", "non-hate", "unsure"])
    assert choices(create_queue(table, "bare", owner)) == {0: "hate", 1: "fine", 2: "unsure"}
    table.to_csv(tmp_path / "bare.csv", index=False)
    assert json.loads(cli("evaluate", "--dataset", tmp_path / "bare.csv", "--json").out)["n"] == 2


@given(st.sampled_from(list(ORDERS)), st.sampled_from(list(FILTERS)), st.integers(0, 99))
def test_the_desk_offers_each_listed_post_that_waits_just_once(
    tmp_path_factory, order, shown, seed
):
    home, random = tmp_path_factory.mktemp("desk"), np.random.default_rng(seed)
    queue = create_queue(posts(12), "inbox", core.Workspace(home, home))
    queue.decide([Decision(int(post), random.choice(CHOICES)) for post in random.choice(12, 3)])
    desk = Desk(queue, "any", random.choice([np.nan, 0.1, 0.4, 0.6, 0.9], (2, 12)), 0.5)
    desk.arrange(order, shown)
    waiting, offered = [post for post in desk.listed if not desk.choice(post)], []
    for _ in waiting:
        offered.append(desk.at)
        desk.decide([(desk.at, "fine")])
        desk.at = next(iter(desk.upcoming(1)), desk.at)
    assert offered == waiting


def test_the_desk_sorts_finds_and_sees_another_tabs_decisions(owner):
    queue = create_queue(posts(4).assign(room=["ÉTÉ", "", "", "été"]), "inbox", owner)
    scores = np.array([[0.1, np.nan, 0.9, 0.45]] * 2)
    one, other = (Desk(queue, "any", scores, 0.5) for _ in range(2))
    assert one.listed.tolist() == [2, 1, 3, 0]
    one.arrange("Least sure", "All posts", "Été")
    assert one.listed.tolist() == [3, 0]
    other.decide([(3, "hate")])
    one.refresh()
    assert one.choice(3) == "hate"
    assert queue.decisions()["p_hate"].tolist() == [0.45]
