import pandas as pd
import streamlit as st

from core.datasets.catalogue import LABELLED
from core.detectors.store import model_title
from core.evaluation.predictions import predict, predictions_in
from core.fairness.comparison import TESTED, Comparison, comparison_of
from core.plots.quality import model_scores
from pages.widgets import controls, show
from pages.widgets.audits import predictions_of
from pages.widgets.charts import paper_chart
from pages.widgets.choices import (
    ABOUT_MODELS,
    POSITIVES,
    UPLOAD,
    about_datasets,
    dataset_titles,
    describe_datasets,
    model_names,
    type_hub_model,
)
from pages.widgets.downloads import ensure_model
from pages.widgets.frame import fragment, mask_if_on, page, progress_bar
from pages.widgets.glossary import defined
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import labelled_upload
from pages.widgets.visitors import current_workspace


def uploaded(models: list[str], positive: str, alone: bool) -> list[pd.DataFrame] | None:
    """Other systems' scores can join only where the table is the one data set."""
    if not (labelled := labelled_upload(positive)):
        return None
    columns = []
    if alone:
        columns = controls.several(
            "Columns of other systems' scores",
            labelled.columns(),
            f"scores {labelled.upload.checksum}",
            private=True,
            width=460,
        )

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
        measure = controls.segments("Measure", TESTED, "measure", help=defined("AUC", "Macro-F1"))
        figure = model_scores(show.masked(table), measure, TESTED[measure])
        paper_chart(figure, "models", f"{TESTED[measure]} of each model on each data set")
        st.caption(
            "Lines are 95% intervals. AUC is how often a hateful post scores above a non-hate one, "
            "and 0.5 is chance. Macro-F1 also depends on each model's threshold."
        )
    with right:
        st.subheader("Paired tests", anchor=False)
        tests = result.tests[result.tests["measure"] == measure]
        shown = tests.assign(other=tests["other"].map(model_title)).drop(columns=["measure", "p"])
        show.table(tests, "tests", True, about, shown=shown)
        st.caption(
            "Each row sets two models against each other on the same posts, so it can be clear "
            "even where their intervals overlap. It is clear if its corrected p is under 0.05.",
            help=defined("Corrected p", "95% interval"),
        )
    st.subheader("Every model on every data set", anchor=False)
    show.table(table, "comparison", True, about)
    describe_datasets(*table["dataset"].unique())
    show.source(result.notes, result.command)


with page("Compare"):
    with st.container(horizontal=True, gap="small"):
        titles, usual = (
            {name: model_title(name) for name in model_names()},
            ["space", "gru", "semi-ssm"],
        )
        models = controls.several("Models", titles, "models", usual, width=350, help=ABOUT_MODELS)
        titles, usual = dataset_titles([*LABELLED, UPLOAD]), ["hatecheck", "hatexplain", "sbic"]
        tip = about_datasets(LABELLED)
        names = controls.several("Data sets", titles, "datasets", usual, width=340, help=tip)
        positive = controls.segments("Counts as hate", POSITIVES, "counted")
        if current_workspace().is_owner and (
            typed := type_hub_model("compared repository", "And from Hugging Face")
        ):
            models = [*models, typed]
    if not names or not (models or names == [UPLOAD]):
        st.info("Choose at least one model and one data set.")
    elif all(map(ensure_model, models)):
        tables = [
            uploaded(models, positive, len(names) == 1)
            if name == UPLOAD
            else predictions_of(models, name, positive)
            for name in names
        ]
        if ready := [each for each in tables if each]:
            results(comparison_of(ready))
