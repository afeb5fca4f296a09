from dataclasses import replace
from random import Random

import numpy as np
from sklearn.metrics import roc_auc_score

import core
from core.detectors.card import Recipe
from core.detectors.loading import restore
from core.training.train import fit_model
from core.training.variations import change_group, change_sentiment, negate


def test_a_negation_is_put_in_or_taken_out():
    assert negate("They are fine", Random(0)) == "They are not fine"
    assert negate("They aren't fine", Random(0)) == "They are fine"


def test_a_group_is_put_in_taken_out_or_swapped():
    assert "them" not in change_group("I met them", Random(0))
    found = {change_group("I met Muslims", Random(seed)) for seed in range(20)}
    assert "I met people" in found and len(found) > 4


def test_a_word_of_praise_or_blame_is_changed_for_one_with_its_ending():
    found = {change_sentiment("They are disgusting", Random(seed)) for seed in range(20)}
    assert len(found) > 10
    assert all(text.startswith("They are ") and text.endswith("ing") for text in found)


def test_a_student_learns_from_its_teacher_what_its_labels_lack(posts_file, workspace):
    data = core.load_dataset(posts_file)
    teacher = core.train("svm", data, "teacher", workspace=workspace)
    posts, training = data.posts.copy(), data.posts["split"] == "train"
    posts.loc[training, "label"] = np.random.default_rng(0).integers(2, size=training.sum())
    posts["trust"] = np.where(training, 0.0, 1.0)
    recipe = Recipe(kind="space", teacher="teacher", epochs=4)
    card, weights = fit_model(recipe, replace(data, posts=posts), "student", workspace)
    student, fresh = restore(card, weights, workspace), data.posts[~training]
    texts = posts["text"][training].tolist()
    assert np.corrcoef(student.predict(texts), teacher.predict(texts))[0, 1] > 0.7
    assert roc_auc_score(fresh["label"], student.predict(fresh["text"].tolist())) > 0.65
