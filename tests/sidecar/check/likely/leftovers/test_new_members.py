import pytest

from sidecar.check.likely.leftovers.new_members import new_members
from tests.support.leftovers import edited, places, run_finder

# For each language: the declaration, the text that adds a member to it, and a switch that starts on its second line.
LANGUAGES = {
    "py": (
        "class State(Enum):\n    OPEN = 1\n    PAID = 2\n@",
        "    HELD = 3\n",
        "def f(s):\n    if s == State.OPEN:\n        return 1\n    elif s is State.PAID:\n        return 2",
    ),
    "js": (
        "export const State = Object.freeze({ OPEN: 'open', PAID: 'paid'@ })",
        ", HELD: 'held'",
        "const labels = {\n  [State.OPEN]: 1,\n  [State.PAID]: 2,\n}",
    ),
    "ts": (
        "export type State = 'open' | 'paid'@",
        " | 'held'",
        "function f(s: State) { switch (s) {\n  case 'open': return 1\n  case 'paid': return 2\n} }",
    ),
    "go": (
        "package shop\ntype State int\nconst (\n\tStateOpen State = iota\n\tStatePaid\n@)",
        "\tStateHeld\n",
        "package shop; func f(s State) { switch s {\n\tcase StateOpen:\n\tcase StatePaid:\n} }",
    ),
    "rs": (
        "pub enum State { Open, Paid(u8)@ }",
        ", Held",
        "fn f(s: State) -> u8 { match s {\n    State::Open => 1,\n    State::Paid(n) => n,\n} }",
    ),
    "java": (
        "enum State { OPEN, PAID@; int code; }",
        ", HELD",
        "class Use { int f(State s) { return switch (s) {\n  case OPEN -> 1;\n  case PAID -> 2;\n}; } }",
    ),
    "kt": (
        "sealed class State {\n    object Open : State()\n    data class Paid(val n: Int) : State()\n@}",
        "    object Held : State()\n",
        "fun f(s: State) = when (s) {\n    State.Open -> 1\n    is State.Paid -> 2\n}",
    ),
    "cs": (
        "enum State { Open, Paid@ }",
        ", Held",
        "class Use { int F(State s) => s switch {\n  State.Open => 1,\n  State.Paid => 2,\n}; }",
    ),
    "rb": (
        "class Order\n  STATES = %i[open paid@].freeze\nend",
        " held",
        "case order.state\nwhen :open then 1\nwhen :paid then 2\nend",
    ),
    "php": (
        "<?php\nenum State: string {\n  case Open = 'open';\n  case Paid = 'paid';\n@}",
        "  case Held = 'held';\n",
        "<?php $n = match ($s) {\n  State::Open => 1,\n  State::Paid => 2,\n};",
    ),
    "c": (
        "typedef enum { STATE_OPEN, STATE_PAID@ } state;",
        ", STATE_HELD",
        "int f(state s) { switch (s) {\n  case STATE_OPEN: return 1;\n  case STATE_PAID: return 2;\n} }",
    ),
    "cpp": (
        "enum class State { Open, Paid@ };",
        ", Held",
        "int f(State s) { switch (s) {\n  case State::Open: return 1;\n  case State::Paid: return 2;\n} }",
    ),
}

STATES = """
--- shop/state.py
class State(str, Enum):
    OPEN = "open"
    PAID = "paid"
    SENT_BACK = "sent_back"
"""
GROWTH = ("shop/state.py", "    PAID", '    HELD = "held"\n    PAID')


@pytest.mark.parametrize("extension", LANGUAGES)
def test_a_switch_that_lacks_the_new_member_is_named(tmp_path, extension):
    declaration, member, switch = LANGUAGES[extension]
    old, new = declaration.replace("@", ""), declaration.replace("@", member)
    files = f"--- state.{extension}\n{old}\n--- use.{extension}\n{switch}\n"
    assert places(new_members, edited(tmp_path, files, (f"state.{extension}", old, new))) == [f"use.{extension}:2"]


