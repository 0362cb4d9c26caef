import pytest

from store.sessions.prose.authorship import passages


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("The bot left this on the PR\n\nAlways log it.\n\nPlease fix", ["The bot left this on the PR", "Please fix"]),
        ("I wrote this in Go\n\nNever use cgo.", ["I wrote this in Go\n\nNever use cgo."]),
        ("ann 10:32 AM\nnever deploy\nbob 10:33 AM\ndon't touch it\n\nsum this up", ["sum this up"]),
        ("Ein Kunde schrieb:\n\nNie wieder CSV.\n\nBitte PDF einbauen.", ["Ein Kunde schrieb:", "Bitte PDF einbauen."]),
        ("Base directory for this skill: /skills/tdd\n\nNever skip a test.", []),
        ("# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>\nNever use tabs.\n</INSTRUCTIONS>", []),
    ],
)
def test_only_the_users_own_lines_count_as_typed(prompt, typed):
    assert [passage.text for passage in passages(prompt) if passage.source == "typed"] == typed


def test_the_files_that_a_client_attaches_are_left_out():
    prompt = "Explain @a.md\n--- Content from referenced files ---\nContent from @a.md:\n\nNever edit this."
    assert passages(prompt) == [("typed", "Explain @a.md")]


def test_a_linters_report_on_several_files_is_one_paste():
    report = "/repo/src/a.ts\n  1:8  warning  Unused  no-unused\n\n/repo/src/b.ts\n  2:1  warning  Unused  no-unused"
    assert passages(f"fix the warnings:\n{report}") == [("typed", "fix the warnings:"), ("output", report)]


def test_short_rows_are_data_but_a_choice_of_several_options_is_typed():
    assert passages("id,n\n1,a\n2,b\nNever delete rows.") == [
        ("output", "id,n\n1,a\n2,b"),
        ("typed", "Never delete rows."),
    ]
    assert passages("1,2,4") == [("typed", "1,2,4")]
