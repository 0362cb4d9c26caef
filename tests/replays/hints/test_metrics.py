from replays.hints.metrics import score_outcomes
from replays.hints.playback import OURS, Outcome, PlayedStep
from replays.hints.recording import Recording, Step
from store.sessions.events import Edited, Hinted


def outcome(name, task, gold, *played_steps):
    """Each moment is the files that it opens, our ranking after it, and the files that a hint suggests."""
    played = [
        PlayedStep(
            Step(number, [Edited(path) for path in opens]),
            list(opens),
            [Hinted("related", "", "", tuple(said), 10)] * bool(said),
            {OURS: list(ranked)},
        )
        for number, (opens, ranked, said) in enumerate(played_steps, -1)
    ]
    return Outcome(Recording(name, [], repo="own/shop", task=task, gold=gold), played)


def values(*outcomes):
    return {metric: (figure.value, figure.cases) for metric, figure in score_outcomes(outcomes).overall.items()}


def test_each_metric_counts_what_its_definition_says():
    session = outcome(
        "one",
        "task",
        "agh",
        ("", "vwxya", "a"),
        ("a", "xbyz", "gz"),
        ("", "c", ""),
        ("bd", "wxyc", ""),
        ("c", "z", "a"),
    )
    assert values(session) == {
        "next@3": (0.5, 2),
        "MRR": (0.375, 2),
        "locate@5": (1.0, 1),
        "used in the turn": (0.3333, 3),
        "foreseen": (0.25, 4),
        "followed": (0.3333, 3),
        "rescued": (0.5, 2),
        "hints": (3.0, 1),
        "files": (3.0, 1),
        "tokens": (30.0, 1),
    }


def test_a_file_that_was_open_before_its_hint_is_not_followed():
    assert values(outcome("one", "task", "", ("", "", ""), ("a", "", "a")))["followed"] == (0.0, 1)


def test_a_task_is_located_once_however_many_runs_it_has():
    runs = [outcome(name, "same", "a", ("", "a", "")) for name in "12"]
    assert values(*runs, outcome("3", "other", "a", ("", "b", "")))["locate@5"] == (0.5, 2)


def test_the_interval_holds_the_figure_and_narrows_with_more_tasks():
    def located(count):
        runs = [outcome(str(n), str(n), "a", ("", "ab"[n % 2], "")) for n in range(count)]
        return score_outcomes(runs).overall["locate@5"]

    few, many = located(10), located(200)
    assert few.low < many.low < many.value == 0.5 < many.high < few.high
