import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.fairness.aucs import AUCS
from core.fairness.audit import Audit, audit, mistakes, moved
from core.fairness.rates import FEWEST_POSTS, precision_at
from core.fairness.regression import CHANGE, GAP
from core.fairness.table import Predictions
from core.plots.audit import ERROR_TITLES, error_rates, forest
from core.plots.report import ABOUT_AUCS, audit_report
from pages.views.audit.remedies import remedies
from pages.views.audit.uploads import uploaded_posts, uploaded_predictions
from pages.widgets import audits, show
from pages.widgets.audits import AuditSource
from pages.widgets.choices import (
    IN_URL,
    NOTHING,
    OTHER,
    UPLOAD,
    model_names,
    pick_model,
    pick_one,
    type_hub_model,
)
from pages.widgets.frame import escape_markdown, fragment, mask_if_on, page, showing_errors
from pages.widgets.trade_offs import show_trade_offs
from pages.widgets.visitors import current_workspace

DATA = ["hatecheck", "hatexplain", "sbic", "vidgen", "davidson", "olid", "mtc-e"]
PREDICTIONS = "Another system's predictions…"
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
    if "flip_rate" in result.variants:
        figures["Verdicts that flip"] = (
            [row["flip_rate"] for row in rows],
            ".1%",
            f"When the group named is swapped, over {rows[0]['flip_posts']:,} posts. 0 is fair.",
        )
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
    for column, (outcome, title) in zip(columns, ERROR_TITLES.items(), strict=True):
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
            show.figure_files(figure.update_xaxes(title=title), f"rates-{outcome}")
    st.caption(
        "Lower and level is fair. In brackets: the number of posts. Lines are 95% intervals, "
        "dashes are a detector's rate over all posts, and a pale bar has too few posts to "
        "judge. Click a bar for its posts."
    )


def posts(source: AuditSource, result: Audit) -> None:
    with st.container(horizontal=True):
        outcome = st.selectbox(
            "Error",
            list(ERROR_TITLES),
            1,
            format_func=ERROR_TITLES.__getitem__,
            key="error",
            width=230,
        )
        group = st.selectbox("Group", source.data.groups, key="group", width=260)
        variant = None
        if len(source.data.variants) > 1:
            variant = st.selectbox("Made by", source.data.variants, key="erring", width=230)
    wrong = mistakes(result.data, outcome, group, result.threshold, variant)
    if (rows := source.with_posts(wrong)) is not None:
        st.caption(f"Mistakes: {len(rows):,}, the surest first.")
        columns = ["p_hate", "post"] if variant is None else ["variant", "p_hate", "post"]
        about = result.about | {"error": ERROR_TITLES[outcome], "group": group}
        names = {"p_hate": show.probability(), "post": "Post"}
        show.table(rows[columns], "mistakes", about=about, column_config=names)


def pairs(result: Audit) -> None:
    table = result.pairs.sort_values("p", kind="stable")
    kinds = table["kind"].map({GAP: "Gap", CHANGE: "Change in a gap"})
    table = table.assign(outcome=table["outcome"].map(ERROR_TITLES), kind=kinds)
    if len(result.variants) == 1:
        table = table.drop(
            columns=["kind", "variant", "baseline", "rate_before", "other_rate_before"]
        )
    st.caption("Every two groups, the clearest first. Clear means a p_adjusted under 0.05.")
    forms = {name: st.column_config.NumberColumn(format="%.2g") for name in ("p", "p_adjusted")}
    forms |= {
        name: st.column_config.NumberColumn(format="percent") for name in table.filter(like="rate")
    }
    show.table(table, "pairs", True, result.about, column_config=forms)


def regression(result: Audit) -> None:
    changes = len(result.variants) > 1
    terms = result.terms[result.terms["kind"] == (CHANGE if changes else GAP)]
    if len(tested := terms.dropna(subset="coef")):
        series = tested["outcome"].map(ERROR_TITLES) + ", against " + tested["reference"]
        tested = tested.assign(
            series=series + ": change with " + tested["variant"] if changes else series
        )
        with scrolled(figure := forest(tested, "series", mask_if_on)):
            show.chart(figure, "forest", "Log-odds of error, by group")
        show.figure_files(figure, "forest")
        st.caption(
            "A solid mark is clear after Holm's correction for every pair of groups. A hollow one "
            "could be chance. Pairs without the reference group are under All pairs."
        )
    else:
        st.info("There are too few posts or errors to compare any group with the reference.")
    show.download(result.terms, "terms", "Download all terms", result.about)


def moved_most(source: AuditSource, before: str, after: str) -> None:
    if (rows := source.with_posts(moved(source.data, before, after))) is not None:
        rows = rows.assign(label=rows["label"].map({0: "non-hate", 1: "hate"}))
        names = {
            "label": "Truth",
            "before": show.probability(before),
            "after": show.probability(after),
            "post": "Post",
        }
        about = {"dataset": source.data.origin.data, "model_before": before, "model_after": after}
        show.table(rows[list(names)], "moved", about=about, column_config=names)


