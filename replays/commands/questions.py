"""Defines `sidecar-replay questions`, which measures how often and how cheaply `explore` finds the right file."""

import json
from pathlib import Path
from statistics import median

import click

from replays import questions as shipped
from replays.questions.scoring import TOP, QuestionScore, read_questions, score
from sidecar.commands.columns import aligned
from sidecar.delivery.tokenizer import token_counter
from store.code.index.indexer import Indexer
from store.errors import SidecarError
from store.project import find_project
from store.settings import Settings

SETS = {
    "held-out": "held_out.jsonl",
    "tuning": "tuning.jsonl",
    "other-words": "other_words.jsonl",
    "other-words-tuning": "other_words_tuning.jsonl",
}


@click.command()
@click.argument("projects", nargs=-1, required=True, metavar="NAME=DIR...")
@click.option("--set", "chosen", default="held-out", help=f"One of {', '.join(SETS)}, or a file of your own.")
@click.option("--model", default="", help="Also search by meaning, with this embedding model.")
@click.option("--misses", is_flag=True, help="List the questions that were missed.")
@click.option("--json", "as_json", is_flag=True)
def questions(projects: tuple[str, ...], chosen: str, model: str, misses: bool, as_json: bool) -> None:
    """Score `explore` on plain questions, beside a scripted grep-and-read."""
    file = Path(shipped.__file__).with_name(SETS[chosen]) if chosen in SETS else Path(chosen)
    if not file.is_file():
        raise SidecarError(f"--set takes {', '.join(SETS)} or a file, and {chosen!r} is none of them.")
    asked = read_questions(file)
    outcomes: dict[str, list[QuestionScore]] = {}
    for name, _, folder in (each.partition("=") for each in projects):
        mine = [each for each in asked if each.project == name]
        if not mine or not Path(folder).is_dir():
            known = ", ".join(sorted({each.project for each in asked}))
            raise SidecarError(f"Give NAME=DIR, with a folder and one of {known}; {name}={folder} is not that.")
        project = find_project(folder)
        with Indexer(project) as indexer:
            indexer.refresh()
        if model:
            from store.code.search.vectors import build_vectors

            build_vectors(project, model)
        outcomes[name] = list(score(project, mine, Settings(embedding_model=model), token_counter(project.home)))
    outcomes["all"] = [outcome for each in outcomes.values() for outcome in each]
    rows = {name: _figures(each) for name, each in outcomes.items()}
    click.echo(json.dumps(rows) if as_json else _table(rows))
    for outcome in outcomes["all"] if misses else ():
        if not outcome.hit:
            click.echo(f"rank {outcome.rank}: {outcome.asked.question} {outcome.asked.files}", err=True)


def _figures(outcomes: list[QuestionScore]) -> dict[str, float]:
    total = len(outcomes)
    return {
        "questions": total,
        f"top_{TOP}": round(sum(each.hit for each in outcomes) / total, 3),
        "mrr": round(sum(1 / each.rank for each in outcomes if each.rank) / total, 3),
        "median_tokens": round(median(each.tokens for each in outcomes)),
        f"grep_top_{TOP}": round(sum(each.grep_hit for each in outcomes) / total, 3),
        "grep_median_tokens": round(median(each.grep_tokens for each in outcomes)),
    }


def _table(rows: dict[str, dict[str, float]]) -> str:
    columns = list(rows["all"])
    lines = [["project", *columns], *([name, *(str(row[column]) for column in columns)] for name, row in rows.items())]
    return "\n".join(aligned(lines))
