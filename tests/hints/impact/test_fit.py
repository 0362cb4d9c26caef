import inspect
from itertools import combinations

import pytest

from hints.impact.fit import call_misfit, override_misfit, rejection
from store.code.model.graph import Arguments, Parameter

KINDS = ("positional", "either", "rest", "keyword", "keywords")


def function(parameters):
    return eval(f"lambda {parameters}: None")


def takes(parameters, language="python"):
    """Parameters are written in Python's notation for every language."""
    return tuple(
        Parameter(
            each.name,
            "positional" if language.endswith("script") and each.kind == 1 else KINDS[each.kind],
            each.default is each.empty and KINDS[each.kind] not in ("rest", "keywords"),
        )
        for each in inspect.signature(function(parameters)).parameters.values()
    )


def passes(call):
    words = call.replace(",", " ").split()
    keywords = tuple(word[:-1] for word in words if word.endswith("="))
    return Arguments(len(words) - len(keywords) - words.count("*"), keywords, "*" in words)


@pytest.mark.parametrize(
    ("language", "old", "new", "call", "reason"),
    [
        ("python", "a", "a, b", "1", "lacks required `b`"),
        ("python", "a", "a, b=0", "1", ""),
        ("python", "a", "a, b", "*", ""),
        ("python", "a", "a, b", "1, 2", ""),
        ("python", "a, b", "a", "1, 2", "passes 2 positional arguments, takes 1"),
        ("python", "a, b=0", "a", "1, b=", "passes `b=`, which is not a parameter"),
        ("python", "a, b", "a, c", "1, b=", "passes `b=`, which is now `c`"),
        ("python", "a, b", "a, c", "1, 2", ""),
        ("python", "a, b", "b, a", "1, 2", "argument 1 was `a` and is now `b`"),
        ("python", "a, b", "b, a", "a=, b=", ""),
        ("python", "a, b", "b, a", "1, b=", "passes `b` both by position and by name"),
        ("python", "a, b=0", "a, c=0, b=0", "1, 2", "argument 2 was `b` and is now `c`"),
        ("python", "a, b=0", "a, *, b=0", "1, 2", "passes 2 positional arguments, takes 1"),
        ("python", "a", "a, /", "a=", "passes `a=`, which is positional only"),
        ("python", "a", "a, b", "1, 2, 3", ""),
        ("typescript", "a, b", "a", "1, 2", "passes 2 positional arguments, takes 1"),
        ("javascript", "a, b", "a", "1, 2", "passes `b`, which is no longer taken by position"),
        ("javascript", "a, b", "a", "1", ""),
        ("javascript", "a", "a, b=0", "1, 2, 3", ""),
        ("javascript", "a", "a, b", "1", "lacks the new `b`, which will be undefined"),
        ("javascript", "a, b", "a, b, c", "1", ""),
        ("ruby", "a, options", "a, settings", "1, loud=", ""),
    ],
)
def test_a_call_is_named_only_when_the_change_breaks_it(language, old, new, call, reason):
    assert call_misfit(passes(call), takes(old, language), takes(new, language), language) == reason


@pytest.mark.parametrize(
    "parameters", ["", "a", "a, b=0", "a, /, b", "a, *, b", "a, *r, b=0", "a, /, **k", "a=0, *r, **k", "*, a, b=0"]
)
def test_rejection_agrees_with_python_itself(parameters):
    for count in range(4):
        for keywords in (names for size in range(4) for names in combinations("abz", size)):
            try:
                function(parameters)(*range(count), **dict.fromkeys(keywords))
                refused = False
            except TypeError:
                refused = True
            assert bool(rejection(Arguments(count, keywords), takes(parameters), "python")) == refused


@pytest.mark.parametrize(
    ("language", "own", "old", "new", "reason"),
    [
        ("python", "a", "a", "a, b=0", "override lacks `b`"),
        ("python", "*args, **kwargs", "a", "a, b", ""),
        ("python", "a, b", "a, b", "a", "override requires `b`, which the base does not"),
        ("python", "a, b=0", "a, b", "a", ""),
        ("python", "a, b", "a, b", "b, a", "override's parameter 1 is `a`, the base's is now `b`"),
        ("python", "a, b, c", "a", "a, b", ""),
        ("typescript", "a", "a", "a, b", ""),
        ("typescript", "a, b", "a, b", "a", "override requires `b`, which the base does not"),
        ("java", "a", "a", "a, b", "override lacks `b` (parameter 2)"),
    ],
)
def test_an_override_is_named_only_when_the_change_breaks_it(language, own, old, new, reason):
    assert override_misfit("run", *(takes(each, language) for each in (own, old, new)), language) == reason


def test_a_constructor_owes_nothing_to_its_base():
    assert override_misfit("__init__", takes("a"), takes("a"), takes("a, b"), "python") == ""