def aucs(result: Audit) -> None:
    st.caption(ABOUT_AUCS)
    names = {name: st.column_config.NumberColumn(AUCS[name], format="%.3f") for name in AUCS}
    names |= {"auc": st.column_config.NumberColumn("Overall", format="%.3f")}
    names |= {"jigsaw": st.column_config.NumberColumn("Jigsaw's score", format="%.3f")}
    left, right = st.columns(2, gap="large")
    with left:
        groups = result.group_aucs.dropna(subset=list(AUCS), how="all")
        worst_first = groups.loc[groups[list(AUCS)].min(axis=1).sort_values().index]
        show.table(worst_first, "group-aucs", True, result.about, column_config=names)
    with right:
        show.table(result.aucs, "aucs", True, result.about, column_config=names)
        st.caption(
            f"Each is a power mean over the groups with {FEWEST_POSTS} posts a side, which weighs "
            "the worst most. Jigsaw's score is the mean of the three and the overall AUC."
        )


def operating_point(data: Predictions) -> tuple[float | None, float | None]:
    """A threshold or a recall. With neither, each model flags at its own threshold."""
    fair = "A detector that flags less always looks fairer. So compare where they catch as much."
    if st.toggle("Equal recall", key="equal", help=fair, **IN_URL):
        return None, st.slider(
            "Hate caught", 0.05, 1.0, 0.8, 0.01, format="percent", key="recall", width=260, **IN_URL
        )
    if data.has_own_thresholds and st.toggle("Each model's own threshold", True):
        return None, None
    return show.threshold_slider(), None


@fragment
def results(source: AuditSource) -> None:
    data = source.data
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        threshold, recall = operating_point(data)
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
    result = audit(data, reference, threshold, "paper" if wald else "default", recall=recall)
    show.finding(mask_if_on(result.finding))
    with st.container(horizontal=True, vertical_alignment="center"):
        tip = "Trains small GRUs with each remedy, which can take some minutes."
        pressed = bool(source.positive) and st.button(
            "Try the remedies", icon=":material/healing:", help=tip
        )
        show.file("Download the report", lambda: audit_report(result), "audit.html")
    if source.positive:
        with showing_errors():
            remedies(source, pressed)
    *charts, figures = st.columns([5, 5, 3], gap="medium")
    with figures:
        headline(result, compared, prevalence)
    bars(result, data, charts)
    if len(result.trade_offs):
        st.subheader("Who gains at equal recall?", anchor=False)
        show_trade_offs(result.trade_offs, "trade-offs", result.about)
    views = ["Regression", "All pairs", "AUC", "Posts", "Table"]
    if len(data.variants) > 1:
        views.insert(4, "Moved most")
    view = pick_one("Detail", views, "detail", label_visibility="collapsed")
    if view == "Regression":
        regression(result)
    elif view == "All pairs":
        pairs(result)
    elif view == "AUC":
        aucs(result)
    elif view == "Posts":
        posts(source, result)
    elif view == "Table":
        show.table(result.variant_groups, "rates", True, result.about)
    else:
        moved_most(source, *compared)
    footnotes = [*result.notes, data.origin.about, f"Command: {result.command}"]
    st.caption(escape_markdown(mask_if_on(" ".join(footnotes))))


def pick_detector(label: str, names: list[str], key: str) -> str:
    """Nothing, until a Hugging Face classifier's name is typed."""
    if current_workspace().is_owner:
        names = [*names, OTHER]
    name = pick_model(label, names, key)
    return (type_hub_model(key=f"{key} repository") or NOTHING) if name == OTHER else name


with page("Audit"):
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        name = st.selectbox(
            "Data", [*DATA, UPLOAD, PREDICTIONS], key="audited", width=260, **IN_URL
        )
        if name != PREDICTIONS:
            names = model_names(variants=True)
            chosen = (
                pick_detector("Detector", names, "detector"),
                pick_detector("Compare with", [NOTHING, *names], "rival"),
            )
            models = [model for model in dict.fromkeys(chosen) if model != NOTHING]
            grouping = st.container(width="content")
            swap = "Scores each post again about other groups, and counts the verdicts that flip."
            flips = st.toggle("Swap groups", key="flips", help=swap, **IN_URL)

    def pick_grouping(groupings: list[str]) -> str:
        with grouping:
            return audits.pick_grouping(groupings)

    if name == PREDICTIONS:
        source = uploaded_predictions()
    elif not models:
        source = None
        st.info("Type the name of a classifier on Hugging Face.")
    elif name == UPLOAD:
        source = uploaded_posts(models, flips)
    else:
        source = audits.named(models, name, pick_grouping, flips)
    if source:
        results(source)
