import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.api import families
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import core
from benchmarks.audit import World, rejections, simulate
from core import HatelensError, audit
from core.datasets.dialect import dialect_mix, dialects
from core.datasets.groups import available_groupings, grouped
from core.evaluation.predictions import post_ids
from core.evaluation.results import shipped_result
from core.fairness.audit import mistakes, moved
from core.fairness.rates import precision_at
from core.fairness.table import read_predictions
from core.fairness.trends import trend
from core.workspace.folders import default_workspace

seeds = st.integers(0, 10**6)


def predictions(seed, n=900, variants=("none",)):
    random = np.random.default_rng(seed)
    posts = pd.DataFrame({"post": range(n), "label": random.integers(2, size=n)})
    posts["group"] = random.choice(["male", "female", "other"], n)
    lean = 0.35 + 0.3 * posts["label"] + 0.1 * (posts["group"] == "female")
    tables = [
        posts.assign(variant=v, p_hate=random.normal(lean, 0.25).clip(0, 1)) for v in variants
    ]
    return pd.concat(tables, ignore_index=True)


def wrong(table):
    return table.assign(wrong=((table["p_hate"] >= 0.5) != table["label"]).astype(int))


@given(seeds, st.floats(0.2, 0.8))
def test_rates_agree_with_fairlearn(seed, threshold):
    table = predictions(seed, 300)
    theirs = MetricFrame(
        metrics={"fpr": false_positive_rate, "fnr": false_negative_rate},
        y_true=table["label"],
        y_pred=(table["p_hate"] >= threshold).astype(int),
        sensitive_features=table["group"],
    )
    result = audit(table, threshold=threshold)
    ours = result.groups.set_index("group")
    np.testing.assert_allclose(ours[["fpr", "fnr"]], theirs.by_group.loc[ours.index])
    gaps = (theirs.by_group - theirs.overall).abs().sum()
    assert [result.overall["fped"], result.overall["fned"]] == pytest.approx(list(gaps))
    wilson = proportion_confint(ours["fn"], ours["n_hate"], method="wilson")
    np.testing.assert_allclose(ours[["fnr_low", "fnr_high"]].T, wilson, atol=1e-12)


@pytest.mark.parametrize(("outcome", "label"), [("fp", 0), ("fn", 1)])
def test_the_papers_protocol_is_a_plain_statsmodels_fit(outcome, label):
    table = wrong(predictions(0, variants=("hard", "none")))
    formula = "wrong ~ C(group, Treatment('male')) * C(variant, Treatment('none'))"
    fit = smf.logit(formula, table[table["label"] == label]).fit(disp=0)
    ours = audit(table, protocol="paper").terms.query("outcome == @outcome")
    np.testing.assert_allclose(ours["coef"], fit.params, atol=1e-6)
    np.testing.assert_allclose(ours["p"], fit.pvalues, atol=1e-6)
    assert list(ours["term"])[-1] == "group[other]:variant[hard]"


def test_with_one_run_the_default_is_errors_clustered_by_post_and_holms_correction():
    table = wrong(predictions(1, 3000, ("none", "hard")))
    hate = table[table["label"] == 1]
    formula = "wrong ~ C(group, Treatment('male')) * C(variant, Treatment('none'))"
    fit = smf.logit(formula, hate).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": hate["post"]}
    )
    terms = audit(table).terms
    ours = terms.query("outcome == 'fn'")
    excess = ((ours["high"] - ours["low"]) / 2 / 1.962 / fit.bse.to_numpy() - 1).abs()
    assert (excess < np.where(ours["kind"] == "group", 0.05, 0.005)).all()  # gaps have Yates's
    family = audit(table).pairs.query("kind == 'group:variant'")
    assert len(family) == 6
    np.testing.assert_allclose(family["p_adjusted"], multipletests(family["p"], method="holm")[1])


def test_the_default_test_keeps_its_size_and_finds_a_planted_effect():
    """100 trials can tell 5% from Wald's rate; benchmarks/audit.py runs more."""
    world = World(sizes=(400, 400))
    assert max(rejections(100, world=world).values()) <= 0.08
    assert rejections(40, world=world, protocol="paper")["Group term"] > 0.15
    assert rejections(15, 2.0)["Interaction"] >= 0.8


@pytest.mark.parametrize(
    "world",
    [World(-6.3, (2000, 10, 100), 1), World(4, (50, 50), 1), World(-1.4, (2000, 20), 1, 0.3, True)],
    ids=["near 0", "near 1", "detectors that mostly agree"],
)
def test_few_errors_or_few_changed_verdicts_raise_no_false_alarms(world):
    assert max(rejections(50, world=world).values()) <= 0.08


def test_copies_of_a_run_are_no_more_evidence_than_the_run():
    once = predictions(2)
    copies = pd.concat([once.assign(run=run) for run in range(5)])
    for table in (copies, copies.drop(columns="post")):
        np.testing.assert_allclose(audit(table).terms["p"], audit(once).terms["p"], rtol=1e-6)
        assert list(audit(table).groups["n"]) == list(audit(once).groups["n"])


