import os

from hypothesis import given
from hypothesis import strategies as st

from core.workspace.cache import Cache

inputs = st.lists(st.text("ab ", max_size=2), max_size=3)


@given(inputs, inputs)
def test_entries_are_the_same_only_for_the_same_inputs(tmp_path, one, other):
    cache = Cache(tmp_path, 100)
    assert (cache.entry("kind", *one) == cache.entry("kind", *other)) == (one == other)


def test_eviction_takes_what_was_used_longest_ago_of_any_kind(tmp_path):
    cache = Cache(tmp_path, 30)
    entries = [cache.entry(kind) for kind in "abcd"]

    def write(entry, size=10):
        with entry.writing() as scratch:
            scratch.write_bytes(bytes(size))

    for age, entry in enumerate(entries[:3]):
        write(entry)
        os.utime(entry.path, (age, age))
    entries[0].use()
    write(entries[3])
    assert [entry.path.exists() for entry in entries] == [True, False, True, True]
    write(entries[1], 50)  # over the limit by itself, and about to be read
    assert [entry.path.exists() for entry in entries] == [False, True, False, False]
