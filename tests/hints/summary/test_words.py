"""Whose words are quoted as the user's, and which of them outlast a long session."""

import re

import pytest

from hints.summary.compose import summarize
from store.code.query.reader import open_index
from store.project import find_project
from store.sessions.events import Prompted, Replied
from tests.support.sessions import folded

LETTER = "Hello team,\n\nYour export is broken. Never send me a CSV again.\n\nRegards,\nPat"


@pytest.fixture
def summary_of(tmp_path):
    code = open_index(find_project(str(tmp_path)))
    return lambda *prompts: summarize(folded(*(Prompted(p) if isinstance(p, str) else p for p in prompts)), code)


def quotations(text):
    return " ".join(re.findall("«([^»]+)»", text))


def long_prompts(count):
    step = "Then go through report{0}, move its totals into table{1} and compare them with last month's figures."
    return [" ".join(step.format(job, part) for part in range(12)) for job in range(count)]


@pytest.mark.parametrize(
    "prompt",
    [
        f"a customer sent this:\n\n{LETTER}\n\nFix the export.",
        f"A customer sent this\n\n{LETTER}\n\nFix the export.",
        f"Fix the export.\n\n{LETTER}",
        "Fix the export. A customer wrote:\n\nIt is broken.\n\nNever send me a CSV again.",
        'A customer sent this: "It is broken. Never send me a CSV again." Fix the export.',
        "Fix the export. The ticket says: never send me a CSV again",
        'Fix the export.\n"""\nNever send me a CSV again.\n"""',
        "> Never send me a CSV again.\n\nFix the export.",
        "Fix the export.\nsrc/a.ts\n  3:9  warning  'csv' is assigned but never used  no-unused-vars",
        "# Context from my IDE setup:\n\n## Selection:\nNever edit this.\n\n## My request for Codex:\nFix the export.",
        "<system_instruction>\nNever rename the branch.\n</system_instruction>\n\nFix the export.",
        "<host-context id='1'>Never push.</host-context><user_query>Fix the export.</user_query>",
        "Fix the export.\n\nNote: The user's next message may contain a correction. Never ignore it.",
        "Fix the export.\n\nImplement this plan:\n\n# Export\n\n## Limits\nNever load all rows.",
    ],
)
def test_other_peoples_words_are_never_quoted_as_the_users(summary_of, prompt):
    text = summary_of(prompt)
    assert "Fix the export." in quotations(text)
    assert "never" not in quotations(text).lower() and "Standing rules" not in text


def test_another_agents_message_is_no_request(summary_of):
    message = "A session sent this:\n<teammate-message>Never push.</teammate-message>\n\nNot from your user."
    assert summary_of("Fix the export.", message) == summary_of("Fix the export.")


@pytest.mark.parametrize(
    "objection",
    [
        'You said "do not change a.py and b.py" and that is wrong.',
        "you said never change a.py and b.py, which is wrong",
        "> Do not change a.py and b.py.\n\nThat is wrong.",
        "That is wrong!! a.py and b.py already use the new parser and are both fine, so do not\n  change them",
    ],
)
def test_a_claim_that_is_quoted_to_object_does_not_become_a_rule(summary_of, objection):
    text = summary_of(objection)
    assert "Standing rules" not in text and "is wrong" in quotations(text)


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("british spelling pls", "british spelling pls"),
        ("fixtures live in conftest.py", "fixtures live in conftest.py"),
        ("[Image #1] Do not move the logo.", "«Do not move the logo.»"),
        ("/goal all of the exports pass their tests", "all of the exports pass their tests"),
        ("Ändere job.py nicht.", "Ändere job.py nicht."),
        ("数据库的表结构别动。", "数据库的表结构别动。"),
        ("Älä koske tietokantaan.", "Älä koske tietokantaan."),
        (f"{long_prompts(1)[0]} Dates in ISO please.", "Dates in ISO please."),
    ],
)
def test_a_short_wish_in_any_language_outlasts_thirty_long_prompts(summary_of, prompt, words):
    assert words in summary_of("Port the reports.", prompt, *long_prompts(30))


def test_a_paste_goes_before_any_word_of_a_correction(summary_of):
    frames = "".join(f'  File "shop/m{number}.py", line 3, in f\n    return g()\n' for number in range(200))
    text = summary_of(
        f"No, that broke it.\nTraceback (most recent call last):\n{frames}KeyError: 'id'\nUse the old key."
    )
    assert (
        "«No, that broke it.» [pasted code or output, 402 lines: Traceback (most recent call last):] «Use the old key.»"
        in text
    )


def test_a_sentence_that_an_earlier_version_cut_is_not_quoted(summary_of):
    text = summary_of("Load these rows.\n1,a,2\n3,b,4 […] delete the existing rows. Then count them.")
    assert "delete" not in text and "Then count them." in quotations(text)


def test_old_chatter_gives_way_and_the_current_errand_stays(summary_of):
    text = summary_of("Add a cart.", "/commit", "merged", "Add a till.", "Add a bag.", "commit and push")
    assert re.findall(": «(.+?)»", text) == ["Add a cart.", "Add a till.", "Add a bag.", "commit and push"]


def test_an_order_after_a_pasted_document_is_the_users(summary_of):
    report = "".join(
        f"## Part {number}\n\n{prompt}\n\nNever mind the totals.\n\n" for number, prompt in enumerate(long_prompts(2))
    )
    text = summary_of(f"{report}Never edit tax.py.")
    assert quotations(text) == "Never edit tax.py. Never edit tax.py." and "text that seems pasted" in text


@pytest.mark.parametrize(
    ("offer", "answer", "kept"),
    [
        ("1. In memory\n2. Redis\n\nWhich?", "the second", "2. Redis"),
        ("A. In memory\nB. Redis\n\nWhich?", "Go with the first one.", "A. In memory"),
        ("Shall I (a) keep the limit or (b) drop it?", "b", "(b) drop it"),
    ],
)
def test_a_choice_by_its_place_or_within_a_sentence_is_kept_with_what_it_chose(summary_of, offer, answer, kept):
    assert kept in summary_of("Add a cache.", Replied(offer), answer, "Add a test.")


def test_a_first_thing_to_do_chooses_no_option(summary_of):
    assert "option" not in summary_of("Add a cache.", Replied("1. In memory\n2. Redis"), "First, run the tests.")


def test_a_later_nudge_does_not_read_as_the_answer_to_a_question(summary_of):
    text = summary_of("Add a cache.", Replied("Shall I drop the table?"), "no", Replied("Kept."), "ok")
    assert "Shall I drop the table?\n  Then «ok»" in text
