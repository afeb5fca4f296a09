import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import HatelensError
from core.tables.reading import read_table
from core.tables.writing import to_csv, write_chunks, write_table
from core.workspace.files import sole_writer

SUFFIXES = [".csv", ".jsonl", ".parquet", ".xlsx"]
AWKWARD = [
    *"'\"=+-@,;|\t\r\n \\\0\x1b\x85\u2028\ufeff😀é", "NA", "007", "1e5", "text", "post", "<r>",
    "</r>", "_x000D_", "&amp;", "#N/A", "TRUE",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join) | st.text(max_size=8)
KINDS = {
    "text": TEXTS,
    "remark": TEXTS | st.none(),
    "id": st.integers(-(2**63), 2**63 - 1) | st.none(),
    "p_hate": st.floats(0, 1) | st.none(),
    "seen": st.booleans() | st.none(),
    "words": st.lists(st.fixed_dictionaries({"word": TEXTS, "start": st.integers(0, 9)})),
}


@st.composite
def tables(draw):
    others = draw(st.lists(st.sampled_from(list(KINDS)[1:]), unique=True))
    names = draw(st.permutations(["text", *others]))
    row = st.tuples(*(KINDS[name] for name in names))
    filled = row.filter(lambda cells: cells[names.index("text")].strip())  # or it is no row
    return names, draw(st.lists(filled, min_size=1, max_size=5))


def value_of(cell, name):
    """What a cell that was read means. CSV and Excel give every cell as text."""
    if name in ("text", "remark"):
        return cell if isinstance(cell, str) else ""
    if isinstance(cell, str):
        return json.loads(cell.lower() if name == "seen" else cell) if cell else None
    if name == "words":
        return list(cell)
    return None if pd.isna(cell) else cell


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=60)
@given(tables(), st.integers(1, 5))
def test_any_table_that_is_written_reads_back_the_same(tmp_path, suffix, table, piece):
    names, rows = table
    frame, path = pd.DataFrame(rows, columns=names, dtype=object), tmp_path / f"a{suffix}"
    write_chunks((frame[i : i + piece] for i in range(0, len(rows), piece)), path)
    back = read_table(path)
    assert list(back.columns) == names
    for name, written in zip(names, zip(*rows, strict=True), strict=True):
        expected = [value_of(cell, name) for cell in written]
        if (name, suffix) == ("p_hate", ".xlsx"):  # whose numbers have 16 digits
            expected = pytest.approx(expected, abs=1e-15)
        assert [value_of(cell, name) for cell in back[name].astype(object)] == expected


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("piece", [1, 2])
def test_awkward_cells_are_written_whole(tmp_path, suffix, piece):
    cells = {
        "text": ["cut \ud83d", "<r>b</r>"],
        "meta": [{}, {}],
        "edited": [1612345678.5, False],
        "id": [123456789012345678, 0.5],
        "huge": [2**70, 1],
    }
    frame, path = pd.DataFrame(cells, dtype=object), tmp_path / f"a{suffix}"
    write_chunks((frame[i : i + piece] for i in range(0, 2, piece)), path)
    assert [[str(cell).lower() for cell in row] for row in read_table(path).to_numpy()] == [
        ["cut \ufffd", "{}", "1612345678.5", "123456789012345678", str(2**70)],
        ["<r>b</r>", "{}", "false", "0.5", "1"],
    ]


def test_excel_gets_a_long_id_as_text_and_a_short_one_as_a_number(tmp_path):
    write_table(pd.DataFrame({"id": [123456789012345678, 7], "a": "=1"}), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [sheet["A2"].value, sheet["A3"].value] == ["123456789012345678", 7]
    assert sheet["B2"].data_type == "s"


def test_a_csv_tells_excel_that_it_is_utf_8_and_holds_no_formula():
    posts = ["=1+1", "@user", " +x", "-2+3", "'=1", "-1.5", "’tis"]
    content = to_csv(pd.DataFrame({"=a": posts, "n": -1}))
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=a", *(f"'{p}" for p in posts[:5]), *posts[5:]]
    assert rows[1][1] == "-1"


def test_an_output_has_one_writer_at_a_time(tmp_path, cli):
    out = tmp_path / "out.csv"
    with sole_writer(out):
        with pytest.raises(HatelensError, match="Another run"), sole_writer(out):
            pass
        assert "Another run" in cli("classify", "hi", "--out", out).err
    with sole_writer(out):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("out", ["{}/posts.csv", "~/posts.csv"])
@pytest.mark.parametrize("command", ["classify --input", "lexicon --dataset", "audit --dataset"])
def test_an_input_is_never_the_output(tmp_path, monkeypatch, cli, command, out):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "posts.csv").write_text("text,label\nhello,0\n")
    result = cli(*f"{command}=~/posts.csv".split(), f"--out={out.format(tmp_path)}")
    assert "is the input file" in result.err
    assert (tmp_path / "posts.csv").read_text() == "text,label\nhello,0\n"
