from dataclasses import dataclass

import pytest

from sfiles.base.records import dump, load, stored


def test_a_renamed_class_and_field_still_read_what_was_stored():
    @stored("test note", "text size", text="words")
    @dataclass(frozen=True)
    class Renamed:
        words: bytes
        size: int = 3

    assert load('{"@":"test note","text":{"@":"bytes","value":"YQ=="}}') == Renamed(b"a")
    assert dump(Renamed(b"a")).startswith('{"@":"test note","text":')


def test_a_field_cannot_be_renamed_by_accident():
    @dataclass
    class Note:
        words: str

    with pytest.raises(TypeError, match="words"):
        stored("test note", "text")(Note)


def test_the_bare_mark_takes_the_names_from_the_code():
    @stored
    @dataclass(frozen=True)
    class BareNote:
        lines: tuple[str, ...]

    assert dump(note := BareNote(("a",))) == '{"@":"BareNote","lines":["a"]}'
    assert load(dump(note)) == note
