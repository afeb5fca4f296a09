"""What a debiasing method fits: an affine map, and the words that it leaves alone or sets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .store import unit

_ROWS = 512  # few enough to stay in the processor's cache through all the steps


@dataclass(frozen=True, eq=False)
class Transform:
    """x ↦ unit(x − (x @ left) @ right + shift), or with no `left`, unit(x @ right + shift)."""

    right: np.ndarray
    left: np.ndarray | None = None
    shift: np.ndarray | None = None
    spared: Collection[str] = ()  # in any letter case
    only: Collection[str] | None = None  # if given, just these spellings move
    fixed: Mapping[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("right", "left", "shift"):
            if (array := getattr(self, name)) is not None:
                object.__setattr__(self, name, np.ascontiguousarray(array, np.float32))

    def affine(self, units: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        # np.dot, because `@` leaves BLAS when there is one direction.
        moved = np.dot(units if self.left is None else np.dot(units, self.left), self.right, out)
        if self.left is not None:
            np.subtract(units, moved, out=moved)
        return moved if self.shift is None else np.add(moved, self.shift, out=moved)

    def _exceptions(self, words: pa.Array) -> np.ndarray:
        """The places of the words that the map does not decide."""
        spared, only, fixed = self._lists
        odd = (
            pc.invert(pc.is_in(words, only))
            if only is not None
            else pc.is_in(pc.utf8_lower(words), spared)
        )
        return np.flatnonzero(pc.or_(odd, pc.is_in(words, fixed)).to_numpy(zero_copy_only=False))

    def __call__(self, words: pa.Array, rows: np.ndarray) -> np.ndarray:
        """New unit rows."""
        moved = np.empty(rows.shape, np.float32)
        for start in range(0, len(rows), _ROWS):
            old, new = rows[start : start + _ROWS], moved[start : start + _ROWS]
            unit(self.affine(old if self.shift is None else unit(old), new), out=new)
        odd = self._exceptions(words)
        moved[odd] = unit(rows[odd])
        for place, word in zip(odd, words.take(odd).to_pylist(), strict=True):
            if word in self.fixed:
                moved[place] = unit(self.fixed[word])
        return moved

    @cached_property
    def _lists(self) -> tuple[pa.Array, pa.Array | None, pa.Array]:
        spared, only, fixed = (
            pa.array(list(w or ()), pa.large_string()) for w in (self.spared, self.only, self.fixed)
        )
        return pc.utf8_lower(spared), None if self.only is None else only, fixed
