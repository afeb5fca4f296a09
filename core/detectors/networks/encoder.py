"""A Hugging Face model and its tokenizer, at a pinned revision."""

import hashlib
import threading
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from ...errors import HatelensError, as_user_error
from ...workspace.cache import remembered_checksum
from ...workspace.folders import Workspace
from ...workspace.hub import MINILM, MINILM_REVISION, downloading, hub_file, is_cached
from ..readers import PieceReader
from .network import Body, Inputs, Network

_LOADING = threading.Lock()  # transformers sets torch's global state while it builds a model


def revision_of(name: str, workspace: Workspace) -> str:
    """A hub model's commit (the cached one, if there is one), or a checksum of a folder's files."""
    if name == MINILM:
        return MINILM_REVISION
    workspace.require_owner(f"load {name}")
    if Path(name).is_dir():
        files = sorted([*Path(name).glob("*.safetensors"), *Path(name).glob("*.bin")])
        checksums = (remembered_checksum(file, workspace.cache) for file in files)
        return hashlib.sha256("".join(checksums).encode()).hexdigest()
    return hub_file(name, "config.json", None).parent.name


class Encoder(Body):
    def __init__(
        self,
        name: str,
        workspace: Workspace,
        revision: str = "",
        classifier: bool = False,
        depth: int = -1,
    ) -> None:
        """With a `depth`, only that many layers are loaded."""
        super().__init__()
        with _LOADING:  # its lazy imports are not safe in two threads either
            import transformers as hf

        hf.logging.set_verbosity_error()
        hf.logging.disable_progress_bar()
        is_folder = Path(name).is_dir()
        if name != MINILM:
            workspace.require_owner(f"load {name}")
        self.name, self.revision = name, revision or revision_of(name, workspace)
        if is_folder and revision_of(name, workspace) != self.revision:
            raise HatelensError(f"The weights in {name} have changed since training. Train again.")
        on_disk = is_folder or is_cached(name, self.revision)
        options = {
            "revision": self.revision,
            "trust_remote_code": False,
            "local_files_only": on_disk,
        }
        with (
            _LOADING,
            as_user_error(f"Could not load '{name}'", Exception)
            if on_disk
            else downloading(name, self.revision),
        ):
            tokenizer = hf.AutoTokenizer.from_pretrained(name, **options)
            self.reader = PieceReader(tokenizer.backend_tokenizer.to_str())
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
        if classifier and report["missing_keys"]:
            raise HatelensError(f"'{name}' is not a trained text classifier. Choose one that is.")
        if self.model.config.is_encoder_decoder and not classifier:
            raise HatelensError(f"'{name}' is an encoder-decoder. Choose an encoder, such as BERT.")
        self.width: int = self.model.config.hidden_size
        self.eval().requires_grad_(False)

    def unfreeze(self) -> None:
        """Train all but the token table, which is half the size and gains little."""
        for name, parameter in self.model.named_parameters():
            parameter.requires_grad_(not name.startswith("pooler"))
        self.model.get_input_embeddings().requires_grad_(False)

    def cast_for_inference(self) -> None:
        """Cast the big matrices once, where autocast would on every call. Norms stay in float32."""
        for module in self.modules():
            if isinstance(module, nn.Linear):
                module.to(self.precision)

    def train(self, mode: bool = True) -> Self:
        """Never with dropout: on a CPU its random numbers take a quarter of each step."""
        return super().train(False)

    def embed(self, inputs: Inputs) -> Tensor:
        return self.model.get_input_embeddings()(inputs.tokens)

    def forward(self, inputs: Inputs, embedded: Tensor | None = None, **options: bool) -> dict:
        embedded = self.embed(inputs) if embedded is None else embedded
        with self.autocast():
            return self.model(inputs_embeds=embedded, attention_mask=inputs.mask.long(), **options)

    def vectors(self, inputs: Inputs, embedded: Tensor | None = None, layer: int = -1) -> Tensor:
        """(windows, length, d) unit token vectors. Inputs from the cache hold them already."""
        if inputs.tokens.ndim == 3:
            return inputs.tokens
        output = self(inputs, embedded, output_hidden_states=layer != -1)
        states = output["last_hidden_state"] if layer == -1 else output["hidden_states"][layer]
        return nn.functional.normalize(states.float(), dim=-1)


class EncoderNetwork(Network):
    """A network that reads through an encoder."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder.reader)
        self.encoder = encoder

    def embed(self, inputs: Inputs) -> Tensor:
        return self.encoder.embed(inputs)


def token_mean(vectors: Tensor, content: Tensor) -> Tensor:
    weights = content / content.sum(1, keepdim=True).clamp(min=1)
    return torch.einsum("bl,bld->bd", weights, vectors)
