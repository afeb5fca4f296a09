import numpy as np
import pytest

from core import debias, load_embedding
from core.bias.change import bias_change, decimals
from core.bias.metrics import HEADLINE
from core.bias.wordlists import load_word_list

GENDER = load_word_list("gender")


def test_a_changes_interval_is_about_that_of_a_plain_paired_bootstrap():
    builtin, random = load_embedding("builtin"), np.random.default_rng(0)
    fair, gains = debias(builtin, method="soft"), []
    names = [word for pair in GENDER.defining_sets for word in pair]
    changes = [  # (pairs, roles): how much further each role lies from each pair
        (old - new).reshape(len(GENDER.defining_sets), 2, -1).mean(axis=1)
        for roles in GENDER.roles.values()
        for old, new in [[e.lookup(names)[1] @ e.lookup(roles)[1].T for e in (builtin, fair)]]
    ]
    for _ in range(2000):
        pairs = random.integers(7, size=7)
        gains.append(np.mean([random.choice(c[pairs].mean(0), c.shape[1]).mean() for c in changes]))
    low, high = np.quantile(gains, [0.025, 0.975])
    ours = bias_change(builtin, fair, GENDER, metrics=["mac"]).loc["mac"]
    assert [ours["low"], ours["high"]] == pytest.approx([low, high], abs=(high - low) / 6)


def test_a_verdict_needs_an_interval_clear_of_zero_and_shows_in_the_figures():
    builtin, seen = load_embedding("builtin"), {}
    for method, strength in [("none", 0), ("hard", 0), ("soft", 0.2), ("soft", 0.002)]:
        fair = debias(builtin, method=method, strength=strength)
        for name, row in bias_change(builtin, fair, GENDER, metrics=HEADLINE).iterrows():
            seen[method, strength, name] = row["verdict"]
            if row["verdict"] in ("fairer", "less fair"):
                assert row["low"] * row["high"] > 0
                assert round(row["before"], decimals(row)) != round(row["after"], decimals(row))
    assert seen["none", 0, "mac"] == "no change"
    assert seen["hard", 0, "ba_contrast"] == "fairer"
    assert seen["soft", 0.2, "ba"] == "less fair"


def test_a_change_inside_the_noise_is_neither_fairer_nor_less_fair():
    builtin = load_embedding("builtin")
    change = bias_change(builtin, debias(builtin, "race"), load_word_list("race"), metrics=HEADLINE)
    assert change.at["mac", "gain"] < -0.005 < 0.005 < change.at["ba_contrast", "gain"]
    assert set(change.loc[["mac", "ba_contrast"], "verdict"]) == {"no clear change"}
