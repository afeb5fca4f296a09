import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.fairness.audit import Audit, audit, mistakes, moved
from core.fairness.rates import precision_at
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
MOST_POSTS = 300


def headline(result: Audit, prevalence: float) -> None:
    rows = result.variants.to_dict("records")[:2]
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


def pick_bar(outcome: str, groups: list[str]) -> None:
    for point in st.session_state[f"chart rates-{outcome}"].selection.points:
        st.session_state.update(detail="Posts", error=outcome, group=groups[point["customdata"]])


def bars(result: Audit, groups: list[str], columns: list[DeltaGenerator]) -> None:
    table = result.variant_groups.assign(number=lambda rows: rows["group"].map(groups.index))
    table = table.assign(group=table["group"].map(mask_if_on))
    for column, (outcome, title) in zip(columns, ERRORS.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            if table[f"{outcome}r"].isna().all():
                st.caption("No such post has a group in this data.")
                continue
            figure = error_rates(table, outcome, result.overall[f"{outcome}r"])
            show.chart(
                figure,
                f"rates-{outcome}",
                f"{title}, by group",
                on_select=lambda o=outcome: pick_bar(o, groups),
                selection_mode="points",
            )
    st.caption(
        "Lower and level is fair. In brackets: the number of posts. Lines are 95% intervals, "
        "dashes are the rate over all posts, and a pale bar has too few posts to judge. Click a "
        "bar for its posts."
    )


def posts(source: AuditSource, threshold: float) -> None:
    with st.container(horizontal=True):
        outcome = st.selectbox(
            "Error", list(ERRORS), 1, format_func=ERRORS.__getitem__, key="error", width=230
        )
        group = st.selectbox("Group", source.data.groups, key="group", width=260)
    wrong = mistakes(source.data, outcome, group, threshold).head(MOST_POSTS)
    if (rows := source.with_posts(wrong)) is not None:
        columns = ["p_hate", "post"]
        if len(source.data.variants) > 1:
            columns.insert(0, "variant")
        show.table(
            rows[columns], "mistakes", column_config={"p_hate": show.probability(), "post": "Post"}
        )


def regression(result: Audit) -> None:
    changes = len(result.variants) > 1
    terms = result.terms[result.terms["kind"] == ("group:variant" if changes else "group")]
    if len(tested := terms.dropna(subset="coef")):
        series = tested["outcome"].map(ERRORS) + ", against " + tested["reference"]
        tested = tested.assign(
            series=series + ": change with " + tested["variant"] if changes else series
        )
        show.chart(forest(show.masked(tested), "series"), "forest", "Log-odds of error, by group")
        st.caption("A solid mark is clear after Holm's correction. A hollow one could be chance.")
    else:
        st.info("There are too few posts or errors to compare any two groups.")
    show.download(result.terms, "terms", "Download all terms")


def moved_most(source: AuditSource) -> None:
    before, after = source.data.variants[:2]
    if (rows := source.with_posts(moved(source.data, before, after).head(50))) is not None:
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
        threshold = show.threshold_slider()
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
    result = audit(data, reference, threshold, "paper" if wald else "default")
    show.finding(mask_if_on(result.finding))
    *charts, figures = st.columns([5, 5, 3], gap="medium")
    with figures:
        headline(result, prevalence)
    bars(result, data.groups, charts)
    views = ["Regression", "Posts", "Table"]
    if len(data.variants) > 1:
        views.insert(2, "Moved most")
    view = pick_one("Detail", views, "detail", label_visibility="collapsed")
    if view == "Regression":
        regression(result)
    elif view == "Posts":
        posts(source, threshold)
    elif view == "Table":
        show.table(result.variant_groups, "rates")
    else:
        moved_most(source)
    st.caption(escape_markdown(" ".join([*result.notes, source.about])))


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
