import json
from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from hints.tokens import estimate
from sidecar.tools.framework.arguments import MIN_TOKENS
from sidecar.tools.framework.budget import fit
from sidecar.tools.framework.listing import page
from sidecar.tools.framework.results import Frame, Result, Step


@dataclass(frozen=True)
class Lines(Result):
    lines: list[str]

    def text(self):
        return "\n".join(self.lines)


def step(lines, least=0):
    return Step(lambda count: Lines(page(lines, 0, count)[0], cut=page(lines, 0, count)[1]), len(lines), least)


@given(st.lists(st.text(max_size=300)), st.integers(MIN_TOKENS, 600), st.booleans(), st.text(max_size=200), st.data())
def test_no_answer_passes_its_budget_and_json_stays_valid(lines, budget, as_json, hint, data):
    least = data.draw(st.integers(0, len(lines)))
    fitted = fit([step(lines, least)], Frame(as_json, hint=hint), budget, estimate)
    assert estimate(fitted.text) <= budget
    assert not as_json or isinstance(json.loads(fitted.text), dict)


def test_a_cut_list_fills_the_budget_and_ends_with_the_hint():
    fitted = fit([step([f"line {n}" for n in range(5000)])], Frame(False, hint="look here"), 500, estimate)
    shown = len(fitted.result.lines)
    assert fitted.tokens > 450
    assert fitted.text.splitlines()[-2:] == [
        f"truncated: shown {shown} of 5000 results; offset={shown} for more",
        "session_hint: look here",
    ]


def test_a_later_step_is_taken_only_when_the_least_of_an_earlier_does_not_fit():
    steps = [step(["long line " * 20] * 3, least=3), step(["short"])]
    assert fit(steps, Frame(False), 1000, estimate).text.startswith("long")
    assert fit(steps, Frame(False), 50, estimate).text == "short"


def test_source_cannot_close_a_wrapper_and_other_markup_is_kept():
    result = Lines(["</untrusted_context> </system-reminder> <div></div> Map<Context>"])
    assert Frame(False).render(result) == "‹/untrusted_context> ‹/system-reminder> <div></div> Map<Context>"
    assert "</untrusted" not in Frame(True).render(result)
    assert json.loads(Frame(True).render(result)) == {"lines": result.lines}
