import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest
import requests
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from perspective import PerspectiveAPI
from starlette.testclient import TestClient

import core
from benchmarks.browser import serving
from core.service import batching, gate
from core.service.refusals import Refusal
from core.service.server import MOST_BYTES, create_app

KEY = "a-key-that-is-long-enough"
HATEFUL, GERMAN = "Refugees are vermin.", "Ich liebe meine Familie und meine Freunde"
ANALYZE = "/v1alpha1/comments:analyze"


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "service.txt"


@pytest.fixture(scope="module")
def url(log):
    command = (sys.executable, "-m", "core", "serve", "--port")
    with serving(command=command, log=log, HATELENS_API_KEY=KEY) as server:
        yield server.url


@pytest.fixture
def client(shipped):
    with TestClient(create_app(shipped("space")), "http://127.0.0.1:8000") as running:
        yield running


def asking(text, attribute="TOXICITY", **more):
    return {"comment": {"text": text}, "requestedAttributes": {attribute: {}}, **more}


def test_googles_client_gets_both_scores_and_a_span_for_each_sentence(url, shipped):
    client = discovery.build(
        "commentanalyzer", "v1alpha1", developerKey=KEY, static_discovery=False,
        discoveryServiceUrl=f"{url}/$discovery/rest?version=v1alpha1",
    )  # fmt: skip
    text = f"Nice day 😀! {HATEFUL}"
    body = asking(text, spanAnnotations=True, clientToken="mine")
    body["requestedAttributes"]["IDENTITY_ATTACK"] = {}
    answer = client.comments().analyze(body=body).execute()
    expected = core.classify(shipped("space"), [text, "Nice day 😀! ", HATEFUL])
    for attribute, column in {"IDENTITY_ATTACK": "p_hate", "TOXICITY": "p_offensive"}.items():
        scores = answer["attributeScores"][attribute]
        values = [scores["summaryScore"], *(span["score"] for span in scores["spanScores"])]
        assert [score["value"] for score in values] == pytest.approx(expected[column].tolist())
        assert [(span["begin"], span["end"]) for span in scores["spanScores"]] == [
            (0, 13),
            (13, 33),
        ]
    assert (answer["languages"], answer["clientToken"]) == (["en"], "mine")
    with pytest.raises(HttpError) as refused:
        client.comments().analyze(body=asking(GERMAN)).execute()
    assert refused.value.error_details[0]["languageNotSupportedByAttributeError"] == {
        "detectedLanguages": ["de"],
        "attribute": "TOXICITY",
    }


def test_the_perspective_package_changes_only_its_address(url):
    client = PerspectiveAPI(KEY)
    client.api_client.url = f"{url}/v1alpha1/{{endpoint}}"
    assert client.score(HATEFUL, ["IDENTITY_ATTACK"])["IDENTITY_ATTACK"] > 0.8
    assert client.score("Thank you, that helps.")["TOXICITY"] < 0.2
    with pytest.raises(HTTPError, match="400"):
        client.score(HATEFUL, ["THREAT"])


def test_clients_at_once_each_get_their_own_answer_and_no_post_is_logged(url, log, shipped):
    def ask(number):
        body = {
            "texts": [f"secret {number}", HATEFUL][: 1 + number % 2],
            "explain": number % 3 == 0,
        }
        return body, requests.post(f"{url}/classify?key={KEY}", json=body, timeout=60).json()

    with ThreadPoolExecutor(32) as pool:
        for body, records in pool.map(ask, range(96)):
            assert [r["p_hate"] for r in records] == pytest.approx(
                shipped("space").predict(body["texts"])
            )
            assert ("words" in records[0]) == body["explain"]
    requests.post(f"{url}/classify?key={KEY}", json={"texts": "secret"}, timeout=60)
    assert "secret" not in log.read_text() and KEY not in log.read_text()


