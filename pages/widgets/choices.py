"""Choosing a model, a data set, an embedding and its debiasing."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

import core
from core.bias.costs import STRENGTHS
from core.bias.defaults import STRENGTH, K
from core.bias.methods import METHODS, method_title
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import SHIPPED, word_lists
from core.datasets.dataset import is_on_disk
from core.datasets.titles import DATASETS, dataset_title
from core.detectors.kinds import KINDS
from core.detectors.store import HUB, model_title, shipped_models
from core.embeddings import BUILTIN, FREQUENT
from core.embeddings.catalogue import PUBLISHED, converted, embedding_title
from core.errors import HatelensError
from core.tables.labels import HATE, OFFENSIVE
from core.training.remedies import REMEDIES
from pages.widgets import controls
from pages.widgets.frame import escape_markdown
from pages.widgets.glossary import GLOSSARY, defined
from pages.widgets.manage import manage_model
from pages.widgets.memory import on_this_page
from pages.widgets.visitors import current_workspace

UPLOAD, NOTHING = "Your own table…", "Nothing"
OTHER = "A Hugging Face classifier…"
POSITIVES = {HATE: "Hate alone", OFFENSIVE: "Hate and offence"}


def explained(meanings: Iterable[tuple[str, str]]) -> str:
    """Help that says what each option is."""
    return "\n".join(f"- **{name}.** {meaning}" for name, meaning in meanings)


ABOUT_MODELS = explained((kind.label, kind.about) for kind in KINDS.values())
ABOUT_METHODS = explained((method_title(name), method.about) for name, method in METHODS.items())
ABOUT_REMEDIES = explained((remedy.title, remedy.about) for remedy in REMEDIES.values())


def pick_named(
    label: str, titles: Mapping[str, str], key: str, default: str = controls.FIRST, **more: Any
) -> str:
    """One of the things on this machine, by name.

    A link may name one that is not here. That is an error, since the default would mislead.
    """
    absent = {}
    if asked := on_this_page(key):
        try:
            controls.option_for(titles, asked)
        except ValueError:
            absent = {str(asked): str(asked)[:80]}
    chosen = controls.select(label, {**titles, **absent}, key, default, **more)
    if chosen in absent:
        raise HatelensError(
            f"'{absent[chosen]}' is not on this machine. Choose another under “{label}”."
        )
    return chosen


def pick_model(label: str, names: list[str], key: str, width: int = 230) -> str:
    titles = {name: model_title(name) for name in names}
    chosen = pick_named(label, titles, key, width=width, help=ABOUT_MODELS)
    if chosen not in (NOTHING, OTHER):
        manage_model(chosen, key)
    return chosen


def model_names(variants: bool = True) -> list[str]:
    """All models; without `variants`, the shipped GRUs count as one."""
    names = [card.name for card in core.list_models(current_workspace())]
    return [
        name
        for name in names
        if variants or not (name.startswith("gru-") and name in shipped_models())
    ]


def type_hub_model(key: str, label: str = "Hugging Face repository") -> str:
    """The name of the classifier that was typed, or nothing."""
    repository = controls.line(
        label,
        key,
        placeholder="unitary/toxic-bert",
        width=230,
        help="Add @REVISION to choose a version, and #LABEL to say which label means hate.",
    )
    return repository and HUB + repository.removeprefix(HUB)


def dataset_titles(names: Iterable[str]) -> dict[str, str]:
    return {name: dataset_title(name) for name in names}


def about_datasets(names: Iterable[str]) -> str:
    return explained(DATASETS[name] for name in names if name in DATASETS)


def describe_datasets(*names: str) -> None:
    """A line on what each public set is."""
    if lines := ["**{}.** {}".format(*DATASETS[name]) for name in names if name in DATASETS]:
        st.caption(" ".join(lines))


def trainable_datasets(names: Iterable[str]) -> list[str]:
    """For a visitor, only those that need no download."""
    return [
        name
        for name in names
        if name not in ("hatecheck", "goemotions")  # a test suite, and a set with no hate
        and (current_workspace().is_owner or is_on_disk(name, current_workspace()))
    ]


def embedding_titles() -> dict[str, str]:
    workspace = current_workspace()
    names = [BUILTIN, *(PUBLISHED if workspace.is_owner else ()), *converted(workspace)]
    return {name: embedding_title(name) for name in names}


def word_list_titles() -> dict[str, str]:
    names = word_lists(current_workspace())
    return {name: name.capitalize() if name in SHIPPED else name for name in names}


@contextmanager
def expert_settings() -> Iterator[list[str]]:
    """A fold. Add each setting that is not the default to the list, and it is named outside."""
    changed: list[str] = []
    with st.popover("Expert settings", icon=":material/tune:"):
        yield changed
    if changed:
        st.caption(escape_markdown("; ".join(changed)), width="content")


def pick_debiasing(embedding: str, key: str, usual: str) -> EmbeddingVariant:
    """The choices that are always in sight. `pick_settings` has the rest."""
    bias = pick_named("Bias", word_list_titles(), "bias", width=135, help=defined("Word list"))
    titles = {name: method_title(name) for name in METHODS}
    method = pick_named("Debiasing", titles, key, usual, width=150, help=ABOUT_METHODS)
    strength = STRENGTH
    if "strength" in METHODS[method].settings:
        strength = controls.steps(
            "Strength, λ", STRENGTHS, "strength", STRENGTH, width=200, help=GLOSSARY["λ"]
        )
    return EmbeddingVariant(embedding, bias, method, strength=strength)


def pick_variant(usual: str = "hard") -> EmbeddingVariant:
    about = [(it.title, it.about) for it in PUBLISHED.values()]
    about.insert(0, (embedding_title(BUILTIN), "The default detector's own word vectors."))
    tip = f"{defined('Embedding')}\n\n{explained(about)}"
    embedding = pick_named("Embedding", embedding_titles(), "embedding", width=250, help=tip)
    return pick_debiasing(embedding, "method", usual)


def pick_settings(variant: EmbeddingVariant, changed: list[str]) -> EmbeddingVariant:
    """For inside `expert_settings`."""
    k, frequent, settings = K, FREQUENT, METHODS[variant.debias].settings
    if "k" in settings:
        k = controls.slider("Bias directions, k", 1, 7, "k", K, help=GLOSSARY["k"])
    if "frequent" in settings:
        frequent = pick_frequent("Words to learn from")
    if k != K:
        changed.append(f"k = {k}")
    if frequent != FREQUENT:
        changed.append(f"{frequent:,} words")
    return replace(variant, k=k, frequent=frequent)


def pick_frequent(label: str, **more: Any) -> int:
    most = current_workspace().quotas.frequent_words
    counts = (5_000, 10_000, 20_000, FREQUENT, 100_000, 200_000, 500_000)
    options = {count: f"{count:,}" for count in counts if count <= most}
    tip = "This many of the embedding's most frequent words."
    return controls.steps(label, options, "frequent", FREQUENT, help=tip, **more)


def with_settings(variant: EmbeddingVariant) -> EmbeddingVariant:
    """With a fold of its own, if its method has any such setting."""
    if not set(METHODS[variant.debias].settings) - {"strength"}:
        return variant
    with expert_settings() as changed:
        return pick_settings(variant, changed)
