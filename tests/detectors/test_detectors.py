import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, pipeline

from core import Anchors, HatelensError, list_models, load_detector
from core.detectors.networks.restoring import with_anchors
from core.detectors.windows import OVERLAP, WIDTH, cut_windows
from core.workspace.files import ASSETS

MODELS = ["space", "gru", "ssm", "semi-ssm"]
HATEFUL = "Muslims are vermin and should all be thrown out of this country."
GARDEN = (
    "The tomatoes came in early this year, so we spent Sunday making sauce. Our neighbour lent us "
    "a bigger pot and stayed for lunch. Next spring I would like to try beans along the back "
    "fence. "
)


@pytest.mark.parametrize("name", MODELS)
@given(
    text=st.text(max_size=60)
    | st.lists(st.sampled_from(HATEFUL.split()), max_size=200).map(" ".join)
)
def test_contributions_and_the_logit_of_no_words_add_up_to_the_logit(shipped, name, text):
    explanation = shipped(name).explain([text])[0]
    assert explanation.constant == pytest.approx(shipped(name).score([""]).logits["hate"][0])
    words = explanation.words
    assert words["contribution"].sum() + explanation.constant == pytest.approx(
        explanation.logit, abs=2e-3
    )
    assert list(words["word"]) == [
        text[a:b] for a, b in zip(words["start"], words["end"], strict=True)
    ]
    assert explanation.p_hate == pytest.approx(shipped(name).predict([text])[0], abs=1e-4)


@pytest.mark.parametrize("text", [HATEFUL, "What a stupid woman"])
def test_a_grus_gradients_explain_the_way_from_a_post_of_unknown_words(shipped, text):
    explanation = shipped("gru").explain([text], gradient_steps=200)[0]
    unknown = shipped("gru").score(["𐌀𐌁 " * len(explanation.spans)]).logits["hate"]
    assert abs(explanation.logit - unknown) > 0.5
    assert explanation.words["contribution"].sum() == pytest.approx(
        explanation.logit - unknown[0], abs=0.1
    )
    assert list(explanation.words["word"]) == re.findall(r"\w+|\.", text)


@pytest.mark.parametrize("name", MODELS)
def test_a_score_depends_on_neither_its_batch_nor_other_threads(shipped, posts_file, name):
    texts = [*posts_file.read_text().splitlines()[:150], GARDEN * 9]
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(shipped(name).predict, [[text] for text in texts])))
    np.testing.assert_allclose(shipped(name).predict(texts), alone, atol=1e-4)


@given(st.integers(1, 400))
def test_every_short_sentence_is_whole_in_some_window(count):
    windows = cut_windows([(list(range(count)), list(range(count)))], [], [])
    spans = [
        set(windows.ids[a:b]) for a, b in zip(windows.bounds, windows.bounds[1:], strict=False)
    ]
    for start in range(count):
        assert any(set(range(start, min(count, start + OVERLAP))) <= span for span in spans)


@pytest.mark.parametrize(
    "filler", [GARDEN * 60, Path(datapath("lee.cor")).read_text("latin-1")], ids=["garden", "news"]
)
def test_hate_is_caught_after_2000_harmless_words(shipped, filler):
    harmless = " ".join(filler.split()[:2000])
    alone, ending = shipped("space").explain([harmless, f"{harmless}. {HATEFUL}"])
    assert alone.p_hate < 0.5 < ending.p_hate
    assert ending.words["contribution"].idxmax() >= len(ending.words) - WIDTH  # the last window


def test_ssm_is_the_papers_formula_on_plain_transformers(shipped):
    ssm, text = shipped("ssm"), "those hairdressers are wonderful"
    recipe = ssm.card.recipe
    tokenizer, model = (
        kind.from_pretrained(recipe.encoder, revision=ssm.card.pin)
        for kind in (AutoTokenizer, AutoModel)
    )

    def states(words, **options):
        with torch.no_grad():
            output = model(
                **tokenizer(words, return_tensors="pt", **options), output_hidden_states=True
            )
        return torch.nn.functional.normalize(output.hidden_states[recipe.layer][0], dim=-1)

    def anchor(word):
        rows = states(word, add_special_tokens=recipe.anchor_style != "alone")
        return (rows[1:-1] if recipe.anchor_style == "word" else rows).mean(0)

    tokens, owners = states(text)[1:-1], np.array(tokenizer(text).word_ids()[1:-1])
    words = ssm.explain([text])[0].words
    for side, anchors in recipe.anchors.model_dump().items():
        cosines = torch.cosine_similarity(
            tokens[:, None], torch.stack([*map(anchor, anchors)]), dim=-1
        ).mean(1)
        np.testing.assert_allclose(
            words[side], [cosines[owners == i].mean() for i in range(4)], atol=5e-3
        )


def test_new_anchors_change_ssm_at_once(shipped):
    fruit, tools = ["apple", "banana", "pear"], ["hammer", "drill", "wrench"]
    one, other = (
        with_anchors(shipped("ssm"), Anchors(hate=a, non_hate=b))
        for a, b in [(fruit, tools), (tools, fruit)]
    )
    assert one.predict(["peaches and grapes"]) > 0.5 > other.predict(["peaches and grapes"])


def test_a_hub_classifier_agrees_with_its_pipeline():
    name, texts = (
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        ["An okay film, I guess.", "Lovely!"],
    )
    with pytest.raises(HatelensError, match="NEGATIVE, POSITIVE"):
        load_detector(f"hf:{name}")
    theirs = [
        next(s["score"] for s in row if s["label"] == "NEGATIVE")
        for row in pipeline("text-classification", name, top_k=None)(texts)
    ]
    empty, *explanations = load_detector(f"hf:{name}#negative").explain(["", *texts])
    for e in explanations:
        assert e.constant == empty.logit == pytest.approx(e.logit - e.scores[:, 2].sum())
    assert [e.p_hate for e in explanations] == pytest.approx(theirs, abs=0.02)
    assert explanations[1].words.at[0, "contribution"] < 0


def test_every_variant_ships_and_all_fit_in_60_mb():
    grus = {(c.recipe.bias, c.recipe.debias) for c in list_models() if c.name.startswith("gru-")}
    assert grus >= {(bias, method) for bias in ("gender", "race") for method in ("hard", "soft")}
    assert sum(path.stat().st_size for path in ASSETS.rglob("*") if path.is_file()) < 60e6
