"""Time and memory as inputs grow: a vocabulary the size of Google News, and a long file of posts.

python -m benchmarks.scale words [--small 343000] [--large 3000000]
python -m benchmarks.scale posts [--small 20000] [--large 200000]
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import core
from core.datasets.mix import DEV_SUITE

from .timing import command, fresh_home, seconds, show

app = typer.Typer()


def write_vectors(path: Path, count: int, width: int = 300) -> Path:
    """Random vectors for `builtin`'s words, and then for made-up ones."""
    real, random = core.load_embedding("builtin").store.words.to_pylist(), np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (count, width))
        for start in range(0, count, 10_000):
            rows = random.standard_normal((min(10_000, count - start), width), np.float32)
            names = (real[i] if i < len(real) else f"word_{i}" for i in range(start, count))
            file.writelines(
                b"%s %s\n" % (n.encode(), row.tobytes())
                for n, row in zip(names, rows, strict=False)
            )
    return path


def write_posts(path: Path, count: int, sentences: int = 2) -> Path:
    """Posts that all differ: each is sentences of the development suite, and a number."""
    texts = pd.read_csv(DEV_SUITE)["text"].to_numpy()
    drawn = np.random.default_rng(0).choice(texts, (sentences, count)).T
    rows = [f"{' '.join(parts)} #{number}" for number, parts in enumerate(drawn)]
    pd.DataFrame({"id": range(count), "text": rows}).to_csv(path, index=False)
    return path


def vocabulary_costs(count: int) -> dict[str, float]:
    with fresh_home() as folder:
        path = write_vectors(Path(folder, "vectors.bin"), count)
        costs = dict(zip(("Converting, s", "Converting, MB"), command("bias", path), strict=True))
        name = core.load_embedding(path).name
        path.unlink()

        def measure(method: str) -> object:
            return core.measure_bias(core.debias(core.load_embedding(name), method=method))

        for method in ("hard", "soft"):
            costs[f"Metrics after {method}, s"] = seconds(partial(measure, method), 5)
        exporting = command("debias", name, "--out", Path(folder, "fair.bin"))
        return costs | dict(zip(("Exporting, s", "Exporting, MB"), exporting, strict=True))


def scoring_costs(count: int, model: str = "space") -> dict[str, float]:
    with fresh_home() as folder:
        source, out = write_posts(Path(folder, "posts.csv"), count, 1), Path(folder, "out.csv")
        command("classify", "--model", model, "a post")  # its first use compiles it
        taken = command("classify", "--model", model, "--input", source, "--out", out)
        return dict(zip(("Seconds", "Private MB"), taken, strict=True)) | {
            "Rows": len(pd.read_csv(out))
        }


def _compare(small: dict[str, float], large: dict[str, float], *sizes: int) -> None:
    rows: list[list[object]] = [
        [n, f"{small[n]:,.2f}", f"{large[n]:,.2f}", large[n] / small[n]] for n in small
    ]
    show(rows, "", *(f"{size:,}" for size in sizes), "Ratio")


@app.command()
def words(small: int = 343_000, large: int = 3_000_000) -> None:
    _compare(vocabulary_costs(small), vocabulary_costs(large), small, large)


@app.command()
def posts(small: int = 20_000, large: int = 200_000) -> None:
    _compare(scoring_costs(small), scoring_costs(large), small, large)


if __name__ == "__main__":
    app()
