import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import HatelensError
from core.tables.reading import read_table, texts_of
from core.tables.writing import to_csv, write_table

POSTS = ["NA", "007", "café, s’il vous plaît; merci", 'she said "no"\nand left', "null"]


def saved(separator=",", header=("id", "text"), before="", ending="\n", posts=POSTS):
    out = io.StringIO()
    csv.writer(
        out, delimiter=separator, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC
    ).writerows([header, *enumerate(posts), [], ["", ""]])
    return before + out.getvalue()


@pytest.mark.parametrize("content", [
    saved().encode(), saved(";").encode("cp1252"), saved("\t", ending="\r\n").encode("utf-16"),
    saved("|").encode("utf-8-sig"), saved(header=("ID", " Text ")).encode(),
    saved(";", before="Export, March\n\n").encode(), saved(";", before="sep=;\n").encode(),
    saved(before="Text\n").encode(), (saved(posts=POSTS[:2]) + saved(posts=POSTS[2:])).encode(),
])  # fmt: skip
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "a.CSV").write_bytes(content)
    assert texts_of(read_table(tmp_path / "a.CSV")) == POSTS


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20),
        min_size=1,
        max_size=5,
    )
)
def test_any_posts_come_back_as_typed(tmp_path, posts):
    (tmp_path / "a.csv").write_bytes(saved(posts=posts).encode())
    assert texts_of(read_table(tmp_path / "a.csv")) == posts


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_every_format_keeps_its_text(tmp_path, suffix):
    table, path = pd.DataFrame({"text": POSTS}), tmp_path / f"a{suffix}"
    table.to_excel(path, index=False) if suffix == ".xlsx" else write_table(table, path)
    assert texts_of(read_table(path)) == POSTS


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text\nwell, hello\nbye\n"), ("a.txt", "well, hello\n\nbye")]
)
def test_a_comma_in_a_single_column_is_part_of_the_post(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert texts_of(read_table(tmp_path / name)) == ["well, hello", "bye"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text,label\nwell, hello,hate\n", "Row 2 has 3 cells"),
        ("a.csv", 'text,label\n"open,hate\nnext,hate\n', "quotation mark"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "", "no rows"),
        ("a.csv", "text,text\na,b\n", "More than one column"),
        ("a.csv", "type,words\nlink,a\ncomment,b\nlink,c\n", "no column 'text'"),
        ("a.jsonl", '{"text": "a"}\n{oops\n', "Line 2"),
        ("a.parquet", "text", "Cannot read"),
        ("a.doc", "text", ".csv"),
    ],
)
def test_a_faulty_table_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(HatelensError, match=cause):
        texts_of(read_table(tmp_path / name))


def test_a_line_that_looks_like_a_header_drops_no_post(tmp_path):
    (tmp_path / "a.txt").write_text("first\ncomment\nlast")
    assert texts_of(read_table(tmp_path / "a.txt")) == ["first", "comment", "last"]


def test_long_ids_keep_every_digit_beside_a_gap(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1234567890123456789, "text": "a"}\n{"text": "b"}')
    assert b"1234567890123456789,a" in to_csv(read_table(tmp_path / "a.jsonl"))


def test_no_written_cell_is_a_formula():
    table = pd.DataFrame({"=a": ["=1+1", "@user", " +x", "-2+3", "-1.5", "fine"], "n": -1})
    rows = list(csv.reader(io.StringIO(to_csv(table).decode())))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "'@user", "' +x", "'-2+3", "-1.5", "fine"]
    assert rows[1][1] == "-1"


def test_a_space_after_each_separator_is_not_part_of_a_cell(tmp_path):
    (tmp_path / "t.csv").write_text('id, text\n1, "well, hello"\n2, NA\n')
    assert list(read_table(tmp_path / "t.csv")["text"]) == ["well, hello", "NA"]


def test_a_windows_character_after_a_long_plain_start_is_read(tmp_path):
    (tmp_path / "t.csv").write_bytes(
        b"text\n" + b"a plain post\n" * 200_000 + "caf\xe9 \u20ac5\n".encode("cp1252")
    )
    assert read_table(tmp_path / "t.csv")["text"].iloc[-1] == "caf\xe9 \u20ac5"
    with pytest.raises(HatelensError, match="limit of 1,000 rows"):
        read_table(tmp_path / "t.csv", most_rows=1000)


def test_tables_on_two_sheets_are_not_half_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name, column in {"About": "note", "May": "text", "June": "text"}.items():
            pd.DataFrame({column: ["x"]}).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(HatelensError, match="May, June"):
        read_table(tmp_path / "t.xlsx")
