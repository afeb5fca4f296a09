import errno
import gzip
import hashlib
import pickle
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from core import HatelensError, load_embedding
from core.embeddings import catalogue
from core.embeddings.builtin import compose
from core.workspace.folders import default_workspace

PLAIN = b"cat 1 2 3\nDog 4 5 -6e0\n"


def binary(count=2):
    return b"%d 3\ncat %s\nDog %s\n" % (
        count,
        np.float32([1, 2, 3]).tobytes(),
        np.float32([4, 5, -6]).tobytes(),
    )


@pytest.mark.parametrize("content", [
    PLAIN, b"2 3\n" + PLAIN, binary(), gzip.compress(binary()), gzip.compress(PLAIN),
    b"\xef\xbb\xbf2 3\r\n" + PLAIN.replace(b"\n", b" \r\n"), PLAIN.replace(b" ", b"\t"),
    PLAIN.replace(b" ", b"  "), PLAIN + b"\ncat 9 9 9\nnothing 0 0 0\n",
])  # fmt: skip
def test_every_form_of_file_gives_the_same_vectors(tmp_path, content):
    (tmp_path / "v.vec").write_bytes(content)
    embedding = load_embedding(tmp_path / "v.vec")
    words, rows = embedding.lookup(["CAT", "dog", "nothing"], raw=True)
    assert (len(embedding), words, rows.tolist()) == (2, ["CAT", "dog"], [[1, 2, 3], [4, 5, -6]])
    assert embedding.lookup(["dog"], exact=True)[0] == []


def test_a_token_may_hold_spaces(tmp_path):
    (tmp_path / "v.txt").write_bytes(PLAIN + ". . . 7 8 9\na\xa0b 1 1 1\n".encode())
    assert load_embedding(tmp_path / "v.txt").lookup([". . .", "a\xa0b"], raw=True)[1].tolist() == [
        [7, 8, 9],
        [1, 1, 1],
    ]


@pytest.mark.parametrize("token", ["route 66", "web 2.0", "apollo 1", "9 11 2001", "new yor k"])
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("form", ["glove", "text", "binary"])
def test_a_token_may_end_in_a_number_on_any_line(tmp_path, token, place, form):
    words, matrix = ["cat", "dog"], np.float32(np.random.default_rng(0).normal(size=(3, 20)))
    words.insert(place, token)
    theirs = KeyedVectors(20)
    theirs.add_vectors(words, matrix)
    theirs.save_word2vec_format(
        tmp_path / "v.vec", binary=form == "binary", write_header=form != "glove"
    )
    found, rows = load_embedding(tmp_path / "v.vec").lookup(words, exact=True, raw=True)
    assert found == words
    np.testing.assert_array_equal(rows, matrix)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (binary(3), "promises 3"),
        (binary()[:-5], "cut short"),
        (b"<!doctype html>\n<html>", "web page"),
        (PLAIN + b"fox 1 2\n", "'fox' does not have 3"),
        (PLAIN + b"fox 1 2 3 4\n", "'fox' does not have 3"),
        (b"2 2\ncat .25 .5\nfox -0.125 .25 .5\n", "'fox' does not have 2 numbers, but 3"),
        (PLAIN + b"fox 1 nan 2\n", "NaN"),
        (b"", "no word"),
        (PLAIN.replace(b"\n", b"\r"), "carriage return"),
        (gzip.compress(PLAIN)[:-9], "Cannot read"),
        (b"fox 0 0 0\n", "zero"),
    ],
)
def test_a_faulty_file_names_the_cause_and_leaves_nothing(tmp_path, content, cause):
    (tmp_path / "faulty.bin").write_bytes(content)
    with pytest.raises(HatelensError, match=cause):
        load_embedding(tmp_path / "faulty.bin")
    assert not [
        *default_workspace().folder("embeddings").glob("faulty*"),
        *default_workspace().folder("embeddings").glob(".partial*"),
    ]


@given(st.integers(0, 10**6), st.sampled_from(["out.bin", "out.txt"]))
def test_gensim_and_we_read_what_we_write(make_embedding, tmp_path, seed, name):
    words, matrix = ["a", "B", "naïve", "7"], np.random.default_rng(seed).normal(size=(4, 5))
    make_embedding(words, matrix).save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert theirs.index_to_key == words
    np.testing.assert_allclose(theirs.vectors, matrix, atol=1e-5)
    np.testing.assert_allclose(
        load_embedding(tmp_path / name).lookup(words, raw=True)[1], matrix, atol=1e-5
    )


