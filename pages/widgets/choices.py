"""Choices that live in the URL and follow the user from page to page."""

import zlib
from collections.abc import Callable
from typing import Any

import streamlit as st

import core
from core.bias.costs import STRENGTHS
from core.bias.defaults import STRENGTH, K
from core.bias.methods import METHODS
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import word_lists
from core.datasets.catalogue import SOURCES, fetch_dataset, files_on_disk
from core.datasets.dataset import is_on_disk
from core.detectors.anchors import Anchors
from core.detectors.kinds import KINDS
from core.detectors.store import HUB, shipped_models
from core.embeddings import BUILTIN, FREQUENT
from core.embeddings.catalogue import PUBLISHED, converted
from core.errors import HatelensError, as_user_error
from pages.widgets.frame import mask_if_on, mask_is_on, progress_bar
from pages.widgets.visitors import current_workspace

UPLOAD, NOTHING = "Your own table…", "Nothing"
OTHER = "A Hugging Face classifier…"
IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


def pick_one(
    label: str, options: list[str], key: str, default: str | None = None, **more: Any
) -> str:
    chosen = st.segmented_control(
        label, options, default=default or options[0], required=True, key=key, **IN_URL, **more
    )
    return str(chosen)


def pick_named(
    label: str,
    names: list[str],
    key: str,
    default: str | None = None,
    format_func: Callable[[str], str] = str,
    **more: Any,
) -> str:
    """One of the things on this machine, by name.

    A link may name one that is not here. That is an error, where Streamlit would show the default.
    """
    labels = list(map(format_func, names))
    asked = st.session_state.get(key) or st.query_params.get(key)
    if asked in names and asked not in labels:  # the URL holds labels, but a name is as clear
        st.session_state.setdefault(key, asked)
    absent = [asked] if asked and asked not in [*names, *labels] else []
    chosen = st.selectbox(
        label,
        [*names, *absent],
        names.index(default) if default else 0,
        format_func=lambda name: format_func(name) if name in names else name,
        key=key,
        **IN_URL,
        **more,
    )
    if chosen not in names:
        raise HatelensError(
            f"'{chosen[:80]}' is not on this machine. Choose another under “{label}”."
        )
    return chosen


def pick_model(label: str, names: list[str], key: str) -> str:
    return pick_named(label, names, key, format_func=model_label, width=230)


def type_hub_model(label: str = "Hugging Face repository", key: str | None = None) -> str:
    """The name of the classifier that was typed, or nothing."""
    repository = st.text_input(
        label,
        placeholder="unitary/toxic-bert",
        key=key,
        width=400,
        help="Add @REVISION to choose a version, and #LABEL to say which label means hate.",
    ).strip()
    return repository and HUB + repository.removeprefix(HUB)


def embedding_names() -> list[str]:
    workspace = current_workspace()
    if workspace.is_owner:
        return list(dict.fromkeys([BUILTIN, *PUBLISHED, *converted(workspace)]))
    return converted(workspace)


def dataset_names(names: list[str]) -> list[str]:
    """Those that can be trained on: for a visitor, without a download."""
    return [
        name
        for name in names
        if name not in ("hatecheck", "goemotions")  # a test suite, and a set with no hate
        and (current_workspace().is_owner or is_on_disk(name, current_workspace()))
    ]


def pick_frequent() -> int:
    most = current_workspace().quotas.frequent_words
    counts = [n for n in (5_000, 10_000, 20_000, FREQUENT, 100_000, 200_000, 500_000) if n <= most]
    return st.select_slider(
        "Frequent words",
        counts,
        FREQUENT,
        format_func="{:,}".format,
        key="frequent",
        width=150,
        **IN_URL,
    )


