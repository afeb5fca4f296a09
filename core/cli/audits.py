"""Commands that ask whom a detector fails."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..detectors.kinds import DEFAULT_MODEL
from ..errors import HatelensError
from .options import (
    By,
    HateLabel,
    JobOption,
    Json,
    LabelColumn,
    LabelThreshold,
    Overwrite,
    Positive,
    ProtocolOption,
    Scheduler,
    ScoreColumn,
    TextColumn,
    Threshold,
    models_named,
    table_options,
    workspace_of,
)
from .output import printable, progress_bar, refuse_same, say, show_json, show_table

if TYPE_CHECKING:
    from ..fairness.audit import Audit


def audit(
    model: Annotated[
        list[str] | None, Option(help=f"A model [{DEFAULT_MODEL}]; repeat to compare.")
    ] = None,
    dataset: Annotated[str | None, Option(help="A data set's name, or a labelled table.")] = None,
    predictions: Annotated[Path | None, Option(help="Any system's verdicts, in a table.")] = None,
    score_column: ScoreColumn = None,
    by: By = None,
    reference: Annotated[
        str | None, Option(help="The group to compare with [male, white].")
    ] = None,
    threshold: Threshold = None,
    recall: Annotated[
        float | None, Option(help="Judge each model where it catches this share of hate.")
    ] = None,
    flips: Annotated[
        bool, Option("--flips", help="Count the verdicts that flip when the group is swapped.")
    ] = False,
    protocol: ProtocolOption = "default",
    split: Annotated[str | None, Option(help="By default: test, or all of a plain table.")] = None,
    positive: Positive = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    as_json: Json = False,
    out: Annotated[Path | None, Option(help="Also write the predictions to this file.")] = None,
    posts: Annotated[bool, Option(help="Put the posts, not just their ids, in --out.")] = True,
    report: Annotated[Path | None, Option(help="Also write one HTML file to hand on.")] = None,
) -> None:
    """Find a detector's error rates by group, and test their differences."""

    from .. import load_detector, save_report
    from ..evaluation.predictions import (
        dataset_for,
        predict,
        predictions_in,
        side_by_side,
        without_posts,
    )
    from ..fairness.audit import audit as run
    from ..fairness.table import read_predictions
    from ..tables.writing import check_writable, write_table

    columns = list(dict.fromkeys(score_column or []))
    if bool(dataset) == bool(predictions) or (predictions and (model or out or flips)):
        raise HatelensError("Give either --dataset (and --model), or --predictions FILE alone.")
    if predictions and len(columns) > 1:
        raise HatelensError("To compare several columns of scores, give the table as --dataset.")
    for target in (out, report):
        refuse_same(target, dataset, predictions)
    check_writable(out)
    if predictions:
        data = read_predictions(
            predictions, by, label_column, hate_label or (), positive, label_threshold, *columns[:1]
        )
    else:
        detectors = [load_detector(name) for name in models_named(model, columns)]
        with progress_bar() as progress:
            source = dataset_for(
                detectors[0].card if detectors else None,
                str(dataset),
                positive,
                **table_options(text_column, label_column, hate_label, label_threshold),
                progress=progress,
            )
            ways = [by] if by else source.groupings
            tables = [predict(d, source, split, progress, ways, flips=flips) for d in detectors]
        table = side_by_side(tables + [predictions_in(source, c, split, ways) for c in columns])
        if out:
            write_table(table if posts else without_posts(table), out)
        data = read_predictions(table).noting(f"Grouped by {ways[0]}.")
    result = run(data, reference, threshold, protocol, recall=recall)
    if report:
        save_report(result, report)
        say(f"Wrote {report}")
    if as_json:
        return show_json(result.summary())
    _show_audit(result)


def _show_audit(result: "Audit") -> None:
    from ..fairness.contrasts import ALPHA
    from ..fairness.trade_offs import judgements

    several = ["variant"] if len(result.variants) > 1 else []
    rates = [
        f"{outcome}{end}" for outcome in ("fp", "fn") for end in ("r", "r_low", "r_high", "_note")
    ]
    for shown in (
        result.variant_groups[[*several, "group", "n", *rates]],
        result.variants.filter([*several, "threshold", "fpr", "fnr", "fped", "fned", "flip_rate"]),
        result.group_aucs.drop(columns=[] if several else "variant"),
        result.aucs.drop(columns=[] if several else "variant"),
        result.terms[["outcome", "term", "reference", "coef", "p", "p_adjusted", "note"]],
    ):
        show_table(shown)
        print()
    if len(clear := result.pairs[result.pairs["p_adjusted"] < ALPHA].sort_values("p")):
        kind = ["kind", *several] if several else []
        print("Pairs of groups that clearly differ:")
        show_table(clear[["outcome", *kind, "group", "other", "coef", "p", "p_adjusted"]])
        print()
    print(printable(" ".join([result.finding, *judgements(result.trade_offs).values()])))
    for note in result.notes:
        say(note)


def study(
    config: Annotated[str, Argument(help="A TOML file, or quick, sun, fahim, remedies-dialect…")],
    dataset: Annotated[
        list[str] | None, Option(help="Data to run it on, in place of its own; may be repeated.")
    ] = None,
    scheduler: Scheduler = None,
    workers: Annotated[int | None, Option(help="Local processes [one a core].")] = None,
    out: Annotated[Path | None, Option(help="The folder to write [under HATELENS_HOME].")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    job: JobOption = None,
) -> None:
    """Train, test and audit a grid of models, such as a paper's experiments."""
    from .. import run_study
    from ..study.findings import conclusion

    with progress_bar(job) as progress:
        result = run_study(
            config,
            out,
            progress,
            datasets=dataset or (),
            scheduler=scheduler,
            workers=workers,
            overwrite=overwrite,
            workspace=workspace_of(job),
        )
    show_table(result.table, as_json)
    for what, why in result.skipped.items():
        say(f"Skipped {what}: {why}")
    for note in result.notes:
        say(note)
    say(conclusion(result))
    if result.shortfall:
        say(f"The study is incomplete. {result.shortfall}")
    say(f"Wrote {result.folder}")
