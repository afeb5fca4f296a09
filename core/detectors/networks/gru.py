"""Sun's detector: a bidirectional GRU over a frozen, possibly debiased, embedding."""

from torch import Tensor, nn

from ..vectors import VectorReader
from .network import Inputs, Network


class GruNetwork(Network):
    def __init__(self, reader: VectorReader, units: int) -> None:
        super().__init__(reader)
        self.gru = nn.GRU(reader.embedding.dimensions, units, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.head = nn.Linear(2 * units, 1)

    def score(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, None]:
        vectors = inputs.tokens if embedded is None else embedded  # (windows, length, d)
        vectors = vectors * self.gru.input_size**0.5 / 2  # entries of the size the gates expect
        with self.autocast():
            states = self.gru(vectors)[0]  # (windows, length, 2·units)
        strongest = states.masked_fill(~inputs.mask[..., None], -1).max(1).values
        return self.head(self.dropout(strongest.float()))[:, 0], None
