import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_curve

import core
from core.evaluation.thresholds import Sample

NONE = np.array([])


def world(seed, size=400):
    random = np.random.default_rng(seed)
    logits = random.normal(-1.5, 2, size)
    return expit(logits), random.random(size) < expit(0.8 * logits - 0.5)


@given(st.integers(0, 999), st.floats(0.3, 0.6), st.integers(2, 6))
def test_the_threshold_for_a_precision_catches_as_much_as_scikit_learns(seed, wanted, digits):
    p, hate = world(seed)
    p = p.round(digits)
    precision, recall, _ = precision_recall_curve(hate, p)
    point = Sample.of(p, hate, NONE).for_precision(wanted)
    assert hate[p >= point.threshold].mean() == pytest.approx(point.precision.value)
    assert point.precision.value >= wanted - 1e-9
    assert point.recall.value == pytest.approx(recall[precision >= wanted].max())


@given(st.integers(0, 999), st.floats(0.05, 1))
def test_the_threshold_for_a_recall_is_the_highest_that_gives_it(seed, wanted):
    p, hate = world(seed)
    threshold = Sample.of(p, hate, NONE).for_recall(wanted).threshold
    caught = np.sort(p[hate & (p >= threshold)])
    assert len(caught) - 1 < wanted * hate.sum() <= len(caught) + 1e-9


@given(st.integers(0, 999), st.integers(1, 400))
def test_a_workload_is_filled_and_never_passed(seed, flags):
    p, hate = world(seed)
    point = Sample.of(p[:30], hate[:30], p[30:]).for_workload(10 * flags, 4000)
    assert (p >= point.threshold).sum() == flags


def test_with_every_post_labelled_the_interval_is_wilsons():
    p, hate = world(0)
    expected = binomtest(int(hate[p >= 0.5].sum()), int((p >= 0.5).sum())).proportion_ci(
        0.95, "wilson"
    )
    assert Sample.of(p, hate, NONE).at(0.5).precision[1:] == pytest.approx(tuple(expected))


def test_a_prevalence_gives_bayes_precision():
    p, hate = world(1)
    caught, false = (p[hate] >= 0.5).mean(), (p[~hate] >= 0.5).mean()
    point = Sample.of(p, hate, NONE, prevalence=0.02).at(0.5)
    assert point.precision.value == pytest.approx(0.02 * caught / (0.02 * caught + 0.98 * false))
    assert point.flagged == pytest.approx(0.02 * caught + 0.98 * false)


def test_intervals_hold_the_queues_truth_when_high_scores_are_reviewed_far_more_often():
    covered, naive = [], []
    for seed in range(200):
        p, hate = world(seed, 3000)
        seen = np.random.default_rng([seed, 1]).random(len(p)) < np.where(p > 0.6, 0.6, 0.05)
        truth = (p[hate] >= 0.5).mean()
        if recall := Sample.of(p[seen], hate[seen], p[~seen]).at(0.5).recall:
            covered.append(recall.low <= truth <= recall.high)
            naive.append((p[seen & hate] >= 0.5).mean() - truth)
    assert len(covered) > 190
    assert np.mean(covered) > 0.9
    assert np.mean(naive) > 0.25


def test_reviewing_only_the_top_tells_the_precision_there_and_nothing_of_recall():
    p, hate = world(2, 3000)
    top = p >= 0.8
    sample = Sample.of(p[top], hate[top], p[~top])
    assert sample.at(0.85).precision
    assert (sample.at(0.5).precision, sample.at(0.85).recall) == (None, None)
    with pytest.raises(core.HatelensError, match="at random"):
        sample.for_recall(0.8)


def test_every_command_uses_a_saved_threshold(cli, grouped_file, tmp_path):
    def run(*arguments):
        result = cli(*arguments, "--json")
        assert result.status == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    small = tmp_path / "small.csv"
    pd.read_csv(grouped_file).sample(200, random_state=0).to_csv(small, index=False)
    run("train", "svm", "--dataset", grouped_file, "--name", "plain-svm")
    data = ["--dataset", small]
    [found] = run("threshold", "--model", "plain-svm", *data, "--recall", 0.3, "--save", "strict")
    assert found["threshold"] > 0.6
    commands = {
        "prediction": ["classify", "--input", small],
        "confusion": ["evaluate", *data],
        "groups": ["audit", *data],
    }
    for key, command in commands.items():
        saved, given, usual = (
            [record[key] for record in records]
            for records in (
                run(*command, "--model", "strict"),
                run(*command, "--model", "plain-svm", "--threshold", found["threshold"]),
                run(*command, "--model", "plain-svm"),
            )
        )
        assert saved == given != usual