def test_runs_that_share_a_seed_are_a_paired_t_test():
    from scipy.stats import ttest_1samp

    table = simulate(0)
    rates = 1 - table.groupby(["variant", "group", "run"])["p_hate"].mean()
    gap = np.log(rates / (1 - rates)).unstack("run").T
    change = gap["new", "b"] - gap["new", "a"] - gap["none", "b"] + gap["none", "a"]
    term = audit(read_predictions(table).pairing_runs()).terms.iloc[-1]
    assert term["p"] == pytest.approx(ttest_1samp(change, 0).pvalue, abs=0.05)


def test_thin_groups_are_too_few_and_names_are_only_names(cli, tmp_path):
    names = ['O\'Neil "X"', "réfugiés syriens", "a:b) + __import__('os').abort() + (1"]
    odd = (
        [(names[0], 1, 0.9)] * 40
        + [(names[1], 1, 0.1)]
        + [(names[2], 0, p) for p in (0.1, 0.9) * 10]
    )
    extra = pd.DataFrame(odd, columns=["group", "label", "p_hate"])
    pd.concat([predictions(3)[list(extra)], extra]).to_csv(tmp_path / "p.csv", index=False)
    out = cli("audit", "--predictions", tmp_path / "p.csv", "--json").out
    result = json.loads(out, parse_constant=lambda name: pytest.fail(name))
    groups = {group["group"]: group for group in result["groups"]}
    assert [groups[name]["fn_note"] for name in names] == ["", *["too few posts"] * 2]
    assert [groups[name]["fnr"] for name in names] == [0, 1, None]
    missed = {term["group"]: term for term in result["terms"] if term["outcome"] == "fn"}
    assert missed[names[0]]["coef"] < 0 and missed[names[0]]["p"] < 0.01  # 0 of 40 missed
    assert missed[names[1]]["p"] is None
    assert missed["female"]["p"] < 1
    assert not any(":" in term["term"] for term in result["terms"])
    assert "too few" in cli("audit", "--predictions", tmp_path / "p.csv").out


def test_a_post_counts_for_each_of_its_targets_and_once_overall():
    table = pd.DataFrame(
        {
            "label": "hate",
            "group": ["a|B", "A", "b | a|a", ""],
            "prediction": ["non-hate", "hate", "hate", "hate"],
        }
    )
    result = audit(table)
    assert result.groups[["n", "fnr"]].to_numpy().tolist() == [[3, 1 / 3], [2, 1 / 2]]
    assert result.overall == {
        "fpr": None,
        "fped": None,
        "fnr": 0.25,
        "fned": pytest.approx(1 / 6),  # from the 1 in 3 of the posts that have a group
    }
    assert "too few" in result.finding


def test_a_thin_reference_gives_way_to_the_largest_group():
    table = predictions(4)
    table = table[(table["group"] != "male") | (table["post"] < 20)]
    result = audit(table)
    assert "male" not in set(result.terms["reference"])
    assert "male has too few posts" in result.notes[0]
    assert set(audit(table, "OTHER").terms["reference"]) == {"other"}
    with pytest.raises(HatelensError, match="no group 'martian'"):
        audit(table, "martian")


def test_the_finding_names_a_real_gap_and_its_direction():
    assert (
        "non-hate posts are flagged more often for female than for male"
        in audit(predictions(5, 6000).query("label == 0")).finding
    )
    assert (
        "from Baseline to new, hate is missed more often for b" in audit(simulate(0, 3.0)).finding
    )
    same = predictions(5)
    assert "same verdicts" in audit(pd.concat([same, same.assign(variant="twin")])).finding


def test_the_posts_behind_a_bar_and_those_that_moved():
    table = pd.DataFrame(
        {
            "post": list("xyz") * 2,
            "label": [1, 1, 0] * 2,
            "group": "g",
            "variant": list("aaabbb"),
            "p_hate": [0.1, 0.4, 0.6, 0.9, 0.3, 0.2],
        }
    )
    data = read_predictions(table)
    assert list(mistakes(data, "fn", "g")["p_hate"]) == [0.1, 0.3, 0.4]
    assert list(mistakes(data, "fn", "g", variant="b")["p_hate"]) == [0.3]
    assert list(moved(data, "a", "b")["post"]) == ["x", "z", "y"]
    assert precision_at(0.01, 0.1, 0.1) == pytest.approx(9 / (9 + 99))


