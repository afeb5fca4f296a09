"""A Hugging Face model and its tokenizer, at a pinned revision."""

import hashlib
import threading
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from ...errors import HatelensError, as_user_error
from ...workspace.cache import remembered_checksum
from ...workspace.folders import Workspace
from ...workspace.hub import MINILM, MINILM_REVISION, downloading, hub_file, is_cached
from ..readers import PieceReader, TransformersReader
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
    repository, _, revision = name.partition("@")
    return hub_file(repository, "config.json", revision or None).parent.name


def load_pretrained(
    name: str, revision: str, workspace: Workspace, classifier: bool = False, depth: int = -1
) -> tuple[Any, Any]:
    """The model and tokenizer of a folder, `REPOSITORY` or `REPOSITORY@REVISION`."""
    with _LOADING:  # its lazy imports are not safe in two threads either
        import transformers as hf

    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    if name != MINILM:
        workspace.require_owner(f"load {name}")
    is_folder = Path(name).is_dir()
    if is_folder and revision_of(name, workspace) != revision:
        raise HatelensError(f"The weights in {name} have changed since training. Train again.")
    source = name if is_folder else name.partition("@")[0]
    on_disk = is_folder or is_cached(source, revision)
    options = {"revision": revision, "trust_remote_code": False, "local_files_only": on_disk}
    with (
        _LOADING,
        as_user_error(f"Could not load '{name}'", Exception)
        if on_disk
        else downloading(source, revision),
    ):
        config = hf.AutoConfig.from_pretrained(source, **options)
        if depth > 0:
            config.num_hidden_layers = min(depth, config.num_hidden_layers)
        config.use_cache = False  # which only helps to generate text
        tokenizer = hf.AutoTokenizer.from_pretrained(source, **options)
        auto = hf.AutoModelForSequenceClassification if classifier else hf.AutoModel
        model, report = auto.from_pretrained(
            source,
            config=config,
            dtype=torch.float32,
            attn_implementation="eager",  # the faster at these lengths
            output_loading_info=True,
            **options,
        )
    if classifier and report["missing_keys"]:
        raise HatelensError(f"'{name}' is not a trained text classifier. Choose one that is.")
    return model, tokenizer


class Encoder(Body):
    def __init__(
        self, name: str, workspace: Workspace, revision: str = "", depth: int = -1
    ) -> None:
        """With a `depth`, at most that many layers are loaded."""
        super().__init__()
        self.name, self.revision = name, revision or revision_of(name, workspace)
        model, tokenizer = load_pretrained(name, self.revision, workspace, depth=depth)
        self.model = model.get_encoder() if model.config.is_encoder_decoder else model
        self.reader = (
            PieceReader(tokenizer.backend_tokenizer.to_str())
            if tokenizer.is_fast
            else TransformersReader(tokenizer)
        )
        self.width: int = self.model.config.hidden_size
        # The first DeBERTa masks attention with a number that bfloat16 cannot hold.
        self.needs_float32 = self.model.config.model_type == "deberta"
        self.eval().requires_grad_(False)

    def unfreeze(self) -> None:
        """Train all but the token table, which is half the size and gains little."""
        for name, parameter in self.model.named_parameters():
            parameter.requires_grad_(not name.startswith("pooler"))
        self.model.get_input_embeddings().requires_grad_(False)

    @property
    def is_deep(self) -> bool:
        return self.model.config.num_hidden_layers >= 12

    def freeze_lowest_third(self) -> None:
        """Those layers change least in fine-tuning, and a step is a third faster without them."""
        depth = self.model.config.num_hidden_layers
        for name, parameter in self.model.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), None)
            if name.startswith("embeddings") or (layer is not None and layer < depth // 3):
                parameter.requires_grad_(False)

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