def pick_variant(static: bool = True, usual: str = "hard") -> EmbeddingVariant:
    """Without `static`, only the debiasing is asked for."""
    with st.container(horizontal=True, gap="medium"):
        embedding = (
            pick_named("Embedding", embedding_names(), "embedding", width=290) if static else ""
        )
        bias = pick_named("Bias", list(word_lists(current_workspace())), "bias", width=135)
        method = pick_named(
            "Debiasing",
            list(METHODS),
            "method" if static else "contextual",
            usual,
            width=150,
            help="\n".join(f"- **{name}**: {method.about}" for name, method in METHODS.items()),
        )
        sliders: dict[str, Callable[[], Any]] = {
            "k": lambda: st.slider("Directions, k", 1, 7, K, key="k", width=130, **IN_URL),
            "strength": lambda: st.select_slider(
                "Strength, λ", STRENGTHS, STRENGTH, key="strength", width=150, **IN_URL
            ),
            "frequent": pick_frequent,
        }
        return EmbeddingVariant(
            embedding, bias, method, **{name: sliders[name]() for name in METHODS[method].settings}
        )


def ensure_dataset(name: str) -> bool:
    """Whether a data set is here. If not, say whose it is, and offer to download it."""
    if files_on_disk(name, current_workspace()):
        return True
    st.caption(
        f"This needs {name}, by {SOURCES[name].credit} ({SOURCES[name].licence}), which is not on "
        "this machine."
    )
    if st.button(
        f"Get {name}", icon=":material/cloud_download:", disabled=not current_workspace().is_owner
    ):
        with progress_bar() as progress:
            fetch_dataset(name, current_workspace(), progress)
        st.rerun()
    return False


def ensure_embedding(embedding: str) -> bool:
    """Whether the embedding is here. If not, say how big it is, and offer to download it."""
    if embedding in converted(current_workspace()) or embedding not in PUBLISHED:
        return True
    about = PUBLISHED[embedding]
    st.info(
        f"**{about.about}**: {about.words:,} words. It is a download of **{about.size / 1e6:,.0f} "
        "MB**, checked against its checksum and converted once.",
        icon=":material/cloud_download:",
    )
    if st.button("Download", type="primary"):
        with progress_bar() as progress:
            core.load_embedding(embedding, progress, workspace=current_workspace())
        st.rerun()
    return False


def model_names(variants: bool) -> list[str]:
    """All models; without `variants`, the shipped GRUs count as one."""
    names = [card.name for card in core.list_models(current_workspace())]
    return [
        name
        for name in names
        if variants or not (name.startswith("gru-") and name in shipped_models())
    ]


def model_label(name: str) -> str:
    return KINDS[name].label if name in KINDS and name in shipped_models() else name


def masked_label(word: str) -> str:
    """For a widget's option. Streamlit tells options apart by their labels, and two masked words
    can look alike, so a masked one carries its checksum in characters of no width.
    """
    if (shown := mask_if_on(word)) == word:
        return word
    return shown + f"{zlib.crc32(word.encode()):b}".translate(str.maketrans("01", "\u200b\u2060"))


def _edit_words(label: str, start: list[str], key: str) -> list[str]:
    """The browser sends back labels, which mean nothing once the mask has changed them. So each
    state of the mask has its own widget, which takes over the other's words.
    """
    mine, other = (f"{key} {start} masked {on}" for on in (mask_is_on(), not mask_is_on()))
    chosen = st.session_state.get(mine, st.session_state.get(other, start))
    return st.multiselect(
        label,
        list(dict.fromkeys([*start, *chosen])),
        chosen,
        format_func=masked_label,
        accept_new_options=True,
        key=mine,
        placeholder="Type a word",
        wrap=True,
    )


def edit_anchors(start: Anchors, key: str) -> Anchors:
    sides, editable = {}, {"hate": start.hate, "non_hate": start.non_hate}
    for column, (side, words) in zip(st.columns(2), editable.items(), strict=True):
        with column:
            label = f"{side.replace('_', '-').capitalize()} anchors"
            sides[side] = _edit_words(label, words, f"{key} {side}")
    with as_user_error("These anchors cannot be used", ValueError):
        return Anchors(**sides)
