"""What a hint may name at a prompt, under weights by which every candidate is worth saying."""

import pytest

from hints.ranking.model import BIAS, Weights
from hints.ranking.weights import SHIPPED
from hints.situation import Sources
from sidecar.delivery.deliver import deliver
from store.sessions.events import Prompted, Read, Replied
from store.sessions.session import Session
from store.settings import Settings
from tests.support.indexing import indexed

EAGER = Weights(*(stage._replace(use={BIAS: 9.0}) for stage in SHIPPED))
FILES = """
--- app/scaffold.py
class Scaffold:
    def get(self): ...
    def run(self): "Did it go ok? Review it."
--- app/Comments.tsx
export function Comments() { return "review comments"; }
--- app/text.py
def slugify(value, allow_unicode=False): ...
--- app/fields.py
class SlugField:
    allow_unicode = False
    def clean(self): ...
--- app/ledger.py
def settle_batch(entries): ...
def void_batch(entries): ...
"""


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("app"), FILES, with_git=False)


def last_delivery(code, *events, weights=EAGER):
    session = Session()
    for event in events:
        session.apply(event)
        delivery = deliver(session, [event], code, Settings(), Sources(weights=weights))
    return delivery


def named(code, *events, weights=EAGER):
    return [path for hint in last_delivery(code, *events, weights=weights).hints for path in hint.files]


@pytest.mark.parametrize(
    "prompt",
    [
        "i get this when i run it",
        "ok did that work",
        "please address the review comments",
        "Get it to run. " * 8,
        "commit and push",
    ],
)
def test_everyday_words_are_no_grounds_for_a_hint(code, prompt):
    assert named(code, Prompted(prompt)) == []


@pytest.mark.parametrize("prompt", ["fix get()", "fix `get`", "fix Scaffold.get", "why is the Scaffold slow"])
def test_an_everyday_word_is_a_name_when_it_is_written_as_one(code, prompt):
    assert "(named in the request)" in last_delivery(code, Prompted(prompt)).text


@pytest.mark.parametrize(
    "aside",
    [
        "Leave SlugField alone.",
        "Don't touch `SlugField`.",
        "Do it without touching the SlugField class.",
        "The bug is not in SlugField.",
        "SlugField is off limits.",
        "Never edit app/fields.py.",
        "No changes to SlugField please.",
        "Stay away from SlugField.",
        "Don't go near `SlugField`.",
        "SlugField should stay as it is.",
        "SlugField is out of scope.",
        "\n\n## Out of scope\n\n- Migrations\n- Any change to `SlugField`\n\n## Checks\n",
        "\nNon-goals: reworking SlugField.",
        "不要修改SlugField。",
        "SlugFieldは変更しないでください。",
    ],
)
def test_what_the_user_rules_out_is_not_suggested_then_or_later(code, aside):
    request = Prompted(f"Rename the allow_unicode argument of slugify. {aside}")
    assert named(code, request, weights=SHIPPED) == named(code, request) == ["app/text.py"]
    assert "app/fields.py" not in named(code, request, Read("app/text.py"))


@pytest.mark.parametrize(
    "prompt",
    [
        "SlugField should stay unchanged when it is saved twice.",
        "There are no changes to SlugField after a save.",
        "## Out of scope\n- Migrations\n\n## Steps\n- Fix SlugField",
    ],
)
def test_a_report_or_a_later_section_rules_nothing_out(code, prompt):
    assert "app/fields.py" in named(code, Prompted(prompt))


def test_a_symbol_that_an_earlier_rule_forbids_changing_is_not_suggested(code):
    events = Prompted("Never change SlugField."), Prompted("Now " * 25 + "rename allow_unicode in slugify")
    assert named(code, *events) == ["app/text.py"]


@pytest.mark.parametrize(
    "prompt", ["Fix settle_batch. Leave void_batch alone.", "slugify() should not change settle_batch results"]
)
def test_a_file_stays_a_place_to_start_if_the_request_also_asks_for_it(code, prompt):
    assert "app/ledger.py" in named(code, Prompted(prompt))


@pytest.mark.parametrize(
    "prompt",
    [
        "请修复settle_batch在空列表时的问题",
        "settle_batchを直して",
        "settle_batch를 고쳐줘",
        "修复settle_batch,不要修改SlugField",
    ],
)
def test_a_name_is_found_in_a_script_without_spaces(code, prompt):
    assert "app/ledger.py:1 settle_batch" in last_delivery(code, Prompted(prompt), weights=SHIPPED).text


def test_a_file_that_any_prompt_named_is_not_repeated(code):
    assert named(code, Prompted("We will get to ledger.py."), Prompted("fix settle_batch")) == []


def test_a_bare_yes_is_about_the_agent_s_last_answer(code):
    assert named(code, Prompted("why?"), Replied("Shall I mend app/ledger.py?"), Prompted("yes")) == ["app/ledger.py"]
