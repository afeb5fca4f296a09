"""A Hugging Face model and its tokenizer, at a pinned revision."""

import hashlib
import threading
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..download import MINILM, MINILM_REVISION, hub_file, owner_only
from ..errors import HatelensError, blaming
from ..home import checksum
from ..text import Words
from .network import Network
from .runtime import autocast, device
from .windows import Batch, Windows, cut_windows

_LOADING = threading.Lock()  # transformers sets torch's global state while it builds a model


def revision_of(name: str) -> str:
    """The hub's current commit for a model, or a checksum of the weights in a folder."""
    if name != MINILM:
        owner_only(f"load {name}")
    if Path(name).is_dir():
        files = sorted([*Path(name).glob("*.safetensors"), *Path(name).glob("*.bin")])
        return hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()
    return MINILM_REVISION if name == MINILM else hub_file(name, "config.json").parent.name


class Encoder(nn.Module):
    def __init__(
        self, name: str, revision: str = "", classifier: bool = False, depth: int = -1
    ) -> None:
        """With a `depth`, only that many layers are loaded."""
        super().__init__()
        with _LOADING:  # its lazy imports are not safe in two threads either
            import transformers as hf

        hf.logging.set_verbosity_error()
        hf.logging.disable_progress_bar()
        self.name, self.revision = name, revision or revision_of(name)
        if revision and Path(name).is_dir() and revision_of(name) != revision:
            raise HatelensError(f"The weights in {name} have changed since training. Train again.")
        options = {"revision": self.revision, "trust_remote_code": False}
        with (
            _LOADING,
            blaming(f"Could not load '{name}' (check the name and the network)", Exception),
        ):
            auto = hf.AutoModelForSequenceClassification if classifier else hf.AutoModel
            # Plain attention is the faster at these lengths.
            self.model, report = auto.from_pretrained(
                name,
                dtype=torch.float32,
                attn_implementation="eager",
                output_loading_info=True,
                **({"num_hidden_layers": depth} if depth > 0 else {}),
                **options,
            )
            loaded = hf.AutoTokenizer.from_pretrained(name, **options)
            # A bare tokenizer has no per-call settings, so threads can share it.
            self.tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
        if classifier and report["missing_keys"]:
            raise HatelensError(f"'{name}' is not a trained text classifier. Choose one that is.")
        if self.model.config.is_encoder_decoder and not classifier:
            raise HatelensError(f"'{name}' is an encoder-decoder. Choose an encoder, such as BERT.")
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        probe = self.tokenizer.encode("a")
        inner = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.before, self.after = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        self.width: int = self.model.config.hidden_size
        self.eval().requires_grad_(False).to(device())

    def unfreeze(self) -> None:
        """Train all but the token table, which is half the size and gains little."""
        for name, parameter in self.model.named_parameters():
            parameter.requires_grad_(not name.startswith("pooler"))
        self.model.get_input_embeddings().requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        """Never with dropout: on a CPU its random numbers take a quarter of each step."""
        return super().train(False)

    def read(self, posts: Sequence[Words], special: bool = True) -> Windows:
        joined = [post.joined() for post in posts]
        encodings = self.tokenizer.encode_batch(
            [text for text, _ in joined], add_special_tokens=False
        )
        pieces, first = [], 0
        for (_, ends), encoding in zip(joined, encodings, strict=True):
            words = [first + bisect_left(ends, end) for _, end in encoding.offsets]
            pieces.append((encoding.ids, words))
            first += len(ends)
        return cut_windows(pieces, *((self.before, self.after) if special else ([], [])))

    def embed(self, batch: Batch) -> Tensor:
        return self.model.get_input_embeddings()(batch.tokens)

    def forward(self, batch: Batch, inputs: Tensor | None = None, **options: bool) -> dict:
        inputs = self.embed(batch) if inputs is None else inputs
        with autocast():
            return self.model(inputs_embeds=inputs, attention_mask=batch.mask.long(), **options)

    def vectors(self, batch: Batch, inputs: Tensor | None = None, layer: int = -1) -> Tensor:
        """(windows, length, d) unit token vectors. A batch from the cache holds them already."""
        if batch.tokens.ndim == 3:
            return batch.tokens
        output = self(batch, inputs, output_hidden_states=layer != -1)
        states = output["last_hidden_state"] if layer == -1 else output["hidden_states"][layer]
        return nn.functional.normalize(states.float(), dim=-1)


class EncoderNetwork(Network):
    """A network that reads through an encoder."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def read(self, posts: Sequence[Words]) -> Windows:
        return self.encoder.read(posts)

    def embed(self, batch: Batch) -> Tensor:
        return self.encoder.embed(batch)
