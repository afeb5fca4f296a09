import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.fairness.audit import Audit, audit, mistakes, moved
from core.fairness.rates import precision_at
from core.fairness.regression import CHANGE, GAP
from core.fairness.table import Predictions
from core.plots.audit import error_rates, forest
from pages.views.audit.uploads import uploaded_posts, uploaded_predictions
from pages.widgets import audits, show
from pages.widgets.audits import AuditSource
from pages.widgets.choices import IN_URL, NOTHING, UPLOAD, model_names, pick_model, pick_one
from pages.widgets.frame import escape_markdown, fragment, mask_if_on, page

DATA = ["hatecheck", "hatexplain", "sbic", "vidgen", "davidson", "olid", "mtc-e"]
PREDICTIONS = "Another system's predictions…"
ERRORS = {"fp": "Non-hate posts flagged", "fn": "Hate missed"}
PREVALENCES = [0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5]
TALLEST = 800  # pixels of a chart; the rest is scrolled


def headline(result: Audit, compared: list[str], prevalence: float) -> None:
    rows = result.variants.set_index("variant").loc[compared].to_dict("records")
    if len(compared) > 1:
        st.caption(escape_markdown(" → ".join(compared)))
    figures = {
        "FPED": (
            [row["fped"] for row in rows],
            ".2f",
            "The groups' gaps in false flags, added up. 0 is fair.",
        ),
        "FNED": ([row["fned"] for row in rows], ".2f", "The same for missed hate. 0 is fair."),
        "Flags that are right": (
            [precision_at(prevalence, row["fpr"], row["fnr"]) for row in rows],
            ".0%",
            f"Precision, where {100 * prevalence:g}% of all posts are hate.",
        ),
    }
    show.figures(
        (
            label,
            " → ".join("n/a" if pd.isna(value) else format(value, form) for value in values),
            meaning,
        )
        for label, (values, form, meaning) in figures.items()
    )


def pick_bar(outcome: str, data: Predictions) -> None:
    for point in st.session_state[f"chart rates-{outcome}"].selection.points:
        group, variant = data.groups[point["customdata"]], data.variants[point["curve_number"]]
        st.session_state.update(detail="Posts", error=outcome, group=group, erring=variant)


def scrolled(figure: go.Figure) -> DeltaGenerator:
    if figure.layout.height <= TALLEST:
        return st.container()
    st.caption(f"Scroll the chart for all {len(figure.layout.yaxis.tickvals):,} groups.")
    return st.container(height=TALLEST, border=False)


