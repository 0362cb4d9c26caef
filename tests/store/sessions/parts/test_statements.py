from store.sessions.events import Replied, Stated
from tests.support.sessions import folded


def test_decisions_and_dead_ends_add_up_and_only_the_last_status_stays():
    said = folded(*(Stated(kind, f"{kind} {n}") for n in (1, 2) for kind in ("decision", "dead_end", "status")))
    assert said.statements.decisions == ["decision 1", "decision 2"]
    assert said.statements.dead_ends == ["dead_end 1", "dead_end 2"]
    assert said.statements.status == "status 2"


def test_an_answer_supersedes_findings_and_intentions_but_not_choices():
    decisions = [Stated("decision", text) for text in ("I’ll fetch rather than pull.", "I chose Decimal.")]
    said = folded(*decisions, Stated("finding", "It is stale."), Stated("status", "Let me look."), Replied("Done."))
    assert (said.statements.decisions, said.statements.findings, said.statements.status) == (
        ["I chose Decimal."],
        [],
        "",
    )


def test_brief_answers_do_not_push_out_a_long_one():
    review = "There are many faults. " * 20
    said = folded(Replied(review), *(Replied(f"Pushed {n}.") for n in range(9)))
    assert [answer["text"] for answer in said.statements.answers] == [review, "Pushed 8."]
