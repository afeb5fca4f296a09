"""Commands that train."""

from typing import Annotated

from typer import Argument, Option

from ..errors import choose
from .options import (
    By,
    DatasetOption,
    HateLabel,
    JobOption,
    Json,
    LabelColumn,
    LabelThreshold,
    Overwrite,
    Positive,
    ProtocolOption,
    TextColumn,
    table_options,
    workspace_of,
)
from .output import progress_bar, say, show_json, show_table


def train(
    kind: Annotated[str, Argument(help="space, gru, ssm, semi-ssm, svm, transfer or zero-shot.")],
    dataset: DatasetOption,
    name: Annotated[str, Option(help="What to save the model as.")],
    embedding: Annotated[str | None, Option(help="GRU: a name or a file [builtin].")] = None,
    bias: Annotated[str | None, Option(help="gender, race or a word list [gender].")] = None,
    debias: Annotated[
        str | None, Option(help="For gru and frozen space; as in `bias` [none].")
    ] = None,
    k: Annotated[int | None, Option(help="Directions in the bias subspace [3].")] = None,
    strength: Annotated[float | None, Option(help="λ, for soft debiasing [0.2].")] = None,
    frequent: Annotated[int | None, Option(help="Frequent words to fit to [50,000].")] = None,
    units: Annotated[int | None, Option(help="GRU: units each way [200].")] = None,
    encoder: Annotated[
        str | None, Option(help="A Hugging Face name or folder [MiniLM-L6].")
    ] = None,
    anchors: Annotated[str | None, Option(help="fahim, hatelens, or a TOML file.")] = None,
    frozen: Annotated[bool, Option("--frozen", help="space: leave the encoder as it is.")] = False,
    start: Annotated[str | None, Option(help="space: go on from this model, gently.")] = None,
    pace: Annotated[
        float | None, Option(help="With --start: the share of the usual learning rate [0.35].")
    ] = None,
    teacher: Annotated[
        str | None, Option(help="space, gru: also learn from this saved model's scores.")
    ] = None,
    remedy: Annotated[
        str | None, Option(help="space, gru: reweigh, group-dro or counterfactual.")
    ] = None,
    by: By = None,
    inter: Annotated[float | None, Option(help="semi-ssm: λ1 [chosen on validation data].")] = None,
    intra: Annotated[float | None, Option(help="semi-ssm: λ2 [chosen on validation data].")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the data [by kind].")] = None,
    seed: int = 0,
    positive: Positive = None,
    protocol: ProtocolOption = "default",
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    job: JobOption = None,
) -> None:
    """Train a model and save it."""
    import pandas as pd

    from .. import evaluate, load_dataset
    from .. import train as run
    from ..detectors.anchors import load_anchors
    from ..detectors.kinds import KINDS

    splits = {"default": "publisher", "paper": choose(KINDS, kind, "kind of model").paper}
    workspace = workspace_of(job)
    with progress_bar(job) as progress:
        data = load_dataset(
            dataset,
            positive,
            choose(splits, protocol, "protocol"),
            **table_options(text_column, label_column, hate_label, label_threshold),
            progress=progress,
            workspace=workspace,
        )
        for note in data.notes:
            say(note)
        detector = run(
            kind,
            data,
            name,
            overwrite=overwrite,
            progress=progress,
            workspace=workspace,
            seed=seed,
            epochs=epochs,
            embedding=embedding,
            bias=bias,
            debias=debias,
            k=k,
            strength=strength,
            frequent=frequent,
            units=units,
            encoder=encoder,
            anchors=anchors and load_anchors(anchors, workspace),
            frozen=frozen or None,
            start=start,
            pace=pace,
            teacher=teacher,
            remedy=remedy,
            by=by,
            inter=inter,
            intra=intra,
        )
        # Validation posts, because a test split is spent once it has guided a choice.
        result = evaluate(detector, data, "validation", progress)
        if job:
            result.predictions.to_parquet(job / "predictions.parquet")
    say(f"Saved as {detector.card.name}. `hatelens evaluate` gives its test scores.")
    if as_json:
        return show_json(result.summary)
    show_table(pd.DataFrame([result.summary]).drop(columns=["notes", "confusion", "intervals"]))


def anchors(
    dataset: DatasetOption,
    each: Annotated[int, Option(min=2, max=100, help="Anchors for each class.")] = 11,
    positive: Positive = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
) -> None:
    """Propose anchor words from a data set, as TOML for `train --anchors`."""
    from .. import load_dataset, propose_anchors
    from ..workspace.text_files import to_toml

    with progress_bar() as progress:
        data = load_dataset(
            dataset,
            positive,
            **table_options(text_column, label_column, hate_label, label_threshold),
            progress=progress,
        )
    for note in data.notes:
        say(note)
    print(to_toml(propose_anchors(data, each)), end="")
