"""Each kind of download, by command and by page: whole, cut short, and with a byte altered."""

import gzip
import hashlib
from dataclasses import replace
from types import SimpleNamespace

import httpx2
import huggingface_hub
import numpy as np
import pytest
from huggingface_hub.utils._http import default_client_factory

import core
from core.datasets.catalogue import SOURCES
from core.detectors.networks.encoder import Encoder
from core.embeddings import catalogue
from core.workspace.download import Remote
from tests.families import save_classifier
from tests.publisher import FIRST, SECOND, publishing

FAULTS = {"cut": "Could not download", "altered": "checksum"}
GLOVE, WEIGHTS, POST = "glove-wiki-gigaword-50", "model.safetensors", ["I hate you all."]


@pytest.fixture
def publisher(tmp_path):
    with publishing(tmp_path / "published") as running:
        yield running


@pytest.fixture
def dataset(publisher, tmp_path, monkeypatch):
    rows = "".join(
        f"{n % 3},0,post number {n} about {'rats' if n % 3 else 'tea'}\n" for n in range(60)
    )
    content = f"class,hate_speech,tweet\n{rows}".encode()
    file = "labeled_data.csv"
    (publisher.folder / file).write_bytes(content)
    remote = Remote(
        file, f"{publisher.url}/{file}", f"sha256:{hashlib.sha256(content).hexdigest()}"
    )
    monkeypatch.setitem(SOURCES, "davidson", replace(SOURCES["davidson"], remotes=(remote,)))
    monkeypatch.setenv("HATELENS_DATA", str(tmp_path / "data"))
    return SimpleNamespace(
        name="davidson",
        file=file,
        page=("words", {"corpus": "davidson"}),
        button="Download Davidson",
        kept=lambda: list((tmp_path / "data").rglob("*.csv")),
        is_right=lambda: len(core.load_dataset("davidson").posts) == 60,
    )


@pytest.fixture
def embedding(publisher, tmp_path, monkeypatch):
    builtin = core.load_embedding("builtin")
    words = builtin.store.words[:6000].to_pylist()
    rows = np.random.default_rng(0).integers(1, 99, (len(words), 10))
    lines = [f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True)]
    content = gzip.compress("".join(lines).encode())
    (publisher.folder / f"{GLOVE}.gz").write_bytes(content)
    about = replace(catalogue.PUBLISHED[GLOVE], md5=hashlib.md5(content).hexdigest())
    monkeypatch.setitem(catalogue.PUBLISHED, GLOVE, about)
    monkeypatch.setattr(catalogue, "RELEASES", publisher.url)
    monkeypatch.setenv("HATELENS_HOME", str(tmp_path / "home"))
    return SimpleNamespace(
        name=GLOVE,
        file=f"{GLOVE}.gz",
        page=("embeddings", {"embedding": GLOVE}),
        button="Download it",
        kept=lambda: [*(tmp_path / "home").rglob("*.gz"), *tmp_path.glob(f"home/*/{GLOVE}")],
        is_right=lambda: core.load_embedding(GLOVE).store.words.to_pylist() == words,
    )


@pytest.fixture
def hub(publisher, tmp_path, monkeypatch):
    """An empty cache, and a client that sends whatever is meant for the hub to the stand-in."""

    def redirect(request):
        request.url = httpx2.URL(publisher.url).copy_with(raw_path=request.url.raw_path)

    save_classifier("bert", publisher.folder / FIRST, seed=1)
    save_classifier("bert", publisher.folder / SECOND, seed=2)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.file_download.time", SimpleNamespace(sleep=lambda _: None))
    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(event_hooks={"request": [redirect]}, trust_env=False)
    )
    yield publisher
    huggingface_hub.set_client_factory(default_client_factory)


def score(source):
    return core.load_detector(f"hf:{source}").predict(POST)[0]


@pytest.fixture
def model(hub, tmp_path):
    return SimpleNamespace(
        name="hf:some/model",
        file=WEIGHTS,
        kept=lambda: list((tmp_path / "hub").rglob(WEIGHTS)),
        is_right=lambda: score("some/model") == score(hub.folder / SECOND),
    )


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("kind", ["dataset", "embedding", "model"])
def test_fetch_keeps_nothing_of_a_bad_download_and_then_gets_a_good_one(
    request, publisher, cli, kind, fault
):
    thing = request.getfixturevalue(kind)
    publisher.faults[thing.file] = fault
    failed = cli("fetch", thing.name)
    assert (failed.status, thing.kept()) == (2, [])
    assert FAULTS[fault] in failed.err
    publisher.faults.clear()
    assert cli("fetch", thing.name).status == 0
    publisher.seen.clear()
    assert thing.kept() and thing.is_right()
    assert publisher.seen == []


@pytest.mark.parametrize("kind", ["dataset", "embedding"])
def test_a_page_says_why_a_download_failed_and_can_try_again(request, publisher, open_page, kind):
    thing = request.getfixturevalue(kind)
    app = open_page(thing.page[0], **thing.page[1])

    def buttons():
        return [button for button in app.button if button.label == thing.button]

    for fault, message in FAULTS.items():
        publisher.faults[thing.file] = fault
        buttons()[0].click().run()
        assert message in app.error[0].value
        assert thing.kept() == []
    publisher.faults.clear()
    buttons()[0].click().run()
    assert (buttons(), list(app.exception)) == ([], [])
    assert thing.is_right()


def test_a_page_says_why_a_hub_model_failed_and_can_try_again(hub, model, open_page):
    app = open_page("classify", model="A Hugging Face classifier…")
    app.text_input[0].set_value("some/model").run()
    assert model.kept() == []
    app.button(key="download some/model").click()
    for fault, message in FAULTS.items():
        hub.faults[WEIGHTS] = fault
        assert message in app.run().error[0].value
    hub.faults.clear()
    assert not app.run().error and not app.exception
    assert app.text_area(key="post") and model.is_right()


@pytest.mark.parametrize("file", ["config.json", "vocab.txt"])
def test_an_altered_small_file_of_a_model_is_refused_too(hub, model, file):
    hub.faults[file] = "altered"
    with pytest.raises(core.HatelensError, match=f"checksum of {file} is wrong"):
        score("some/model")
    hub.faults.clear()
    assert model.is_right()


def test_a_model_that_lacks_a_part_of_its_weights_is_completed(hub, model):
    (hub.folder / SECOND / WEIGHTS).unlink()
    save_classifier("bert", hub.folder / SECOND, max_shard_size="40KB")
    *_, last = parts = sorted((hub.folder / SECOND).glob("*.safetensors"))
    assert len(parts) > 1
    hub.faults[last.name] = "cut"
    with pytest.raises(core.HatelensError, match="Could not download"):
        score("some/model")
    hub.faults.clear()
    assert model.is_right()


def test_a_revision_chooses_the_weights_and_is_cached_like_any_other(hub, workspace):
    names = {"some/model@v1#hate": FIRST, f"some/model@{FIRST}": FIRST, "some/model": SECOND}
    right = [score(hub.folder / commit) for commit in names.values()]
    assert right[0] != right[2]
    assert [score(name) for name in names] == right
    hub.seen.clear()
    assert [score(name) for name in names] == right
    assert Encoder("some/model@v1", workspace).revision == FIRST
    assert hub.seen == []
    with pytest.raises(core.HatelensError, match=r"'some/model@v9' .* no such public model"):
        score("some/model@v9")
