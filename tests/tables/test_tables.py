import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import HatelensError
from core.tables.reading import read_table, texts_of
from core.tables.writing import to_csv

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


def test_a_workbook_keeps_its_text_and_its_errors(tmp_path):
    pd.DataFrame({"text": [*POSTS, "#N/A", True, 1]}).to_excel(tmp_path / "a.xlsx", index=False)
    assert texts_of(read_table(tmp_path / "a.xlsx")) == [*POSTS, "#N/A", "True", "1"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text\nwell, hello\nbye\n"), ("a.txt", "well, hello\n\nbye")]
)
def test_a_comma_in_a_single_column_is_part_of_the_post(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert texts_of(read_table(tmp_path / name)) == ["well, hello", "bye"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "text,label\nwell, hello,hate\n", "Line 2 has 3 cells"),
        ("a.csv", 'text,label\n"open,hate\nnext,hate\n', "quotation mark"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,"Go home" he said\n', "row at line 4"),
        ("a.csv", "id,text\n1,half a\npost\n2,whole\n", "Line 3 has only 1 of"),
        ("a.csv", "id,text,label\n1,half a\npost,hate\n", "Line 3 has only 2 of"),
        ("a.tsv", "text\tlabel\nhalf a\npost\thate\n", "Line 2 has only 1 of"),
        ("a.csv", "post,comment\na,b\n", "any of these columns: post, comment"),
        ("a.csv", ",type,words\n0,post,a\n1,link,b\n", "it has: column 1, type, words"),
        ("a.csv", "words\nhello\ncomment\nwell, ok\nso, yes\n", "it has: words\\."),
        ("a.csv", "PK\3\4\24\0", "not text"),
        ("a.jsonl", '{"tweet": {"id": 1, "words": "a"}}', "fields id, words"),
        ("a.jsonl", '{"text": ["a", "b"]}', "holds lists"),
        ("a.json", '[{"text": "a"},\n{oops}]', "line 2"),
        ("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "train, test"),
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


@pytest.mark.parametrize(("name", "content", "posts"), [
    ("a.csv", ",type,full_text\n0,post,one\n1,comment,two\n", ["one", "two"]),
    ("a.csv", "Details,,Raters\nid,text,label\n1,one,hate\n", ["one"]),
    ("a.csv", "tweets\nhello\nwell, ok\n", ["hello", "well, ok"]),
    ("a.csv", "tweets\nnice, post\nwell, ok\n", ["nice, post", "well, ok"]),
    ("a.csv", "post,comments\none,12\n", ["one"]),
    ("a.csv", "comment,text\nmine,one\n", ["one"]),
    ("a.csv", "id,text,remark\n1,one\n2,two,seen\n", ["one", "two"]),
    ("a.tsv", 'id\ttext\n1\t"nice day\n2\ttwo\n3\the said"\n', ['"nice day', "two", 'he said"']),
    ("a.tsv", 'id\ttext\n1\t"Go home" he said\n', ['"Go home" he said']),
    ("a.tsv", 'text\n"Go home" he said\n', ['"Go home" he said']),
    ("a.tsv", 'id\ttext\n1\t"two\nlines, ""quoted"""\n', ['two\nlines, "quoted"']),
    ("a.json", '[\n {"text": "one"},\n {"text": "two"}\n]', ["one", "two"]),
    ("a.json", '{"text": "one"}\n{"text": "two"}\n', ["one", "two"]),
    ("a.json", '{"data": [{"text": "one"}], "meta": {"count": 1}}', ["one"]),
    ("a.json", '{"text": {"0": "one", "1": "two"}}', ["one", "two"]),
    ("a.tsv", "id\ttext\n1\t'@you' he said\n", ["'@you' he said"]),
    ("a.json", '["one", "two"]', ["one", "two"]),
    ("a.jsonl", '{"text": "one", "links": [{"text": "not this"}]}', ["one"]),
    ("a.jsonl", '{"tweet": {"id": 1, "full_text": "one"}}\n{"tweet": {}}', ["one", ""]),
    ("a.jsonl", r'{"text": "\ud83d\ude00 cut \ud83d"}', ["😀 cut \ufffd"]),
])  # fmt: skip
def test_the_posts_are_what_is_read(tmp_path, name, content, posts):
    (tmp_path / name).write_text(content, "utf-8")
    assert texts_of(read_table(tmp_path / name)) == posts


def test_a_field_of_an_object_can_be_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"data": {"text": "short", "long": {"words": "whole"}}}')
    table = read_table(tmp_path / "a.jsonl")
    assert (texts_of(table, "data"), texts_of(table, "data.long.words")) == (["short"], ["whole"])


def test_one_windows_byte_spoils_nothing_else(tmp_path):
    post = "I don’t hate Muslims 😀"
    (tmp_path / "a.csv").write_bytes(f"text\n{post}\n".encode() + b"caf\xe9 \x93ok\x94\n")
    assert texts_of(read_table(tmp_path / "a.csv")) == [post, "café “ok”"]


def test_a_line_that_looks_like_a_header_drops_no_post(tmp_path):
    (tmp_path / "a.txt").write_text("first\ncomment\nlast")
    assert texts_of(read_table(tmp_path / "a.txt")) == ["first", "comment", "last"]


def test_long_ids_keep_every_digit_beside_a_gap(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 1234567890123456789, "text": "a"}\n{"text": "b"}')
    assert b"1234567890123456789,a" in to_csv(read_table(tmp_path / "a.jsonl"))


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


@pytest.mark.parametrize("table", ["id;text\n1;hello\n2;bye\n", "text\nhello\nbye\n"])
def test_a_markdown_fence_is_no_part_of_a_table(tmp_path, table):
    (tmp_path / "t.csv").write_text(f"```csv\n{table}```\n")
    assert texts_of(read_table(tmp_path / "t.csv")) == ["hello", "bye"]
