import streamlit as st

from core.evaluation.titles import ERROR_TITLES, variant_title
from core.fairness.audit import Audit, audit
from core.fairness.table import Predictions
from pages.views.audit.details import details
from pages.views.audit.rates import bars, downloads, headline
from pages.views.audit.remedies import remedies
from pages.views.audit.uploads import uploaded_posts, uploaded_predictions
from pages.widgets import audits, controls, show
from pages.widgets.audits import AuditSource
from pages.widgets.choices import (
    NOTHING,
    OTHER,
    UPLOAD,
    about_datasets,
    dataset_titles,
    describe_datasets,
    expert_settings,
    model_names,
    pick_model,
    type_hub_model,
)
from pages.widgets.downloads import ensure_model
from pages.widgets.frame import fragment, mask_if_on, page, showing_errors
from pages.widgets.glossary import GLOSSARY, defined
from pages.widgets.trade_offs import show_trade_offs
from pages.widgets.visitors import current_workspace

DATA = ["hatecheck", "hatexplain", "sbic", "vidgen", "davidson", "olid", "mtc-e"]
PREDICTIONS = "Another system's predictions…"
PREVALENCES = {
    share: f"{100 * share:g}%" for share in (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
}
PER_CENT = {"step": 0.01, "format": "percent", "width": 260}


def operating_point(data: Predictions) -> tuple[float | None, float | None]:
    """A threshold or a recall. With neither, each model flags at its own threshold."""
    slider = st.container(width="content")
    if controls.switch("Equal recall", "equal", help=GLOSSARY["Equal recall"]):
        with slider:
            return None, controls.slider("Hate caught", 0.05, 1.0, "recall", 0.8, **PER_CENT)
    if data.has_own_thresholds and controls.switch("Each model's own threshold", "own", True):
        return None, None
    with slider:
        tip = defined("Threshold")
        return controls.slider("Flag at", 0.0, 1.0, "threshold", 0.5, help=tip, **PER_CENT), None


def test_settings(source: AuditSource) -> tuple[str | None, str]:
    """The reference group and the protocol."""
    with expert_settings() as changed:
        reference = controls.select(
            "Reference group",
            source.data.groups,
            "reference",
            None,
            source.is_private,
            placeholder="Men, white people or the largest",
            help=GLOSSARY["Reference group"],
            width=300,
        )
        if reference:
            changed.append(f"Reference group: {mask_if_on(reference)}")
        if wald := controls.switch("Plain Wald tests", "wald", help=GLOSSARY["Wald test"]):
            changed.append("Plain Wald tests")
    return reference, "paper" if wald else "default"


def next_steps(source: AuditSource, result: Audit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        tip = (
            f"{defined('Remedy')} This trains small GRUs with each one, which can take some "
            "minutes. It downloads the data set if that is missing."
        )
        pressed = bool(source.positive) and st.button(
            "Try the remedies", icon=":material/healing:", help=tip
        )
        downloads(result)
    if source.positive:
        with showing_errors():
            remedies(source, pressed)


@fragment
def results(source: AuditSource) -> None:
    data, compared = source.data, source.data.variants[:2]
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        threshold, recall = operating_point(data)
        prevalence = controls.steps(
            "Share of your posts that are hate", PREVALENCES, "prevalence", 0.05, width=230
        )
        if len(data.variants) > 2:
            titles = {name: variant_title(name) for name in data.variants[1:]}
            compared[1] = controls.select(
                "Beside the baseline", titles, "beside", private=True, width=210
            )
        reference, protocol = test_settings(source)
    result = audit(data, reference, threshold, protocol, recall=recall)
    show.finding(mask_if_on(result.finding))
    *charts, figures = st.columns([5, 5, 3], gap="medium")
    with figures:
        headline(result, compared, prevalence)
    for column, outcome in zip(charts, ERROR_TITLES, strict=True):
        with column:
            bars(result, outcome)
    st.caption(
        "Short bars of equal length are best. In brackets is the number of posts. Lines are 95% "
        "intervals, and dashes are the rate over all posts. A pale bar has too few posts to judge. "
        "Click a bar to read its posts.",
        help=defined("95% interval", "Gap", "Clear", "FPED", "FNED"),
    )
    with st.container():
        details(source, result, compared)
    with st.container():
        if len(result.trade_offs):
            st.subheader("Who gains at equal recall?", anchor=False)
            show_trade_offs(result.trade_offs, "trade-offs", result.about)
        next_steps(source, result)
    show.source([*result.notes, data.origin.about], result.command)


def pick_detector(label: str, names: list[str], key: str) -> str:
    """Nothing, until a Hugging Face classifier's name is typed."""
    if current_workspace().is_owner:
        names = [*names, OTHER]
    name = pick_model(label, names, key)
    return (type_hub_model(f"{key} repository") or NOTHING) if name == OTHER else name


with page("Audit"):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = dataset_titles([*DATA, UPLOAD, PREDICTIONS])
        name = controls.select("Data", titles, "audited", width=200, help=about_datasets(DATA))
        if name != PREDICTIONS:
            names = model_names()
            chosen = (
                pick_detector("Detector", names, "detector"),
                pick_detector("Compare with", [NOTHING, *names], "rival"),
            )
            models = [model for model in dict.fromkeys(chosen) if model != NOTHING]
            grouping = st.container(width="content")
            swap = "Scores each post again about other groups, and counts the verdicts that flip."
            flips = controls.switch("Swap groups", "flips", help=swap)
    describe_datasets(name)

    def pick_grouping(groupings: list[str]) -> str:
        with grouping:
            return audits.pick_grouping(groupings)

    source = None
    if name == PREDICTIONS:
        source = uploaded_predictions()
    elif not models:
        st.info("Type the name of a classifier on Hugging Face.")
    elif all(map(ensure_model, models)):
        if name == UPLOAD:
            source = uploaded_posts(models, flips)
        else:
            source = audits.named(models, name, pick_grouping, flips)
    if source:
        results(source)