def bars(result: Audit, data: Predictions, columns: list[DeltaGenerator]) -> None:
    for column, (outcome, title) in zip(columns, ERRORS.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            if result.groups[f"{outcome}r"].isna().all():
                st.caption("No such post has a group in this data.")
                continue
            with scrolled(figure := error_rates(result, outcome, mask_if_on)):
                show.chart(
                    figure,
                    f"rates-{outcome}",
                    f"{title}, by group",
                    on_select=lambda o=outcome: pick_bar(o, data),
                    selection_mode="points",
                )
    st.caption(
        "Lower and level is fair. In brackets: the number of posts. Lines are 95% intervals, "
        "dashes are a detector's rate over all posts, and a pale bar has too few posts to "
        "judge. Click a bar for its posts."
    )


def posts(source: AuditSource, threshold: float | None) -> None:
    with st.container(horizontal=True):
        outcome = st.selectbox(
            "Error", list(ERRORS), 1, format_func=ERRORS.__getitem__, key="error", width=230
        )
        group = st.selectbox("Group", source.data.groups, key="group", width=260)
        variant = None
        if len(source.data.variants) > 1:
            variant = st.selectbox("Made by", source.data.variants, key="erring", width=230)
    wrong = mistakes(source.data, outcome, group, threshold, variant)
    if (rows := source.with_posts(wrong)) is not None:
        st.caption(f"Mistakes: {len(rows):,}, the surest first.")
        columns = ["p_hate", "post"] if variant is None else ["variant", "p_hate", "post"]
        show.table(
            rows[columns], "mistakes", column_config={"p_hate": show.probability(), "post": "Post"}
        )


def pairs(result: Audit) -> None:
    table = result.pairs.sort_values("p", kind="stable")
    kinds = table["kind"].map({GAP: "Gap", CHANGE: "Change in a gap"})
    table = table.assign(outcome=table["outcome"].map(ERRORS), kind=kinds)
    if len(result.variants) == 1:
        table = table.drop(
            columns=["kind", "variant", "baseline", "rate_before", "other_rate_before"]
        )
    st.caption("Every two groups, the clearest first. Clear means a p_adjusted under 0.05.")
    forms = {name: st.column_config.NumberColumn(format="%.2g") for name in ("p", "p_adjusted")}
    forms |= {
        name: st.column_config.NumberColumn(format="percent") for name in table.filter(like="rate")
    }
    show.table(table, "pairs", column_config=forms)


def regression(result: Audit) -> None:
    changes = len(result.variants) > 1
    terms = result.terms[result.terms["kind"] == (CHANGE if changes else GAP)]
    if len(tested := terms.dropna(subset="coef")):
        series = tested["outcome"].map(ERRORS) + ", against " + tested["reference"]
        tested = tested.assign(
            series=series + ": change with " + tested["variant"] if changes else series
        )
        with scrolled(figure := forest(tested, "series", mask_if_on)):
            show.chart(figure, "forest", "Log-odds of error, by group")
        st.caption(
            "A solid mark is clear after Holm's correction for every pair of groups. A hollow one "
            "could be chance. Pairs without the reference group are under All pairs."
        )
    else:
        st.info("There are too few posts or errors to compare any group with the reference.")
    show.download(result.terms, "terms", "Download all terms")


def moved_most(source: AuditSource, before: str, after: str) -> None:
    if (rows := source.with_posts(moved(source.data, before, after))) is not None:
        rows = rows.assign(label=rows["label"].map({0: "non-hate", 1: "hate"}))
        names = {
            "before": show.probability(before),
            "after": show.probability(after),
            "label": "Truth",
            "post": "Post",
        }
        show.table(rows[["label", "before", "after", "post"]], "moved", column_config=names)


@fragment
def results(source: AuditSource) -> None:
    data = source.data
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        own = data.has_own_thresholds and st.toggle("Each model's own threshold", True)
        threshold = None if own else show.threshold_slider()
        prevalence = st.select_slider(
            "Share of posts that are hate", PREVALENCES, 0.05,
            format_func=lambda share: f"{100 * share:g}%", key="prevalence", width=230, **IN_URL,
        )  # fmt: skip
        reference = st.selectbox(
            "Reference group", data.groups, None, placeholder="The usual", width=210
        )
        wald = st.toggle(
            "Plain Wald tests",
            key="wald",
            help="As in the paper. They take each verdict for a new post.",
            **IN_URL,
        )
        compared = data.variants[:2]
        if len(data.variants) > 2:
            compared[1] = st.selectbox("Beside the baseline", data.variants[1:], width=210)
    result = audit(data, reference, threshold, "paper" if wald else "default")
    show.finding(mask_if_on(result.finding))
    *charts, figures = st.columns([5, 5, 3], gap="medium")
    with figures:
        headline(result, compared, prevalence)
    bars(result, data, charts)
    views = ["Regression", "All pairs", "Posts", "Table"]
    if len(data.variants) > 1:
        views.insert(3, "Moved most")
    view = pick_one("Detail", views, "detail", label_visibility="collapsed")
    if view == "Regression":
        regression(result)
    elif view == "All pairs":
        pairs(result)
    elif view == "Posts":
        posts(source, threshold)
    elif view == "Table":
        show.table(result.variant_groups, "rates")
    else:
        moved_most(source, *compared)
    footnotes = [*result.notes, source.footnote(reference, threshold, wald)]
    st.caption(escape_markdown(mask_if_on(" ".join(footnotes))))


with page("Audit"):
    with (choices := st.container(horizontal=True, gap="medium")):
        name = st.selectbox(
            "Data", [*DATA, UPLOAD, PREDICTIONS], key="audited", width=260, **IN_URL
        )
        if name != PREDICTIONS:
            names = model_names(variants=True)
            first, second = (
                pick_model("Detector", names, "detector"),
                pick_model("Compare with", [NOTHING, *names], "rival"),
            )
            models = [first] if second in (NOTHING, first) else [first, second]

    def pick_grouping(groupings: list[str]) -> str:
        with choices:
            return audits.pick_grouping(groupings)

    if name == PREDICTIONS:
        source = uploaded_predictions()
    else:
        source = (
            uploaded_posts(models) if name == UPLOAD else audits.named(models, name, pick_grouping)
        )
    if source:
        results(source)
