"""Commands on embeddings."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..bias.defaults import PROTOCOLS
from ..errors import choose
from .options import Json, ProtocolOption
from .output import progress_bar, refuse_same, say, show_json, show_table

if TYPE_CHECKING:
    from ..bias.coverage import Coverage
    from ..embeddings.embedding import Embedding

SourceOption = Annotated[
    str, Argument(help="An embedding's name, or a word2vec, GloVe or fastText file.")
]
Bias = Annotated[str, Option(help="gender, race, religion, age, or a word list in TOML.")]
MethodOption = Annotated[
    str,
    Option(
        "--debias",
        help="none, hard, soft, projection, inlp, leace, double-hard, half-sibling or random.",
    ),
]
Directions = Annotated[int, Option(help="Directions in the bias subspace.")]
Strength = Annotated[float, Option(help="λ, for soft debiasing.")]
Frequent = Annotated[int, Option(help="How many of the first words the costlier work reads.")]


def bias(
    embedding: SourceOption,
    bias: Bias = "gender",
    method: MethodOption = "none",
    k: Directions = 3,
    strength: Strength = 0.2,
    frequent: Frequent = 50_000,
    protocol: ProtocolOption = "default",
    drivers: Annotated[str | None, Option(help="List the words that drive this metric.")] = None,
    costs: Annotated[bool, Option("--costs", help="Add word similarity and the probe.")] = False,
    as_json: Json = False,
) -> None:
    """Measure an embedding's bias, as it is or debiased."""
    from ..bias import metrics
    from ..bias.methods import debias as apply

    original = _load(embedding)
    vectors = apply(original, bias, method, k, strength, protocol, frequent)
    covered = _say_coverage(original, bias, protocol)
    if drivers:
        return show_table(metrics.drivers(vectors, bias, drivers, protocol), as_json)
    table, extra = metrics.measure_bias(vectors, bias, protocol), {}
    if costs:
        from ..bias.costs import costs as measure
        from ..bias.task import Task
        from ..bias.wordlists import load_word_list

        task = Task(original, load_word_list(bias), paper=_is_paper(protocol), frequent=frequent)
        extra = measure(task, vectors)
    if as_json:
        intervals = dict(zip(table.index, table[["low", "high"]].to_numpy().tolist(), strict=True))
        more = {"weat_p": table.at["weat", "p"], "intervals": intervals, **asdict(covered)}
        return show_json({**table["value"], **extra, **more})
    table["meaning"] = [metric.meaning for metric in metrics.METRICS.values()]
    for name, value in extra.items():
        table.loc[name, "value"] = value
    show_table(table.astype({"p": float}).reset_index(names="metric"))


def compare(
    embedding: SourceOption,
    bias: Bias = "gender",
    k: Directions = 3,
    frequent: Frequent = 50_000,
    protocol: ProtocolOption = "default",
    as_json: Json = False,
) -> None:
    """Try every debiasing method: the bias that each leaves, and the quality."""
    from .. import compare_methods

    vectors = _load(embedding)
    with progress_bar() as progress:
        table = compare_methods(vectors, bias, k, frequent, progress, protocol=protocol)
    _say_coverage(vectors, bias, protocol)
    for note in table.attrs["notes"]:
        say(note)
    show_table(table, as_json)


def debias(
    embedding: SourceOption,
    out: Annotated[Path, Option(help="A word2vec file: binary for .bin, else text.")],
    bias: Bias = "gender",
    method: MethodOption = "hard",
    k: Directions = 3,
    strength: Strength = 0.2,
    frequent: Frequent = 50_000,
    protocol: ProtocolOption = "default",
) -> None:
    """Write a debiased embedding to a file."""
    from .. import debias as apply

    refuse_same(out, embedding, bias)
    vectors = apply(_load(embedding), bias, method, k, strength, protocol, frequent)
    _say_coverage(vectors, bias, protocol)
    with progress_bar() as progress:
        vectors.save(out, progress)
    say(f"Wrote {len(vectors):,} words to {out}")


def _is_paper(protocol: str) -> bool:
    return choose(PROTOCOLS, protocol, "protocol")


def _say_coverage(embedding: "Embedding", bias: str, protocol: str) -> "Coverage":
    from ..bias.coverage import coverage
    from ..bias.wordlists import load_word_list

    covered = coverage(embedding, load_word_list(bias), _is_paper(protocol))
    for note in covered.notes:
        say(note)
    return covered


def _load(source: str) -> "Embedding":
    from .. import load_embedding

    with progress_bar() as progress:
        vectors = load_embedding(source, progress)
    if vectors.store.left_out:
        say(f"Rows left out, as repeated words or zero vectors: {vectors.store.left_out:,}")
    return vectors
