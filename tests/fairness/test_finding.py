import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from core import audit
from core.evaluation.results import shipped_result
from core.plots.audit import error_rates, forest


def counted(label=0, variant="", **groups):
    """Each group as (errors, posts)."""
    return pd.concat(
        pd.DataFrame({"group": group, "p_hate": 1.0 * ((np.arange(n) < wrong) != label)})
        for group, (wrong, n) in groups.items()
    ).assign(label=label, variant=variant)


def test_no_errors_against_all_errors_is_a_clear_gap(cli, tmp_path):
    table = counted(a=(0, 50), b=(50, 50), c=(25, 50), d=(25, 50))
    table.to_csv(tmp_path / "p.csv", index=False)
    line = ["audit", "--predictions", tmp_path / "p.csv", "--reference", "a"]
    result = json.loads(cli(*line, "--json").out)
    assert "flagged more often for b than for a (100% against 0%)" in result["finding"]
    term = next(term for term in result["terms"] if term["group"] == "b")
    assert term["coef"] == pytest.approx(2 * np.log(50.5 / 0.5))  # Firth's estimate
    assert 0 < term["low"] < term["coef"] < term["high"]
    assert term["p_adjusted"] < 1e-10
    assert "clearly differ" in cli(*line).out
    assert "which Wald cannot test: 5" in audit(table, protocol="paper").finding


@pytest.mark.parametrize(("a", "b"), [
    ((0, 50), (10, 50)), ((0, 50), (6, 50)), ((50, 50), (41, 50)), ((20, 100), (35, 100)),
    ((0, 10), (0, 10_000)), ((0, 10), (5, 1000)), ((2, 40), (11, 40)),
])  # fmt: skip
def test_a_gaps_p_is_close_to_fishers_exact_test(a, b):
    exact = fisher_exact([[a[0], a[1] - a[0]], [b[0], b[1] - b[0]]]).pvalue
    assert audit(counted(a=a, b=b)).pairs["p"].item() == pytest.approx(exact, rel=0.3)


def test_a_gap_that_opens_from_no_errors_is_a_clear_change():
    missed = {"a": (10, 50), "b": (10, 50)}
    result = audit(pd.concat([
        counted(0, "new", a=(0, 50), b=(45, 50)), counted(1, "new", **missed),
        counted(0, "none", a=(0, 50), b=(0, 50)), counted(1, "none", **missed),
    ]))  # fmt: skip
    assert result.finding.startswith("The verdicts differ on 45 of 200 posts.")
    assert (
        "from Baseline to new, non-hate posts are flagged more often for b (0% to 90%)"
        in result.finding
    )
    assert list(result.variants["variant"]) == ["none", "new"]
    term = result.terms.set_index(["outcome", "term"]).loc["fp", "group[b]:variant[new]"]
    assert term["coef"] == pytest.approx(np.log(45.5 / 5.5) - np.log(0.5 / 50.5))


def test_a_rise_in_every_group_is_no_change_in_a_gap_whatever_their_sizes():
    before = counted(0, "none", a=(0, 50), b=(0, 5000))
    result = audit(pd.concat([before, counted(0, "new", a=(5, 50), b=(500, 5000))]))
    assert result.terms["coef"].iloc[-1] == pytest.approx(0)
    assert "differ on 505 of 5,050 posts. This data shows no clear change" in result.finding


def test_a_gap_between_two_groups_is_found_though_neither_is_the_reference():
    table = counted(male=(30, 100), b=(17, 100), c=(43, 100), d=(9, 9))
    assert audit(table).finding.endswith("1 of 3. Groups with too few posts for some tests: 1.")
    assert "more often for c than for b (43% against 17%)" in audit(table).finding


def test_hatechecks_finding_and_solid_marks_do_not_depend_on_the_reference():
    table = shipped_result("audits", "space", "hatecheck")
    usual = audit(table)
    clear = usual.pairs.query("p_adjusted < 0.05")
    for group in usual.groups["group"]:
        result = audit(table, group)
        assert result.finding == usual.finding
        solid = result.terms.query("kind == 'group' and p_adjusted < 0.05")
        assert len(solid) == (clear[["group", "other"]] == group).sum(axis=None)


