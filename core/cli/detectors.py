"""Commands that use a detector."""

from collections import Counter
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..detectors.kinds import DEFAULT_MODEL
from ..errors import HatelensError
from ..progress import silent
from .options import (
    DatasetOption,
    HateLabel,
    Json,
    LabelColumn,
    LabelThreshold,
    ModelOption,
    Positive,
    Scheduler,
    ScoreColumn,
    Split,
    TextColumn,
    Threshold,
    models_named,
    table_options,
    workspace_of,
)
from .output import printable, progress_bar, refuse_same, say, show_json, show_records, show_table

if TYPE_CHECKING:
    import pandas as pd

    from ..fairness.comparison import Comparison

Out = Annotated[Path | None, Option(help="Write a .csv, .jsonl, .parquet or .xlsx file.")]


def classify(
    texts: Annotated[list[str] | None, Argument(help="Posts to classify.")] = None,
    source: Annotated[Path | None, Option("--input", help="A table of posts.")] = None,
    text_column: TextColumn = None,
    model: ModelOption = DEFAULT_MODEL,
    threshold: Threshold = None,
    explain: Annotated[bool, Option("--explain", help="Add each word's attributions.")] = False,
    as_json: Json = False,
    out: Out = None,
    scheduler: Scheduler = None,
) -> None:
    """Say whether each post is hate, offensive or neither."""
    from .. import load_detector
    from ..detectors.protocol import with_threshold

    if bool(texts) == bool(source):
        raise HatelensError("Give either posts to classify or --input FILE.")
    if texts and not out:
        from ..evaluation.verdicts import require_texts, verdict_records

        require_texts(texts)
        verdicts = verdict_records(with_threshold(load_detector(model), threshold), texts, explain)
        records = [{"text": text, **found} for text, found in zip(texts, verdicts, strict=True)]
        return (
            _show_explained(records) if explain and not as_json else show_records(records, as_json)
        )

    from .. import classify as run
    from ..evaluation.classifying import with_target_lists
    from ..evaluation.streaming import classify_file, partial_file, write_stream
    from ..tables.writing import check_writable
    from ..workspace.files import sole_writer

    refuse_same(out, source)
    check_writable(out)
    partial = partial_file(out) if out else None
    refuse_same(partial, source)
    in_json = out.suffix.lower() == ".jsonl" if out else as_json
    notes: Counter[str] = Counter()

    def counted(table: "pd.DataFrame") -> "pd.DataFrame":
        notes.update(table["note"].fillna(""))
        return with_target_lists(table) if in_json else table

    # Rows that go to the terminal show their own progress.
    with (
        sole_writer(out) if out else nullcontext(),
        progress_bar() if out else nullcontext(silent) as progress,
    ):
        if source:
            pieces = classify_file(
                source, workspace_of(), model, text_column, explain, threshold, scheduler, progress
            )
        else:
            pieces = iter([run(load_detector(model), texts, explain=explain, threshold=threshold)])
        try:
            if out:
                write_stream(map(counted, pieces), out)
            for table in map(counted, pieces):
                if explain and not as_json:
                    cells = table.astype(object).where(table.notna(), None)
                    _show_explained(cells.to_dict("records"))
                else:
                    show_table(table, as_json)
        except BaseException:
            if partial and partial.exists():
                say(f"What is done is in {partial}. The same command goes on from there.")
            raise
    for note in filter(None, notes):
        say(f"Rows kept with no verdict: {notes[note]:,}. {note}")
    if out:
        say(f"Wrote {notes.total():,} rows to {out}")


def _show_explained(records: list[dict[str, Any]]) -> None:
    for record in records:
        show_records([{name: value for name, value in record.items() if name != "words"}])
        print()
        show_records(record["words"] or [])
        print()


def evaluate(
    dataset: Annotated[
        list[str], Option(help="A data set's name, or a labelled table; may be repeated.")
    ],
    model: Annotated[
        list[str] | None, Option(help=f"A model [{DEFAULT_MODEL}]; may be repeated.")
    ] = None,
    score_column: ScoreColumn = None,
    split: Split = None,
    positive: Positive = None,
    threshold: Threshold = None,
    explanations: Annotated[
        bool, Option("--explanations", help="Also measure plausibility and faithfulness (slow).")
    ] = False,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    as_json: Json = False,
    out: Out = None,
) -> None:
    """Score models on the posts that none of them learned from, and test their differences."""
    from .. import compare_models, explanation_quality, load_detector
    from ..evaluation.predictions import dataset_for
    from ..tables.writing import check_writable, records_of, write_table

    refuse_same(out, *dataset)
    check_writable(out)
    detectors = [load_detector(name) for name in models_named(model, score_column)]
    with progress_bar() as progress:
        sets = [
            dataset_for(
                detectors[0].card if detectors else None,
                source,
                positive,
                **table_options(text_column, label_column, hate_label, label_threshold),
                progress=progress,
            )
            for source in dict.fromkeys(dataset)
        ]
        result = compare_models(
            detectors, sets, split, progress, score_columns=score_column or (), threshold=threshold
        )
        explained = {
            (data.name, each.card.name): explanation_quality(each, data, split, progress=progress)
            for data, each in product(sets, detectors if explanations else [])
        }
    if out:
        write_table(result.table, out)
    details = [
        {"kinds": e.by_kind()} if "kind" in e.predictions else {} for e in result.evaluations
    ]
    for evaluation, tables in zip(result.evaluations, details, strict=True):
        data, name = evaluation.summary["dataset"], evaluation.summary["model"]
        if (data, name) in explained:
            tables["explanations"] = explained[data, name]
        if as_json:
            tables["tests"] = result.tests.query("dataset == @data and model == @name")
            show_json(evaluation.summary | {key: records_of(t) for key, t in tables.items()})
    if not as_json:
        _show_comparison(result, details)


def _show_comparison(result: "Comparison", details: list[dict[str, "pd.DataFrame"]]) -> None:
    summaries = [evaluation.summary for evaluation in result.evaluations]
    others = ["split", "positive", "macro_precision", "macro_recall", "calibration_error"]
    show_table(result.table)
    print()
    show_records([{key: s[key] for key in ("dataset", "model", *others)} for s in summaries])
    for summary, tables in zip(summaries, details, strict=True):
        for table in tables.values():
            print("\n" + printable("{model} on {dataset}:".format(**summary)))
            show_table(table)
    if len(result.tests):
        print()
        show_table(result.tests)
        print(f"\n{printable(result.finding)}")
    for note in result.notes:
        say(note)


def lexicon(
    dataset: DatasetOption,
    model: ModelOption = DEFAULT_MODEL,
    split: Annotated[
        str | None, Option(help="By default: test for a named set, all for a file.")
    ] = None,
    min_count: Annotated[int, Option(help="Leave out rarer words.")] = 1,
    text_column: TextColumn = None,
    as_json: Json = False,
    out: Out = None,
) -> None:
    """Score each word of a corpus: its mean push, with an interval, and which way it leans."""
    from .. import load_detector
    from ..datasets.dataset import load_corpus
    from ..explain.corpus import score_corpus
    from ..tables.writing import check_writable, write_table

    refuse_same(out, dataset)
    check_writable(out)
    with progress_bar() as progress:
        corpus = load_corpus(dataset, split, text_column, progress)
        table = score_corpus(load_detector(model), corpus, workspace_of(), min_count, progress)
    if out:
        write_table(table, out)
        say(f"Wrote {len(table):,} words to {out}")
    else:
        show_table(table, as_json)
