"""What lies behind an audit's bars: the posts, the tests and the tables."""

import streamlit as st

from core.evaluation.titles import ERROR_TITLES, variant_title
from core.fairness.aucs import AUCS
from core.fairness.audit import Audit, mistakes, moved
from core.fairness.rates import FEWEST_POSTS
from core.fairness.regression import CHANGE, GAP
from core.plots.audit import forest
from core.plots.report import ABOUT_AUCS
from pages.views.audit.rates import scrolled
from pages.widgets import controls, show
from pages.widgets.audits import AuditSource
from pages.widgets.charts import chart, figure_files
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.glossary import defined


def details(source: AuditSource, result: Audit, compared: list[str]) -> None:
    views = {
        "Posts": lambda: posts(source, result),
        "Regression": lambda: regression(result),
        "All pairs": lambda: pairs(result),
        "AUC": lambda: aucs(result),
        "Moved most": lambda: moved_most(source, *compared),
        "Table": lambda: show.table(result.variant_groups, "rates", True, result.about),
    }
    if len(compared) < 2:
        del views["Moved most"]
    if view := controls.segments("Look closer", list(views), "detail", None):
        views[view]()


def posts(source: AuditSource, result: Audit) -> None:
    data, variant, private = source.data, None, source.is_private
    with st.container(horizontal=True):
        outcome = controls.select("Error", ERROR_TITLES, "error", "fn", width=230)
        group = controls.select("Group", data.groups, "group", private=private, width=260)
        if len(data.variants) > 1:
            titles = {name: variant_title(name) for name in data.variants}
            variant = controls.select("Made by", titles, "erring", private=private, width=270)
    wrong = mistakes(result.data, outcome, group, result.threshold, variant)
    if (rows := source.with_posts(wrong)) is not None:
        st.caption(f"Mistakes: {len(rows):,}, the surest first.")
        columns = ["p_hate", "post"] if variant is None else ["variant", "p_hate", "post"]
        about = result.about | {"error": ERROR_TITLES[outcome], "group": group}
        show.table(rows[columns], "mistakes", about=about)


def pairs(result: Audit) -> None:
    table = result.pairs.sort_values("p", kind="stable")
    if len(result.variants) == 1:
        table = table.drop(
            columns=["kind", "variant", "baseline", "rate_before", "other_rate_before"]
        )
    st.caption("Every two groups, the clearest first.", help=defined("Clear", "Corrected p"))
    show.table(table, "pairs", True, result.about)


def regression(result: Audit) -> None:
    changes = len(result.variants) > 1
    terms = result.terms[result.terms["kind"] == (CHANGE if changes else GAP)]
    if len(tested := terms.dropna(subset="coef")):
        series = tested["outcome"].map(ERROR_TITLES)
        if len(result.variants) > 2:
            series += ": " + tested["variant"].map(variant_title)
        with scrolled(figure := forest(tested.assign(series=series), "series", mask_if_on)):
            chart(figure, "forest", "Log-odds of error, by group")
        figure_files(lambda: figure, "forest")
        references = tested.groupby("outcome", sort=False)["reference"].first()
        against = " ".join(
            f"For {ERROR_TITLES[outcome].lower()}, that is {group}."
            for outcome, group in references.items()
        )
        what = "how the gap changes between" if changes else "the gap between"
        st.caption(
            escape_markdown(
                mask_if_on(
                    f"Each mark is {what} a group and the reference group. {against} A solid mark "
                    "is clear, and a hollow one could be chance."
                )
            ),
            help=defined("Log-odds", "Reference group", "Clear"),
        )
    else:
        st.info("There are too few posts or errors to compare any group with the reference.")
    show.download(result.terms, "terms", "Download all terms", result.about)


def moved_most(source: AuditSource, before: str, after: str) -> None:
    if (rows := source.with_posts(moved(source.data, before, after))) is not None:
        st.caption("The posts whose probability of hate differs most between the two.")
        rows = rows.assign(label=rows["label"].map({0: "non-hate", 1: "hate"}))
        names = {
            "before": show.probability(variant_title(before)),
            "after": show.probability(variant_title(after)),
        }
        about = {"dataset": source.data.origin.data, "model_before": before, "model_after": after}
        show.table(rows[["label", *names, "post"]], "moved", about=about, headings=names)


def aucs(result: Audit) -> None:
    st.caption(ABOUT_AUCS)
    left, right = st.columns(2, gap="large")
    with left:
        groups = result.group_aucs.dropna(subset=list(AUCS), how="all")
        worst_first = groups.loc[groups[list(AUCS)].min(axis=1).sort_values().index]
        show.table(worst_first, "group-aucs", True, result.about)
    with right:
        show.table(result.aucs, "aucs", True, result.about)
        st.caption(
            f"These sum up the groups that have {FEWEST_POSTS} or more posts of each class, with "
            "most weight on the worst. Jigsaw's score is the mean of the four AUCs."
        )
