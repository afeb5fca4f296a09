"""Commands on embeddings."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Json, Protocol
from .output import progress_bar, refuse_same, say, show_json, show_table

Source = Annotated[str, Argument(help="An embedding's name, or a word2vec or GloVe file.")]
Bias = Annotated[str, Option(help="gender, race, or a word list in TOML.")]
Method = Annotated[str, Option("--debias", help="none, hard, soft, or random as a control.")]
Directions = Annotated[int, Option(help="Directions in the bias subspace.")]
Strength = Annotated[float, Option(help="λ, for soft debiasing.")]


def bias(
    embedding: Source,
    bias: Bias = "gender",
    method: Method = "none",
    k: Directions = 3,
    strength: Strength = 0.2,
    protocol: Protocol = "default",
    as_json: Json = False,
) -> None:
    """Measure an embedding's bias, as it is or debiased."""
    from .. import debias as apply
    from .. import load_embedding, measure_bias
    from ..bias.metrics import METRICS, missing_words

    with progress_bar() as progress:
        vectors = apply(load_embedding(embedding, progress), bias, method, k, strength, protocol)
    table, missing = measure_bias(vectors, bias, protocol), missing_words(vectors, bias, protocol)
    if as_json:
        return show_json({**table["value"], "missing": missing})
    meanings = [metric.meaning for metric in METRICS.values()]
    show_table(
        table.assign(fair=table["fair"].astype(int), meaning=meanings).reset_index(names="metric")
    )
    if missing:
        say(f"Not in the embedding, so skipped: {', '.join(missing)}")


def debias(
    embedding: Source,
    out: Annotated[Path, Option(help="A word2vec file: binary for .bin, else text.")],
    bias: Bias = "gender",
    method: Method = "hard",
    k: Directions = 3,
    strength: Strength = 0.2,
    protocol: Protocol = "default",
) -> None:
    """Write a debiased embedding to a file."""
    from .. import debias as apply
    from .. import load_embedding

    refuse_same(out, embedding)
    with progress_bar() as progress:
        vectors = apply(load_embedding(embedding, progress), bias, method, k, strength, protocol)
        vectors.save(out, progress)
    say(f"Wrote {len(vectors):,} words to {out}")