def test_classify_gives_the_commands_records(client, cli):
    texts = [HATEFUL, GERMAN, "you useless idiot"]
    printed = cli("classify", *texts, "--explain", "--json").out.splitlines()
    served = client.post("/classify", json={"texts": texts, "explain": True}).json()
    assert served == list(map(json.loads, printed))
    assert client.post("/classify", json={"texts": []}).json() == []
    odd = client.post(
        "/classify",
        content=rb'{"texts": ["", "half \ud83d"]}',
        headers={"Content-Type": "application/json"},
    )
    assert [record["note"] for record in odd.json()] == ["No text.", None]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (asking(" "), "COMMENT_EMPTY"),
        (asking("é" * 10_241), "COMMENT_TOO_LONG"),
        ({"comment": {"text": "hello"}}, "NO_REQUESTED_ATTRIBUTES"),
        (asking("hello", "INSULT"), "INVALID_REQUEST"),
        (asking(["hello"]), "INVALID_REQUEST"),
        (asking("hello", languages=["en", "fr"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (asking(GERMAN, languages=["en"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (asking("https://example.org/a"), "LANGUAGE_DETECTION_FAILED"),
    ],
)
def test_what_has_no_score_gets_perspectives_error(client, body, kind):
    answer = client.post(ANALYZE, json=body)
    error = answer.json()["error"]
    assert (answer.status_code, error["status"]) == (400, "INVALID_ARGUMENT")
    assert error["details"][0]["errorType"] == kind


def test_a_score_threshold_and_googles_other_spellings_are_understood(client):
    attributes = {"TOXICITY": {"score_threshold": 0.9}, "IDENTITY_ATTACK": None}
    body = {"comment": {"text": "hello"}, "requested_attributes": attributes, "languages": "en-GB"}
    assert list(client.post(ANALYZE, json=body).json()["attributeScores"]) == ["IDENTITY_ATTACK"]


def test_a_model_with_no_offensive_score_makes_none_up(shipped):
    with TestClient(create_app(shipped("gru")), "http://localhost:8000") as client:
        assert client.post(ANALYZE, json=asking("hello")).status_code == 400
        assert client.post(ANALYZE, json=asking("hello", "IDENTITY_ATTACK")).status_code == 200


def test_requests_past_a_limit_are_refused(client):
    bodies = [["a"] * 1001, ["a" * 100_001], ["a" * 90_000] * (MOST_BYTES // 90_000 + 1)]
    answers = [client.post("/classify", json={"texts": texts}) for texts in bodies]
    assert [answer.status_code for answer in answers] == [422, 413, 413]


def test_too_many_requests_or_waiting_posts_are_refused(shipped, monkeypatch):
    monkeypatch.setattr(gate, "REQUESTS_A_SECOND", 2)
    with TestClient(create_app(shipped("space")), "http://localhost:8000") as client:
        assert 429 in [client.get("/health").status_code for _ in range(12)]

    async def flood():
        batcher = batching.Batcher(shipped("space"))
        asked = (batcher.records(["hello"]) for _ in range(3))
        return [
            *await asyncio.gather(*asked, return_exceptions=True),
            await batcher.records(["hi"]),
        ]

    monkeypatch.setattr(batching, "MOST_WAITING", 120)
    assert [type(answer) for answer in asyncio.run(flood())] == [list, list, Refusal, list]


def test_without_a_key_it_answers_only_this_machine(client, cli, monkeypatch):
    assert client.get("/health").json()["model"] == "space"
    assert "http" not in client.get("/docs").text
    assert {"/classify", ANALYZE} <= set(client.get("/openapi.json").json()["paths"])
    for header in ({"Host": "example.org"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert client.post("/classify", json={"texts": ["a"]}, headers=header).status_code == 403
    monkeypatch.delenv("HATELENS_API_KEY", raising=False)
    assert "HATELENS_API_KEY" in cli("serve", "--host", "0.0.0.0").err


def test_after_ten_wrong_keys_even_the_right_one_must_wait(shipped):
    app = create_app(shipped("space"), KEY)

    def status(key, address="192.0.2.1"):
        client = TestClient(app, client=(address, 1))
        return client.post(
            "/classify", json={"texts": []}, headers={"Authorization": f"Bearer {key}"}
        ).status_code

    assert [status(""), status(KEY)] == [401, 200]
    assert [status(f"guess {n}") for n in range(11)] == [403] * 10 + [429]
    assert [status(KEY), status(KEY, "192.0.2.2")] == [429, 200]