def test_real_vectors_agree_with_gensim(google_news):
    theirs = KeyedVectors.load_word2vec_format(google_news, binary=True)
    ours = load_embedding(google_news).lookup(theirs.index_to_key, exact=True, raw=True)[1]
    np.testing.assert_array_equal(ours, theirs.vectors)


def test_a_damaged_copy_is_converted_again(make_embedding):
    folder = default_workspace().folder("embeddings") / make_embedding(["a"], [[3, 4]]).name
    (folder / "moment.npy").write_bytes(b"")
    assert make_embedding(["a"], [[3, 4]]).lookup(["a"], raw=True)[1].tolist() == [[3, 4]]


@pytest.mark.parametrize("error", [OSError(errno.EMFILE, "Too many open files"), OSError("mmap")])
def test_a_passing_error_deletes_no_upload(make_embedding, monkeypatch, tmp_path, error):
    def fail(*arguments, **options):
        raise error

    name = make_embedding(["a"], [[3, 4]]).name
    with monkeypatch.context() as patch:
        patch.setattr(np, "memmap", fail)
        for source in (name, tmp_path / "vectors.txt"):
            with pytest.raises(HatelensError, match=name):
                load_embedding(source)
    assert load_embedding(name).lookup(["a"], raw=True)[1].tolist() == [[3, 4]]


def test_a_published_embedding_is_fetched_checked_and_converted(server, monkeypatch):
    content = gzip.compress(b"2 3\n" + PLAIN)
    (server.folder / "tiny").mkdir()
    (server.folder / "tiny" / "tiny.gz").write_bytes(content)
    monkeypatch.setattr(catalogue, "RELEASES", server.url)
    monkeypatch.setitem(catalogue.PUBLISHED, "tiny", catalogue.Published("", "", 2, 1, "0" * 32))
    with pytest.raises(HatelensError, match="checksum"):
        load_embedding("tiny")
    monkeypatch.setitem(
        catalogue.PUBLISHED,
        "tiny",
        catalogue.Published("", "", 2, 1, hashlib.md5(content).hexdigest()),
    )
    assert len(load_embedding("tiny")) == 2


def test_builtin_has_no_holes():
    builtin = load_embedding("builtin")
    assert 21_000 < len(builtin) < 23_000
    assert builtin.store.row("hairdresser") is None
    assert builtin.lookup(["Hairdresser"])[0] == ["Hairdresser"]
    np.testing.assert_allclose(compose("nurse"), builtin.lookup(["nurse"], raw=True)[1][0])


def test_a_word_cut_in_mid_character_spoils_nothing_and_case_is_kept(tmp_path):
    rows = [np.float32(row).tobytes() for row in ([1, 2], [3, 4], [5, 6])]
    (tmp_path / "v.bin").write_bytes(b"3 2\ncaf\xc3 %s\nUS %s\nus %s\n" % tuple(rows))
    embedding = load_embedding(tmp_path / "v.bin")
    assert embedding.lookup(["caf\ufffd", "US", "us"], raw=True)[1].tolist() == [
        [1, 2],
        [3, 4],
        [5, 6],
    ]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_fasttext_model_gives_its_words_with_their_n_grams(tmp_path, pack):
    content = Path(datapath("lee_fasttext_new.bin")).read_bytes()
    (tmp_path / "model.bin").write_bytes(pack(content))
    theirs = load_facebook_vectors(datapath("lee_fasttext_new.bin"))
    np.testing.assert_allclose(
        load_embedding(tmp_path / "model.bin").lookup(["the"], raw=True)[1][0], theirs["the"]
    )
    (tmp_path / "cut.bin").write_bytes(pack(content[: len(content) // 2]))
    with pytest.raises(HatelensError, match="cut short"):
        load_embedding(tmp_path / "cut.bin")


def test_a_pickle_is_refused_unopened(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    (tmp_path / "v.bin").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(HatelensError, match="pickle"):
        load_embedding(tmp_path / "v.bin")
    assert not (tmp_path / "sprung").exists()


def test_an_export_may_be_gzipped(make_embedding, tmp_path):
    make_embedding(["a"], [[3, 4]]).save(tmp_path / "v.bin.gz")
    assert KeyedVectors.load_word2vec_format(tmp_path / "v.bin.gz", binary=True)["a"].tolist() == [
        3,
        4,
    ]