@st.composite
def tables(draw):
    sizes = draw(st.lists(st.sampled_from([3, 10, 40, 300]), min_size=2, max_size=4))
    variants, runs = draw(st.integers(1, 3)), draw(st.integers(1, 2))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    group = np.repeat(range(len(sizes)), 2 * np.array(sizes))
    label, luck = np.arange(len(group)) % 2, random.random((runs, len(group)))
    posts = pd.DataFrame(
        {"post": range(len(group)), "label": label, "group": [f"g{g}" for g in group]}
    )
    rates = random.choice([0, 0.02, 0.3, 0.35, 0.9, 1], (variants, 2, len(sizes)))
    if draw(st.booleans()):
        rates[:, 1] = rates[0, 1]
        rates[:, 0] = rates[0, 0] if draw(st.booleans()) else rates[:, 0]
    return pd.concat(
        posts.assign(
            variant=f"v{v}", run=run, p_hate=1.0 * ((luck[run] < rates[v, label, group]) != label)
        )
        for v in range(variants)
        for run in range(runs)
    )


@settings(max_examples=40)
@given(tables(), st.sampled_from(["default", "default", "paper"]))
def test_the_sentence_agrees_with_its_own_table(table, protocol):
    result = audit(table, protocol=protocol)
    said, tested = result.finding, result.pairs.dropna(subset="p")
    assert audit(table, "g1", protocol=protocol).finding == said
    json.dumps(result.summary(), allow_nan=False)
    verdicts = table.pivot_table("p_hate", "post", "variant")
    differing, several = (verdicts.nunique(axis=1) > 1).sum(), verdicts.shape[1] > 1
    assert ("the same verdicts" in said) == (several and not differing)
    assert (f"differ on {differing:,} of {len(verdicts):,} posts" in said) == bool(differing)

    for figures in (tested, result.terms.dropna(subset="p")):
        assert figures["coef"].between(figures["low"], figures["high"]).all()
        assert (((figures["low"] > 0) | (figures["high"] < 0)) == (figures["p"] < 0.05)).all()
    asked = "kind == 'group:variant'" if differing else "kind == 'group' and variant == 'v0'"
    clear = tested.query(f"{asked} and p_adjusted < 0.05")
    assert ("The data shows that" in said) == (len(clear) > 0)
    assert ("no clear" in said) == (clear.empty and len(tested.query(asked)) > 0)
    if clear.empty:
        assert differing or result.terms.query("kind == 'group' and p_adjusted < 0.05").empty
        return
    assert f"{len(clear)} of {len(tested.query(asked))}." in said
    rates = (
        100
        * result.variant_groups.set_index(["variant", "group"])[
            "fnr" if "missed" in said else "fpr"
        ]
    )
    first, second = re.findall(r"\bg\d", said)
    assert {first, second} in [set(pair) for pair in clear[["group", "other"]].to_numpy()]
    quoted = [float(figure) for figure in re.findall(r"([\d.]+)%", said)]
    if differing:
        new = re.search(r"from v0 to (v\d)", said)[1]
        own = [rates[variant, group] for group in (first, second) for variant in ("v0", new)]
        assert own[1] > own[0] if "more often" in said else own[1] < own[0]
    else:
        own = [rates["v0", first], rates["v0", second]]
        assert own[0] > own[1]
    assert quoted[: len(own)] == pytest.approx(own, abs=0.051)


def test_charts_hold_every_group_with_the_worst_first_though_their_names_are_masked():
    result = audit(counted(**{f"g{g}": (5, 50) for g in range(40)}, worst=(19, 20)))
    bars = error_rates(result, "fp", lambda name: "•••").data[0]
    assert (len(bars.x), bars.x[0]) == (41, 0.95)
    assert result.groups["group"][bars.customdata[0]] == "worst"
    marks = forest(result.terms.query("kind == 'group'"))
    assert (len(marks.data[0].x), marks.layout.yaxis.ticktext[0]) == (40, "worst")


def test_each_detector_has_its_own_dashed_line():
    table = pd.concat([counted(0, "x", a=(10, 100)), counted(0, "y", a=(50, 100))])
    figure = error_rates(audit(table), "fp")
    lines = [(line.x0, line.line.color) for line in figure.layout.shapes]
    assert lines == [(0.1, figure.data[0].marker.color), (0.5, figure.data[1].marker.color)]
