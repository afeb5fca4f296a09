"""Other people's models: as classifiers beside their own pipelines, and as encoders."""

import numpy as np
import pytest
import torch
import transformers as hf

import core
from core.detectors.anchors import load_anchors
from core.detectors.card import Card, Recipe
from core.detectors.loading import restore
from core.detectors.networks.encoder import Encoder
from core.detectors.networks.network import to_inputs
from core.detectors.networks.runtime import TorchRuntime
from core.detectors.networks.space import SpaceNetwork
from core.detectors.neural import NeuralDetector
from core.text.words import split_words
from core.training.train import fit_model
from tests.families import FAMILIES, POSITIONS, save_classifier

TYPED = [
    "I h4te you all.",
    "I hate you all.",
    "a",
    "  Sooooo   n i c e,\n@someone &amp; https://example.org 😀 ",
    "ｈａｔｅ you\u200b all ’",
    "<s>no</s> [SEP] yes <|endoftext|>",
    "<s>no<s> [SEP] yes <|endoftext|>",
    "x " * 60 + "and they all must go, I think",  # longer than our own models' window
]


@pytest.fixture(scope="module", params=FAMILIES)
def folder(request, tmp_path_factory):
    return str(save_classifier(request.param, tmp_path_factory.mktemp(request.param)))


@pytest.fixture(scope="module")
def classifier(folder):
    return core.load_detector(f"hf:{folder}")


@pytest.fixture(scope="module")
def posts(posts_file):
    return core.load_dataset(posts_file, hate_labels=["hate"])


def test_a_classifier_scores_the_text_as_typed_as_its_pipeline_does(folder, classifier):
    rows = hf.pipeline("text-classification", folder, top_k=None)(TYPED)
    theirs = [next(s["score"] for s in row if s["label"] == "hate") for row in rows]
    assert abs(theirs[0] - theirs[1]) > 1e-4  # or a repair would go unseen
    assert classifier.predict(TYPED) == pytest.approx(theirs, abs=1e-5)
    assert [e.p_hate for e in classifier.explain(TYPED)] == pytest.approx(theirs, abs=1e-5)


def test_a_classifiers_gradients_are_those_of_the_score_that_it_gives(classifier):
    network = classifier.runtime.network
    inputs = to_inputs(next(network.reader.read([split_words(TYPED[0])] * 2).batches(99)), "cpu")
    assert network(inputs, network.embed(inputs)) == pytest.approx(network(inputs), abs=1e-5)
    words = classifier.explain([TYPED[0]])[0].words
    assert list(words["word"]) == ["I", "h4te", "you", "all", "."]
    assert (words["contribution"] != 0).all()


def test_each_token_of_a_classifier_belongs_to_the_word_that_it_spells(classifier):
    reader = classifier.runtime.reader
    windows = reader.read([split_words("they love you, all"), split_words("so do we")])
    spelled = [reader.tokenizer.decode(windows.ids[windows.word == word]) for word in range(8)]
    assert [word.strip(" @") for word in spelled] == [
        "they",
        "love",
        "you",
        ",",
        "all",
        "so",
        "do",
        "we",
    ]


def test_a_classifier_reads_to_the_end_of_any_text(classifier):
    long = "x " * 7 * POSITIONS
    scores = classifier.predict([long + "you", long + "hate", "", " ", "half \ud83d"])
    assert np.isfinite(scores).all()
    assert scores[0] != scores[1]


def test_an_encoder_gives_its_models_own_vectors_whatever_the_padding(folder, workspace):
    model, tokenizer = (
        hf.AutoModel.from_pretrained(folder),
        hf.AutoTokenizer.from_pretrained(folder),
    )
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    encoder, padded = Encoder(folder, workspace), 0
    for text in ("they love you, all", "we do", "so it is"):
        theirs = model(tokenizer(text, return_tensors="pt")["input_ids"]).last_hidden_state[0]
        inputs = to_inputs(next(encoder.reader.read([split_words(text)]).batches(99)), "cpu")
        ours = encoder.vectors(inputs)[inputs.mask]
        assert torch.allclose(ours, torch.nn.functional.normalize(theirs), atol=1e-4)
        padded += int((~inputs.mask).sum())
    assert padded


@pytest.mark.parametrize("layer", [0, 1, 3])
def test_a_saved_ssm_reads_the_layer_that_it_was_trained_on(folder, workspace, monkeypatch, layer):
    monkeypatch.setenv("HATELENS_FLOAT32", "1")
    recipe = Recipe(kind="ssm", encoder=folder, anchors=load_anchors("fahim"), layer=layer)
    network, card = SpaceNetwork(Encoder(folder, workspace), recipe), Card(name="m", recipe=recipe)
    network.embed_anchor_words()
    trained = NeuralDetector(card, TorchRuntime(network)).predict(TYPED)
    restored = restore(card, network.weights(), workspace).predict(TYPED)
    assert restored == pytest.approx(trained, abs=2e-3)


@pytest.mark.parametrize("frozen", [True, False])
def test_a_space_model_trains_on_any_encoder(folder, posts, workspace, monkeypatch, frozen):
    """In bfloat16, as on a GPU or a recent processor."""
    monkeypatch.setattr("core.detectors.networks.network.best_precision", lambda: torch.bfloat16)
    recipe = Recipe(kind="space", encoder=folder, frozen=frozen, epochs=1)
    detector = restore(*fit_model(recipe, posts, "m", workspace), workspace)
    explanations = detector.explain(TYPED)
    assert len({e.logit for e in explanations}) > 2
    for e in explanations:
        assert e.constant + e.words["contribution"].sum() == pytest.approx(e.logit, abs=1e-3)


def test_a_model_whose_tokenizer_is_only_in_python_is_saved_and_opens(tmp_path, posts):
    encoder = str(save_classifier("bertweet", tmp_path))
    trained = core.train("ssm", posts, "on-bertweet", encoder=encoder)
    assert list(core.load_detector("on-bertweet").predict(TYPED)) == list(trained.predict(TYPED))
