import pandas as pd
import streamlit as st

from core.datasets.catalogue import LABELLED
from core.evaluation.predictions import predict, predictions_in
from core.fairness.comparison import TESTED, Comparison, comparison_of
from core.plots.quality import model_scores
from core.tables.labels import HATE, OFFENSIVE
from pages.widgets import show
from pages.widgets.audits import predictions_of
from pages.widgets.choices import IN_URL, UPLOAD, model_label, model_names, pick_one, type_hub_model
from pages.widgets.frame import escape_markdown, fragment, mask_if_on, page, progress_bar
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import labelled_upload
from pages.widgets.visitors import current_workspace

POSITIVES = {HATE: "Hate alone", OFFENSIVE: "Hate and offence"}
FIGURES = ["auc", "auc_low", "auc_high", "macro_f1", "macro_f1_low", "macro_f1_high"]
FIGURES += ["average_precision", "accuracy", "difference", "low", "high"]
THREE_PLACES = {name: st.column_config.NumberColumn(format="%.3f") for name in FIGURES}


def uploaded(models: list[str], positive: str, alone: bool) -> list[pd.DataFrame] | None:
    """Other systems' scores can join only where the table is the one data set."""
    if not (labelled := labelled_upload(positive)):
        return None
    columns = []
    if alone:
        columns = st.multiselect("Columns of other systems' scores", labelled.columns(), width=460)

    def score() -> list[pd.DataFrame]:
        dataset, workspace = labelled.dataset(), current_workspace()
        with progress_bar() as progress:
            ours = [
                predict(load_model(m), dataset, None, progress, workspace=workspace) for m in models
            ]
        return ours + [predictions_in(dataset, column) for column in columns]

    inputs = (labelled.choices, positive, columns, [*map(model_version, models)])
    return labelled.upload.once("comparison", inputs, score)


@fragment
def results(result: Comparison) -> None:
    table, about = result.table, {"command": result.command}
    show.finding(mask_if_on(result.finding))
    left, right = st.columns([2, 3], gap="large")
    with left:
        measure = pick_one(
            "Measure", list(TESTED), "measure", format_func=TESTED.get, label_visibility="collapsed"
        )
        figure = model_scores(show.masked(table), measure, TESTED[measure])
        show.paper_chart(figure, "models", f"{TESTED[measure]} of each model on each data set")
        st.caption(
            "Lines are 95% intervals. AUC is how often a hateful post scores above a non-hate one, "
            "and 0.5 is chance. Macro-F1 also depends on each model's threshold."
        )
    with right:
        st.subheader("Paired tests", anchor=False)
        tests = result.tests[result.tests["measure"] == measure]
        hidden = {"measure": None} if tests["note"].any() else {"measure": None, "note": None}
        show.table(tests, "tests", True, about, column_config=THREE_PLACES | hidden)
        st.caption(
            "Each row sets two models against each other on the same posts, so it can be clear "
            "even where their intervals overlap. Clear means a p_adjusted under 0.05, after "
            "Holm's correction for all of these rows."
        )
    st.subheader("Every model on every data set", anchor=False)
    show.table(table, "comparison", True, about, column_config=THREE_PLACES)
    st.caption(escape_markdown(mask_if_on(" ".join([*result.notes, f"Command: {result.command}"]))))


with page("Compare"):
    with st.container(horizontal=True, gap="medium"):
        models = st.multiselect(
            "Models", model_names(variants=True), ["space", "gru", "semi-ssm"],
            format_func=model_label, key="models", width=400, **IN_URL,
        )  # fmt: skip
        names = st.multiselect(
            "Data sets", [*LABELLED, UPLOAD], ["hatecheck", "hatexplain", "sbic"],
            key="datasets", width=400, **IN_URL,
        )  # fmt: skip
        positive = pick_one("Counts as hate", list(POSITIVES), "counted", format_func=POSITIVES.get)
        if current_workspace().is_owner and (typed := type_hub_model("And from Hugging Face")):
            models = [*models, typed]
    if not names or not (models or names == [UPLOAD]):
        st.info("Choose at least one model and one data set.")
    else:
        tables = [
            uploaded(models, positive, len(names) == 1)
            if name == UPLOAD
            else predictions_of(models, name, positive)
            for name in names
        ]
        if ready := [each for each in tables if each]:
            results(comparison_of(ready))
