import shlex
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import core
from core import HatelensError
from core.evaluation.predictions import post_ids, side_by_side, texts_by_id, without_posts
from core.evaluation.results import provenance, shipped_result
from core.text.words import fingerprint


def test_posts_that_differ_only_in_spacing_have_ids_of_their_own():
    texts = pd.Series(["I hate it.", "I h a t e it.", "Ihate it", "i hate it."])
    assert list(post_ids(texts).map(texts_by_id(texts))) == list(texts)


def test_the_ids_of_a_stored_study_still_give_their_posts():
    assert f"#{fingerprint('Hello, world'):08x}" == "#f9eb20ad"  # CRC-32 of "helloworld"
    assert texts_by_id(pd.Series(["Hello, world"]))["#f9eb20ad"] == "Hello, world"


def test_each_shipped_hatecheck_verdict_has_its_own_posts_text(need):
    texts = core.load_dataset(need("hatecheck")).posts["text"]
    ids = shipped_result("audits", "gru", "hatecheck")["post"]
    assert list(ids.map(texts_by_id(texts))) == list(texts)


@pytest.mark.parametrize("dataset", ["davidson", "hatexplain"])
def test_shipped_audits_say_that_offensive_posts_count_as_non_hate(dataset):
    for model in ("space", "gru", "ssm", "semi-ssm", "gru-race-hard"):
        notes = shipped_result("audits", model, dataset).attrs["notes"]
        assert "Posts labelled offensive count as non-hate." in notes


def test_a_shipped_audit_compares_with_a_model_tested_beside_another_training_split(
    need, shipped, workspace, tmp_path
):
    source = workspace.data / need("sbic")
    if not (source / "SBIC.v2.agg.tst.csv").exists():
        pytest.skip("SBIC is not unpacked")
    folder = tmp_path / "sbic"
    folder.mkdir()
    shutil.copy(source / "SBIC.v2.agg.tst.csv", folder)
    pd.read_csv(source / "SBIC.v2.agg.dev.csv").head(50).to_csv(folder / "SBIC.v2.agg.trn.csv")
    dataset = core.load_dataset("sbic", workspace=replace(workspace, data=tmp_path))
    theirs = shipped_result("audits", "ssm", "sbic")
    mine = without_posts(core.predict(shipped("gru"), dataset, by="target"))
    together = side_by_side([theirs, mine])
    sizes = together.groupby("variant").size()
    assert sizes["ssm"] == sizes["gru"] > 0.9 * len(theirs)
    about, command = provenance(together).split("Command: ")
    assert about.startswith(
        f"Shipped with hatelens and computed on this machine, from {sizes['gru']:,}"
    )
    assert command == "hatelens audit --model ssm --model gru --dataset sbic"


def scored(model, posts, labels, notes=()):
    table = pd.DataFrame({"post": list(posts), "label": labels, "p_hate": 0.5, "variant": model})
    table.attrs = {"data": f"{len(posts)} posts of x", "dataset": "my posts.csv", "notes": notes}
    return table


def test_a_comparison_speaks_of_every_detector_and_of_the_posts_that_they_share():
    together = side_by_side(
        [scored("a", "xyz", 1, ["Both."]), scored("b", "xy", 1, ["Both.", "One."])]
    )
    assert list(together["post"]) == list("xyxy")
    assert together.attrs["data"] == "2 posts of x"
    assert together.attrs["notes"][:2] == ["Both.", "b: One."]
    assert together.attrs["notes"][2].endswith("left out: 1.")
    assert shlex.split(together.attrs["command"])[-1] == "my posts.csv"


@pytest.mark.parametrize(
    ("posts", "cause"), [("xy", "different labels"), ("vw", "share no test post")]
)
def test_detectors_with_other_labels_or_other_posts_are_not_compared(posts, cause):
    with pytest.raises(HatelensError, match=cause):
        side_by_side([scored("a", "xy", [1, 0]), scored("b", posts, [1, 1])])
