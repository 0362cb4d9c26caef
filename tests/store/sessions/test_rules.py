import pytest

from store.sessions.events import Prompted
from tests.support.sessions import folded


def rules_of(*prompts):
    return [rule["text"] for rule in folded(*map(Prompted, prompts)).rules.kept]


@pytest.mark.parametrize(
    "rule",
    [
        "Never touch the migrations folder.",
        "Please don’t add dependencies.",
        "Do NOT edit config.v2.yaml, e.g. to silence a test.",
        "From now on, answer in French.",
        "Always run `make lint` before committing!",
        "The public API must stay as it is.",
        "No mocks.",
        "Use pnpm, not npm.",
        "Leave vendor/ alone.",
        "Could you avoid one-letter names?",
        "We only support Python 3.11.",
        "I prefer small commits.",
        "All new functions need docstrings.",
        "Keep every line under 100 characters.",
        "Ask me before deleting anything.",
        "Tabs, not spaces.",
        "Keep the public API unchanged.",
        "Always bring the docs up to date.",
        "Never change this line: it is parsed by the installer.",
        "The legacy folder is off limits.",
        "Don't worry about the docs.",
        "Nunca modifiques la base de datos.",
        "不要修改数据库。",
    ],
)
def test_a_rule_is_kept_word_for_word_out_of_a_longer_prompt(rule):
    assert rules_of(f"Fix the rounding bug in the cart. {rule} Thanks!") == [rule]


@pytest.mark.parametrize(
    "prompt",
    [
        "Why does it never return?",
        "I don't know what is wrong.",
        "keep going",
        "Make sure that the build passes.",
        "don't change anything, just let me know",
        "shouldn't the url be remote",
        "The counter is incremented but never asserted.",
        "no problems",
        "No, don't do that.",
        "Don't like the colour.",
        "you must have missed a file",
        "no more errors",
        "never got the email",
        "Write a validator to check that a name must not be empty.",
        "Add a linter so we catch typos going forward.",
        "It seems the job hangs no matter what I pass.",
        "That shouldn't take so long.",
        "always getting 500 from the api",
        "Always the same error.",
        "Never ever seen this error.",
        "Don't worry about it.",
        "Immer noch der gleiche Fehler.",
        "不要紧，继续。",
        "非常に遅いです。",
        "よくわからないです。",
        "Translate to German: Never share your password.",
        "Add this line to the README:\nNever commit secrets.",
        "Review comment from the bot: Never use eval here. Always validate input.",
        "no, try the other file",
        "It fails with:\n```\nError: value must be positive\n```",
        "src/a.c:3:9: warning: never used",
        'Change the message to "you must log in"',
        "> Never do this, said the reviewer",
    ],
)
def test_questions_pastes_and_quotations_set_no_rule(prompt):
    assert rules_of(prompt) == []


def test_the_items_under_a_heading_are_rules_and_keep_a_heading_that_governs_them():
    prompt = "Add search.\n\n## Rules\n- British spelling\n- small commits\n\nNever:\n1. force-push\n\nSteps:\n- index"
    assert rules_of(prompt) == ["British spelling", "small commits", "Never: force-push"]


def test_a_wrapped_sentence_is_one_rule():
    rule = "Whatever happens to the rest of the code in this repository, do not\nrename the public functions."
    assert rules_of(rule) == [rule.replace("\n", " ")]


@pytest.mark.parametrize(
    "later",
    [
        "Actually, you can edit the migrations now.",
        "Forget what I said about migrations.",
        "Scratch that.",
        "It's fine to add one migration.",
        "Go ahead and squash the migrations.",
    ],
)
def test_a_later_word_on_a_rule_follows_it(later):
    rules = folded(Prompted("Never touch the migrations."), Prompted("Add a cart."), Prompted(later)).rules.kept
    assert [(rule["text"], rule["changes"]) for rule in rules] == [
        ("Never touch the migrations.", False),
        (later, True),
    ]


def test_a_permission_about_something_else_changes_no_rule():
    assert rules_of("Never touch the migrations.", "You can start with the parser.") == ["Never touch the migrations."]


def test_a_rule_given_again_after_its_withdrawal_comes_last():
    assert rules_of("Never push.", "You can push now.", "Never push.") == ["You can push now.", "Never push."]


def test_a_lasting_rule_outlives_any_number_of_passing_ones():
    rules = rules_of("Never push.", *(f"Don't rename case{number}." for number in range(200)))
    assert (rules[0], rules[-1], len(rules)) == ("Never push.", "Don't rename case199.", 80)


def test_a_rule_after_a_text_that_was_handed_over_is_still_a_rule():
    assert rules_of("Add this line to the README:\nNever commit secrets.\nDon't push.") == ["Don't push."]


@pytest.mark.parametrize(
    ("prompt", "outlasts"),
    [
        ("In this repo, don't use mocks.", True),
        ("We use tabs in this project, never spaces.", True),
        ("Don't use mocks in this repo.", True),
        ("以后不要用 print。", True),
        ("List all TODOs in this repo, don't fix them.", False),
        ("Don't modify any files in this repo.", False),
    ],
)
def test_naming_the_project_makes_a_rule_last_only_if_it_bounds_the_rule(prompt, outlasts):
    rules = folded(Prompted(prompt)).rules
    assert (len(rules.kept), bool(rules.lasting)) == (1, outlasts)


def test_a_rule_names_a_function_by_its_brackets():
    assert folded(Prompted("Never change rate().")).rules.kept[0]["names"] == ["rate"]


def test_pointing_something_out_changes_no_rule():
    assert rules_of("Don't add dependencies.", "You can see the dependencies below.") == ["Don't add dependencies."]


@pytest.mark.parametrize(
    "prompt",
    [
        "Make sure you don't push to main.",
        "It seems fragile, so never edit the lock file.",
        "Avoid floats so we keep cents.",
    ],
)
def test_an_order_beside_a_purpose_or_an_impression_is_still_a_rule(prompt):
    assert len(rules_of(prompt)) == 1
