import copy
import pickle
import typing

import pytest

from store.records import NamedTuple, TypedDict


class Span(NamedTuple):
    """Some lines."""

    path: str
    start: int = 1
    end: int | None = None

    @property
    def label(self):
        return f"{self.path}:{self.start}"


class Colour(NamedTuple):
    red: int
    green: int
    blue: int


def test_a_record_is_built_by_position_keyword_and_default():
    span = Span("a.py", end=9)
    assert span == ("a.py", 1, 9) == Span._make(["a.py", 1, 9])
    assert (span.path, span.end, span.label) == ("a.py", 9, "a.py:1")


def test_records_of_one_length_keep_their_own_fields():
    assert Colour(blue=3, green=2, red=1)._asdict() == {"red": 1, "green": 2, "blue": 3}
    assert not isinstance(Colour(1, 2, 3), Span)
    assert not hasattr(Colour(1, 2, 3), "path")


def test_a_record_describes_itself_as_a_standard_one_does():
    assert repr(Span("a.py")) == "Span(path='a.py', start=1, end=None)"
    assert Span._field_defaults == {"start": 1, "end": None}
    assert Span.__match_args__ == Span._fields == ("path", "start", "end")
    assert typing.get_type_hints(Span) == {"path": str, "start": int, "end": int | None}
    assert Span.__doc__ == "Some lines."


def test_copies_keep_their_class():
    span = Span("a.py", 2)
    for twin in (pickle.loads(pickle.dumps(span)), copy.deepcopy(span), Span("a.py")._replace(start=2)):
        assert (type(twin), twin) == (Span, span)


def test_misuse_is_refused():
    with pytest.raises(TypeError, match="'path'"):
        Span()
    with pytest.raises((TypeError, ValueError), match="size"):
        Span("a.py")._replace(size=1)
    for name in ("path", "size"):
        with pytest.raises(AttributeError):
            setattr(Span("a.py"), name, 1)
    with pytest.raises(TypeError, match="default"):

        class Backwards(NamedTuple):
            first: int = 0
            second: int


def test_a_typed_dictionary_is_a_plain_one():
    class Count(TypedDict):
        name: str
        times: "int | None"

    count = Count(name="a", times=2)
    assert type(count) is dict
    assert count == {"name": "a", "times": 2}


def test_the_first_records_of_a_kind_are_built_and_refused_as_the_later_ones():
    class Range(NamedTuple):
        start: int
        end: int = 9
        step: int = 1

    assert {(Range(1), Range(step=2, start=1), Range(1, 2, 3)) for _ in range(50)} == {
        ((1, 9, 1), (1, 9, 2), (1, 2, 3))
    }
    for values, named in [((), {}), ((1, 2, 3), {}), ((1,), {"start": 2}), ((1,), {"size": 2})]:

        class Fresh(NamedTuple):
            start: int
            end: int = 9

        with pytest.raises(TypeError, match="Fresh"):
            Fresh(*values, **named)
