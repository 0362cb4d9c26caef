import re

import pytest

from hints.impact.command import command_for
from hints.impact.go_tests import LONGEST_PATTERN, build_tags, run_pattern

BODY = "\n\npackage a\n\nfunc TestA(t *testing.T) {}\n"


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        ("// A comment.", []),
        ("//go:build integration", ["integration"]),
        ("//go:build linux && e2e && !short && go1.21", ["e2e"]),
        ("//go:build (mysql || postgres) && slow", ["mysql", "slow"]),
        ("//go:build !(fast || tiny)", []),
        ("//go:build extra || !windows", []),
        ("// +build linux,db darwin,db\n// +build slow", ["db", "slow"]),
        ("//go:build broken && (", ["broken"]),
    ],
)
def test_only_the_projects_own_tags_that_a_file_needs_are_asked_for(header, tags):
    assert build_tags(header + BODY) == tags


@pytest.mark.parametrize(
    ("passed", "command"),
    [
        ([], "go test -tags=db ./a"),
        (["go test -race -tags other ./..."], "go test -tags=db -race ./a"),
        (["make test"], "go test -tags=db ./a"),
    ],
)
def test_a_file_behind_a_tag_is_run_with_it(passed, command):
    assert command_for(["a/a_test.go"], {"a/a_test.go": f"//go:build db{BODY}"}.get, passed) == command


@pytest.mark.parametrize("text", [f"//go:build ignore{BODY}", "package a\nfunc TestMain(m *testing.M) {}\n"])
def test_a_file_that_runs_no_test_is_not_offered(text):
    assert command_for(["a_test.go"], {"a_test.go": text}.get) == ""


@pytest.mark.parametrize("count", [2, 30, 300])
def test_a_pattern_stays_short_and_takes_in_every_test(count):
    names = [f"Test{word}Case{number}_Works" for word in ("Cart", "HTTPMail") for number in range(count)] + ["Example"]
    pattern = run_pattern(names)
    assert 0 < len(pattern) <= LONGEST_PATTERN and all(re.search(pattern, name) for name in names)
    assert not re.search(pattern, "TestOther")
