"""How good a detector's verdicts are, on a table of predictions."""

import pandas as pd
import streamlit as st

from core.evaluation.quality import confusion, quality_scores, worst_mistakes
from core.plots import quality
from pages.widgets import show
from pages.widgets.charts import chart
from pages.widgets.glossary import GLOSSARY


def report(predictions: pd.DataFrame) -> None:
    figures = quality_scores(predictions)
    panels = [
        (
            "Accuracy",
            f"{figures['accuracy']:.1%}",
            quality.confusion_matrix(confusion(predictions)),
            "confusion",
            "Top right are harmless posts flagged; bottom left is hate missed.",
        ),
        (
            "Macro-F1",
            f"{figures['macro_f1']:.1%}",
            quality.precision_recall(predictions),
            "precision-recall",
            "How many flags are right as more hate is caught. The dashes are guessing.",
        ),
        (
            "Calibration error",
            f"{figures['calibration_error']:.1%}",
            quality.calibration(predictions),
            "calibration",
            "On the dashes, posts scored 80% are hate 80% of the time.",
        ),
    ]
    for column, (label, value, figure, name, meaning) in zip(
        st.columns(3, border=True), panels, strict=True
    ):
        with column:
            st.metric(label, value, help=GLOSSARY.get(label))
            chart(figure, name, meaning)
            st.caption(meaning)
    st.subheader("The worst mistakes", anchor=False)
    wrong = worst_mistakes(predictions)
    wrong = wrong.assign(label=wrong["label"].map({0: "non-hate", 1: "hate"}))[
        ["label", "p_hate", "post"]
    ]
    show.table(
        wrong,
        "mistakes",
        about={"model": predictions["variant"].iloc[0], "data": predictions.attrs.get("data", "")},
    )
