"""word2vec, GloVe and fastText files, plain or gzipped, a block at a time. None is unpickled."""

import codecs
import gzip
import tempfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import IO

import numpy as np

from ..errors import HatelensError, as_user_error
from ..progress import Progress, silent
from ..workspace.text_files import most_unpacked

Block = tuple[list[str], np.ndarray]

ROWS = 8192
MAX_DIMENSIONS = 8192
MAX_LINE = 32 * MAX_DIMENSIONS
MAX_TOKEN = 100  # bytes after a token's first space
MAX_WORDS = 20_000_000
FASTTEXT = (793712314).to_bytes(4, "little")  # the first bytes of a fastText model


def read_vectors(path: Path, progress: Progress = silent) -> Iterator[Block]:
    """Words and their float32 rows, in the file's order. The format is told from the content."""
    failure = f"Cannot read {path.name} as word2vec, GloVe or fastText vectors"
    with as_user_error(failure, OSError, EOFError, ValueError, zlib.error), path.open("rb") as raw:
        file: IO[bytes] = gzip.open(raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw  # type: ignore[assignment]  # noqa: SIM115
        promised, blocks = _open(file, most := most_unpacked(path))
        count = 0
        for words, rows in blocks:
            if not (finite := np.isfinite(rows).all(axis=1)).all():
                raise ValueError(f"the row for '{words[finite.argmin()]}' holds NaN or infinity")
            if (count := count + len(words)) > MAX_WORDS or file.tell() > most:
                raise ValueError(
                    f"it is over the limit of {MAX_WORDS:,} words, or of {most >> 20:,} MB unpacked"
                )
            progress(f"Converting {path.name}", raw.tell(), path.stat().st_size)
            yield words, rows
        if promised not in (None, count) or not count:
            raise HatelensError(
                f"{path.name} has {count:,} rows, but its header promises {promised or 0:,}. "
                "It may have been cut short: get it again."
            )


def _open(file: IO[bytes], most: int) -> tuple[int | None, Iterator[Block]]:
    magic = file.read(4)
    file.seek(0)
    if magic == FASTTEXT:
        return None, _fasttext(file, most)
    lines = (line for line in iter(lambda: file.readline(MAX_LINE), b"") if line.strip())
    first = next(lines, b"").removeprefix(codecs.BOM_UTF8)
    if b"\r" in first.strip():
        raise ValueError("its lines end in a carriage return alone. Save it with Unix line ends")
    fields = first.split()
    if len(fields) == 2 and all(field.isdigit() for field in fields):
        count, width = map(int, fields)
        if not 1 < width <= MAX_DIMENSIONS:
            raise ValueError(f"it has {width} dimensions, and the range is 2 to {MAX_DIMENSIONS}")
        start = file.tell()
        binary = _trailing_numbers(next(lines, b"")) < 2
        file.seek(start)
        return count, _binary(file, width) if binary else _text(lines, width)
    if _trailing_numbers(first) < 2:
        known = {
            b"<": "a web page",
            b"\x80": "a pickle, which could run code",
            b"PK": "a zip archive",
        }
        what = next((known[k] for k in known if first.lstrip().startswith(k)), "something else")
        raise ValueError(f"it is {what}, with no word and numbers on its first line")
    top = [first, *islice(lines, 20)]  # the first alone may start with a token such as "route 66"
    width = max(2, median_low(map(_trailing_numbers, top)))
    return None, _text(chain(top, lines), width)


def _fasttext(file: IO[bytes], most: int) -> Iterator[Block]:
    """Each word's vector, with its n-grams in it. The model is in memory while it is converted."""
    from gensim.models.fasttext import load_facebook_vectors

    with tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder, "model.bin")).open("wb") as plain:
            plain.writelines(islice(iter(lambda: file.read(1 << 20), b""), most >> 20))
        with as_user_error("This fastText model is cut short, quantised or damaged", Exception):
            vectors = load_facebook_vectors(str(copy))
    for start in range(0, len(vectors.index_to_key), ROWS):
        yield vectors.index_to_key[start : start + ROWS], vectors.vectors[start : start + ROWS]


def _trailing_numbers(line: bytes) -> int:
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _text(lines: Iterator[bytes], width: int) -> Iterator[Block]:
    while block := list(islice(lines, ROWS)):
        words, numbers = [], []
        for line in block:
            word, _, rest = line.rstrip().replace(b"\t", b" ").partition(b" ")
            if rest.count(b" ") != width - 1:  # a token with spaces in it, or a faulty row
                word, rest = _split_row(line, width)
            words.append(word.decode(errors="replace"))
            numbers.append(rest)
        yield words, np.loadtxt(numbers, np.float32, comments=None, ndmin=2)


def _split_row(line: bytes, width: int) -> tuple[bytes, bytes]:
    """The last fields are the vector, and all before them is the token."""
    fields, count = line.split(), _trailing_numbers(line)
    if count < width or (count > width and _is_like(fields[-width - 1], fields[-width:])):
        name = fields[0].decode(errors="replace")[:40]
        raise ValueError(f"the row for '{name}' does not have {width} numbers, but {count}")
    return line.rsplit(None, width)[0], b" ".join(fields[-width:])


def _is_like(number: bytes, vector: list[bytes]) -> bool:
    """Whether it is as small and as precise as a vector's numbers, unlike the 66 of "route 66"."""
    decimals, *others = (len(field.partition(b".")[2]) for field in [number, *vector])
    small = abs(float(number)) <= 2 * max(abs(float(field)) for field in vector)
    return small and decimals >= min(2, max(others))


def _binary(file: IO[bytes], width: int) -> Iterator[Block]:
    rest = b""
    while block := file.read(ROWS * 4 * width):
        data = rest + block
        words, rows, rest = _binary_rows(data, width, spaced=False)
        if not _is_plausible(rows):
            words, rows, rest = _binary_rows(data, width, spaced=True)
        if len(rest) > MAX_LINE:
            break
        if words:
            yield words, rows
    if rest.strip():
        raise ValueError("it ends in the middle of a row, so it was cut short or is another format")


def _binary_rows(data: bytes, width: int, spaced: bool) -> tuple[list[str], np.ndarray, bytes]:
    """The whole rows, and the bytes left over. With `spaced`, a token may hold spaces."""
    size, at, words, rows = 4 * width, 0, [], []
    while (space := data.find(b" ", at)) >= 0 and space + size < len(data):
        if spaced and (space := _end_of_token(data, space, size)) + size >= len(data):
            break
        words.append(data[at:space].lstrip(b"\n").decode(errors="replace"))
        at = space + 1 + size
        rows.append(data[space + 1 : at])
    return words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, width), data[at:]


def _end_of_token(data: bytes, first: int, size: int) -> int:
    """The first space after which a vector starts. Text read as floats is far out of range."""
    space = first
    while space >= 0 and data[first:space].decode(errors="replace").isprintable():
        row = data[space + 1 : space + 1 + size]
        if len(row) < size or _is_plausible(np.frombuffer(row, "<f4")):
            return space
        space = data.find(b" ", space + 1, first + MAX_TOKEN)
    return first


def _is_plausible(numbers: np.ndarray) -> bool:
    sizes = np.abs(numbers)
    return bool(((sizes < 1e6) & ((sizes > 1e-15) | (sizes == 0))).all())
