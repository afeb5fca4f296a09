"""Tables of a model's results on a named data set: shipped, or kept from an earlier run."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..datasets.export import write_table
from ..home import ASSETS, checksum, own, trim
from .store import model_file

MAX_BYTES = 1 << 30


@dataclass(frozen=True)
class Shelf:
    """They open with no model and no data set. A table's `attrs` say how it was made."""

    kind: str

    def get(self, model: str, dataset: str) -> pd.DataFrame | None:
        shipped = ASSETS / "results" / self.kind / dataset / f"{model}.parquet"
        with suppress(OSError, ValueError):  # missing, or damaged
            table = pd.read_parquet(shipped if shipped.exists() else self._kept(model, dataset))
            table.attrs["shipped"] = shipped.exists()
            return table
        return None

    def put(self, table: pd.DataFrame, model: str, dataset: str) -> None:
        trim(own("cache", self.kind), MAX_BYTES)
        write_table(table, self._kept(model, dataset))

    def _kept(self, model: str, dataset: str) -> Path:
        return own("cache", self.kind) / f"{checksum(model_file(model))[:24]}-{dataset}.parquet"


LEXICONS, AUDITS = Shelf("lexicons"), Shelf("audits")


def provenance(table: pd.DataFrame) -> str:
    origin = "Shipped with hatelens" if table.attrs.get("shipped") else "Computed on this machine"
    return "{}, from {data}; credit: {credit}. Command: {command}".format(origin, **table.attrs)
