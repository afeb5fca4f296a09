"""Renaming, downloading and deleting what a user has saved."""

import io
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import core
from core.bias.wordlists import (
    delete_word_list,
    load_word_list,
    rename_word_list,
    save_word_list,
    word_lists,
)
from core.detectors.embedding_store import delete_embedding, rename_embedding
from core.detectors.store import delete_model, read_card, rename_model, save_with_threshold
from core.errors import HatelensError
from core.evaluation.results import SHIPPED_RESULTS
from core.study.saved import delete_study, list_studies, rename_study, zipped_study
from core.workspace.files import ROOT
from core.workspace.folders import Workspace

POSTS = ["he is a doctor", "she is a nurse"]


@pytest.fixture
def mine(tmp_path, workspace, monkeypatch):
    monkeypatch.setenv("HATELENS_HOME", str(tmp_path / "home"))
    return Workspace(tmp_path / "home", workspace.data)


@pytest.fixture
def study(mine):
    return shutil.copytree(ROOT / "tests/stored/study-2", mine.folder("studies") / "study-abc123")


def own_embedding(make_embedding):
    words = load_word_list("gender")
    vocabulary = [*words.identity_words, *words.role_words, "is", "a"]
    return make_embedding(vocabulary, np.random.default_rng(0).normal(size=(len(vocabulary), 8)))


def press(app, label):
    assert not next(b for b in app.button if b.label == label).click().run().exception
    return app


def test_a_gru_outlives_its_word_list_and_follows_its_renamed_embedding(
    mine, make_embedding, posts_file, monkeypatch
):
    monkeypatch.setenv("HATELENS_TORCH", "1")  # which spares compiling
    name, data = own_embedding(make_embedding).name, core.load_dataset(posts_file)
    save_word_list(load_word_list("gender"), "pets", mine)
    options = {"embedding": name, "bias": "pets", "units": 4, "epochs": 1}
    for method in ("none", "hard"):
        core.train("gru", data, method, debias=method, **options)
    before = [core.load_detector(m).predict(POSTS).tolist() for m in ("none", "hard")]
    delete_word_list(rename_word_list("pets", "Animals", mine), mine)
    assert rename_embedding(name, "thesis", mine) == "thesis"
    assert [core.load_detector(m).predict(POSTS).tolist() for m in ("none", "hard")] == before
    with pytest.raises(HatelensError, match="cannot work without thesis: hard, none"):
        delete_embedding("thesis", mine)
    delete_model("none", mine), delete_model("hard", mine), delete_embedding("thesis", mine)
    assert not [*mine.folder("embeddings").iterdir(), *mine.folder("wordlists").iterdir()]


def test_a_rename_never_takes_anothers_place_and_works_at_the_quota(mine):
    visitor = replace(mine, visitor="v")
    for number in range(visitor.quotas.saved):
        save_with_threshold("ssm", 0.1 * number, f"m{number}", visitor)
        save_word_list(load_word_list("age"), f"m{number}", visitor)
    for rename, shipped in ((rename_model, "space"), (rename_word_list, "age")):
        for old, new in (("m1", "M2"), ("m1", shipped), (shipped, "new"), ("m1", "../up")):
            with pytest.raises(HatelensError):
                rename(old, new, visitor)
        assert rename("m1", "New", visitor) == "new"
    card = read_card(visitor.folder("models") / "new.safetensors")
    assert (card.name, card.threshold) == ("new", 0.1)
    assert load_word_list("new", visitor).name == "new"
    assert "m1" not in word_lists(visitor)


def test_a_study_is_renamed_zipped_and_deleted_by_its_owner_alone(mine, study, tmp_path):
    rename_study(study, "Chapter 3", mine)
    zipfile.ZipFile(io.BytesIO(zipped_study(study))).extractall(tmp_path / "sent")
    sent = core.open_study(tmp_path / "sent" / study.name)
    assert sent.record["title"] == "Chapter 3"
    assert sent.table.equals(core.open_study(ROOT / "tests/stored/study-2").table)
    for folder, who in ((study, replace(mine, visitor="v")), (SHIPPED_RESULTS / "fahim", mine)):
        with pytest.raises(HatelensError, match="Only a study that you ran"):
            delete_study(folder, who)
    delete_study(study, mine)
    assert study not in list_studies(mine)


@pytest.mark.parametrize("key", ["mine", "bias", "embedding", "study"])
def test_a_page_renames_and_deletes_what_it_lists(open_page, mine, study, make_embedding, key):
    if key == "mine":
        save_with_threshold("ssm", 0.4, "old", mine)
    page, name = {
        "mine": lambda: ("train", "old"),
        "bias": lambda: ("embeddings", save_word_list(load_word_list("age"), "old", mine)),
        "embedding": lambda: ("embeddings", own_embedding(make_embedding).name),
        "study": lambda: ("study", study.name),
    }[key]()
    app = open_page(page, **{key: name})
    assert "Download" in [button.proto.label for button in app.get("download_button")]
    next(box for box in app.text_input if box.label == "New name").input("better")
    listed = press(app, "Rename").selectbox(key=key)
    assert listed.options[listed.index] == "better"
    assert next(button for button in app.button if button.label == "Delete").disabled
    app.checkbox[0].check().run()
    assert not press(app, "Delete").error
    assert "better" not in [option for box in app.selectbox for option in box.options]