@pytest.mark.parametrize("index", ["current", "behind", "absent"])
def test_lists_in_other_languages_and_in_docs_are_named(tmp_path, index):
    files = f"""{STATES}--- web/state.ts
export type Stage = "open" | "paid" | "sent_back"
--- api.yaml
enum:
  - open
  - paid
  - sent_back
--- docs/orders.md
| State | Meaning |
|---|---|
| `open` | New. |
| `paid` | No longer open. |
| `sent_back` | Returned. |
"""
    project = edited(tmp_path, files, GROWTH, index=index)
    assert places(new_members, project) == ["api.yaml:2", "docs/orders.md:3", "web/state.ts:1"]
    assert {finding.reason for finding in run_finder(new_members, project)[0]} == {
        "may need `HELD`, new in `State` (shop/state.py): all 3 older members are listed here"
    }


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("some.py", "DONE = [State.PAID, State.SENT_BACK]\n\n\n\n\n\n\nstart(State.OPEN)"),
        ("all.py", "ALL = [State.OPEN, State.HELD, State.PAID, State.SENT_BACK]"),
        ("imports.py", "from states import OPEN, PAID, SENT_BACK"),
        ("steps.py", "move(State.OPEN)\nmove(State.PAID)\nmove(State.SENT_BACK)"),
        ("comment.py", "# State: OPEN, PAID, SENT_BACK"),
        ("other.py", 'WORDS = ["open", "paid", "sent_back", "red", "green", "blue"]'),
        ("README.md", "An order's state is open until it is paid or sent_back."),
        ("shop/migrations/0001_start.py", 'STATE = ["open", "paid", "sent_back"]'),
    ],
)
def test_what_is_no_full_and_outdated_list_is_left_alone(tmp_path, path, text):
    assert places(new_members, edited(tmp_path, f"{STATES}--- {path}\n{text}\n", GROWTH)) == []


def test_of_two_tables_only_the_one_that_was_not_extended_is_named(tmp_path):
    table = "{\n    State.OPEN: 1,\n    State.PAID: 2,\n    State.SENT_BACK: 3,\n}\n"
    edit = ("use.py", "3,\n", "3,\n    State.HELD: 4,\n")
    project = edited(tmp_path, f"{STATES}--- use.py\nA = {table}B = {table}", GROWTH, edit)
    assert places(new_members, project) == ["use.py:8"]


def test_a_renamed_member_is_not_new(tmp_path):
    files = f"{STATES}--- use.py\nALL = [State.OPEN, State.PAID, State.SENT_BACK]\n"
    assert places(new_members, edited(tmp_path, files, ("shop/state.py", "PAID", "SETTLED"))) == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("shape.py", "Shape = Circle | Square", "Shape = Circle | Square | Star"),
        ("shape.py", 'Shape = Literal["circle", "square"]', 'Shape = Literal["circle", "square", "star"]'),
        ("shape.ts", "type Shape =\n | { kind: 'circle' }\n | { kind: 'square' }", "@\n | { kind: 'star' }"),
        ("Shape.java", "sealed interface Shape permits Circle, Square", "@, Star"),
    ],
)
def test_the_new_alternative_of_a_union_is_followed(tmp_path, path, old, new):
    files = f"--- {path}\n{old}{' {}' * path.endswith('java')}\n--- README.md\n# Shapes\n- Circle\n- Square\n"
    assert places(new_members, edited(tmp_path, files, (path, old, new.replace("@", old)))) == ["README.md:2"]


def test_a_chain_of_calls_is_no_list_of_members(tmp_path):
    files = """
        --- methods.ts
        export const METHODS = ['get', 'post', 'put']
        --- app.ts
        app
          .get('/', (c) => c.text('a'))
          .post('/', (c) => c.text('b'))
          .put('/', (c) => c.text('c'))
        --- client.ts
        const verbs = ['get', 'post', 'put']
        """
    assert places(new_members, edited(tmp_path, files, ("methods.ts", "'put'", "'put', 'query'"))) == ["client.ts:1"]
