"""Debiasing, WEAT and opening a file, beside WEFE and gensim.

python -m benchmarks.embeddings VECTORS.bin
"""

from pathlib import Path

import typer
from gensim.models import KeyedVectors
from wefe.debias.hard_debias import HardDebias
from wefe.metrics import WEAT
from wefe.query import Query
from wefe.word_embedding_model import WordEmbeddingModel

import core
from core.bias.stereotype_metrics import PERMUTATIONS
from core.bias.wordlists import load_word_list

from .timing import fresh_home, seconds, show


def main(vectors: Path) -> None:
    words = load_word_list("gender")
    query = Query(
        list(words.roles.values()), [list(side) for side in zip(*words.defining_sets, strict=True)]
    )

    def read() -> KeyedVectors:
        return KeyedVectors.load_word2vec_format(vectors, binary=True)

    def their_hard() -> object:
        fitted = HardDebias().fit(model, words.defining_sets, words.defining_sets)
        return fitted.transform(model, ignore=[*words.identity_words, *words.keep], copy=True)

    with fresh_home():
        converting, ours, model = (
            seconds(lambda: core.load_embedding(vectors)),
            core.load_embedding(vectors),
            WordEmbeddingModel(read()),
        )
        pairs = {
            "Hard debiasing of every word (WEFE)": (
                lambda: core.debias(ours, words, "hard", k=1).matrix(),
                their_hard,
            ),
            f"WEAT, {PERMUTATIONS:,} permutations (WEFE)": (
                lambda: core.measure_bias(ours, words, metrics=["weat"]),
                lambda: WEAT().run_query(
                    query, model, calculate_p_value=True, p_value_iterations=PERMUTATIONS
                ),
            ),
            "A second opening (gensim)": (
                lambda: core.load_embedding(vectors).lookup(["she"]),
                read,
            ),
        }
        times = {name: (seconds(own, 5), seconds(peer)) for name, (own, peer) in pairs.items()}
    show(
        [[name, own, peer, round(peer / own)] for name, (own, peer) in times.items()],
        f"{len(ours):,} words",
        "hatelens, s",
        "Peer, s",
        "Times as fast",
    )
    print(f"The first opening, which converts the file: {converting:.1f} s")


if __name__ == "__main__":
    typer.run(main)
