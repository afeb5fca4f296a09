"""Pieces of a table into one Parquet file, in which a column must have one type throughout."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .cells import as_text, plain_cell

_EXACT = 2**53  # the largest whole number that a float keeps


def write_parquet(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """By way of a file for each piece, since a column's type may show only in a late one."""
    with tempfile.TemporaryDirectory() as folder:
        parts = []
        try:
            for number, chunk in enumerate(chunks):
                chunk.to_pickle(part := Path(folder, str(number)))
                parts.append(part)
        finally:  # a run that is stopped keeps its rows
            if parts:
                _merge(parts, file)


def _merge(parts: list[Path], file: BinaryIO) -> None:
    mixed = _mixed_columns(map(pd.read_pickle, parts))
    for part in parts:
        chunk = pd.read_pickle(part)
        for name in chunk.columns:
            if len(chunk) and chunk[name].isna().all():
                chunk[name] = None  # which fits any type
            elif name in mixed:
                chunk[name] = [_text(cell) for cell in chunk[name].astype(object)]
        chunk.to_parquet(part, index=False)
    schema = _unified(map(pq.read_schema, parts))
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(pq.read_table(part).cast(schema))


def _text(cell: object) -> str | None:
    value = plain_cell(cell)
    return None if value is None else as_text(value)


def _unified(schemas: Iterable[pa.Schema]) -> pa.Schema:
    return pa.unify_schemas(list(schemas), promote_options="permissive")


def _mixed_columns(chunks: Iterable[pd.DataFrame]) -> set[str]:
    """The columns that no type can hold exactly, such as one of `false` and timestamps."""
    types: dict[str, set[pa.DataType]] = defaultdict(set)
    mixed, long = set(), set()
    for chunk in chunks:
        for name in chunk.columns:
            if (cells := chunk[name].dropna()).empty:
                continue
            try:
                array = pa.array(cells)
            except (pa.ArrowException, OverflowError, UnicodeError):
                mixed.add(name)
                continue
            types[name].add(array.type)
            if pa.types.is_integer(array.type) and not cells.between(-_EXACT, _EXACT).all():
                long.add(name)
            if cells.dtype == object and len({isinstance(cell, bool) for cell in cells}) > 1:
                mixed.add(name)  # Arrow would take false for 0.0
    for name, found in types.items():
        try:
            common = _unified(pa.schema([("cell", each)]) for each in found).field(0).type
        except pa.ArrowException:
            mixed.add(name)
            continue
        if "struct<>" in str(common) or (name in long and pa.types.is_floating(common)):
            mixed.add(name)  # Parquet has no empty object, and a float would round an id
    return mixed