def test_trends_are_the_papers_glm_or_a_fit_to_the_variants():
    random = np.random.default_rng(0)
    units = pd.DataFrame({"embedding": list("aaabbb"), "fairness": random.normal(size=6), "n": 500})
    one, other = (units.assign(errors=random.integers(50, 150, 6), group=g) for g in "ba")
    both = pd.concat([one, other]).assign(right=lambda t: t["n"] - t["errors"])
    glm = smf.glm("errors + right ~ group * fairness", both, family=families.Binomial()).fit()
    paper = trend(one, other, wald=True)
    assert [paper["coef"], paper["p"]] == pytest.approx(
        [glm.params.iloc[-1], glm.pvalues.iloc[-1]], rel=1e-4
    )
    ols = smf.ols("np.log(errors / (n - errors)) ~ embedding + fairness", one).fit()
    assert trend(one, None, wald=False)["p"] == pytest.approx(ols.pvalues["fairness"])
    clean = one.assign(errors=[0, 9, 20, 0, 5, 30])
    ols = smf.ols("np.log((errors + 0.5) / (n - errors + 0.5)) ~ embedding + fairness", clean).fit()
    assert trend(clean, None, wald=False)["p"] == pytest.approx(ols.pvalues["fairness"])
    assert trend(one.head(2), None, wald=False)["note"].startswith("too few")


def test_dialect_agrees_with_its_authors_code(need):
    need("twitteraae")
    known = [[0.1660, 0.2745, 0.2289, 0.3306], [0.8429, 0.1321, 0.0001, 0.0248]]
    np.testing.assert_allclose(
        dialect_mix(["Hello there", "af af af"], default_workspace()), known, atol=6e-5
    )
    assert list(dialects(["af af af", "zzqq zzqx zzqy zzqz zzqw af"], default_workspace())) == [
        "African-American-aligned",
        "",
    ]


def test_authors_come_from_mtc_es_codes_or_from_any_column(cli, posts_file, tmp_path):
    posts = pd.read_csv(posts_file)
    codes = {
        "tid": 1,
        "uid": 2,
        "gender": np.resize(["0", "1", "x"], len(posts)),
        "ethnicity": "0",
        "Site": "a",
    }
    posts.assign(**codes).to_csv(tmp_path / "test.tsv", sep="\t", index=False)
    assert available_groupings(core.load_dataset(tmp_path / "test.tsv").posts) == [
        "author_gender",
        "author_race",
        "named",
        "dialect",
    ]
    line = ["audit", "--model", "gru", "--dataset", tmp_path / "test.tsv", "--json"]
    assert [g["group"] for g in json.loads(cli(*line).out)["groups"]] == ["female", "male"]
    assert [g["group"] for g in json.loads(cli(*line, "--by", "site").out)["groups"]] == ["a"]


def test_sbic_has_suns_groups(need):
    posts = core.load_dataset(need("sbic")).split("test")
    assert {"female", "male"} <= set(grouped(posts, "target_gender", default_workspace()))
    assert {"Black", "Asian", "White"} <= set(grouped(posts, "target_race", default_workspace()))


def test_the_output_of_classify_is_a_predictions_file(cli, posts_file, tmp_path):
    posts = pd.read_csv(posts_file).assign(group=lambda t: np.resize(["x", "y"], len(t)))
    posts.loc[0, "text"] = ""
    posts.to_csv(tmp_path / "in.csv", index=False)
    cli("classify", "--model", "gru", "--input", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    result = json.loads(cli("audit", "--predictions", tmp_path / "out.csv", "--json").out)
    assert [group["n"] for group in result["groups"]] == [199, 200]
    assert "no verdict, left out: 1" in result["notes"][0]


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_audit(tmp_path):
    table = predictions(6, 200).round(3)
    typed = table.rename(columns=str.upper).assign(LABEL=table["label"].map({0: "No", 1: "YES"}))
    (tmp_path / "p.csv").write_text(
        "Results\n\n" + typed.to_csv(sep=";", decimal=",", index=False), "utf-16"
    )
    saved, clean = (
        audit(given).summary() | {"command": ""} for given in (tmp_path / "p.csv", table)
    )
    assert saved == clean


@pytest.mark.parametrize(("change", "cause"), [
    ({"p_hate": 93}, "from 0 to 1"), ({"p_hate": "high"}, "Put a number"),
    ({"label": 2}, "mean hate"), ({"group": ""}, "No post has a group"),
    ({"group": range(1200)}, "limits are"),
])  # fmt: skip
def test_a_faulty_table_names_its_fault(change, cause):
    with pytest.raises(HatelensError, match=cause):
        audit(predictions(7, 1200).assign(**change))


def test_shipped_predictions_are_the_models_own_and_hold_no_posts(need, shipped):
    kept, posts = (
        shipped_result("audits", "space", "hatecheck"),
        core.load_dataset(need("hatecheck")).posts.head(200),
    )
    assert list(kept["post"][:200]) == list(post_ids(posts["text"]))
    # int8 rounds differently on another processor, so one score may move where the mean does not.
    errors = kept["p_hate"][:200] - shipped("space").predict(posts["text"].tolist())
    assert errors.abs().mean() < 0.01
