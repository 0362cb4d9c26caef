"""`sidecar-replay recall`: how often a search of past sessions finds the right one, beside BM25 and deja-vu."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hints.quoting import plain
from hints.wording import counted
from replays.arguments import FOLDER, READABLE
from replays.conversations.checkpoints import Checkpoints
from replays.recall import scoring
from replays.recall.corpus import imported
from replays.recall.deja_vu import deja_vu_answers
from replays.recall.errors import errors_met
from replays.recall.scoring import LabelledQuestion, Outcome
from sidecar.commands.columns import aligned
from store.errors import SidecarError

OURS = "Session Sidecar"


@click.command()
@click.argument("repositories", nargs=-1, required=True, type=FOLDER)
@click.option("--split", type=click.Choice(list(scoring.SHIPPED)), default="tuning", show_default=True)
@click.option("--questions", type=READABLE, help="Other labelled questions, as JSON lines.")
@click.option("--deja-vu", "peer", type=click.Path(exists=True, dir_okay=False, resolve_path=True), help="Its program.")
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the imported journals here.")
@click.option("--quick", is_flag=True, help="Do not look for the symbols that edits changed.")
@click.option("--misses", is_flag=True, help="Print our answer wherever the right session is not first.")
@click.option("--errors", is_flag=True, help="Instead, print and count the hints on errors that were overcome before.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def recall(
    repositories: tuple[Path, ...],
    split: str,
    questions: Path | None,
    peer: str | None,
    cache: Path | None,
    quick: bool,
    misses: bool,
    errors: bool,
    as_json: bool,
) -> None:
    """Import recorded conversations, and search them with labelled questions.

    REPOSITORIES have the branch entire/checkpoints/v1. Each is asked the questions about its sessions.
    """
    if errors:
        _report_errors(repositories, cache, as_json)
        return
    labelled = scoring.read_questions(questions or scoring.SHIPPED[split])
    with TemporaryDirectory() as scratch:
        outcomes = [
            each for path in repositories for each in _outcomes(path, labelled, cache or Path(scratch), peer, quick)
        ]
    absent = set(labelled) - {each.labelled for each in outcomes}
    sources = ", ".join(sorted({each.repository for each in absent}))
    if not outcomes:
        raise SidecarError(f"These repositories hold none of the questions' sessions. Give clones of {sources}.")
    groups = {"all": outcomes} | {
        name: [each for each in outcomes if name in (each.labelled.kind, each.labelled.repository)]
        for field in ("kind", "repository")
        for name in sorted({getattr(each.labelled, field) for each in outcomes})
    }
    figures = {name: scoring.shares(group) for name, group in groups.items()}
    if as_json:
        click.echo(json.dumps({**figures, "absent": len(absent)}))
        return
    for each in (each for each in outcomes if misses and each.places[OURS] != 1):
        click.echo(f"===== {each.labelled.question} ({each.labelled.session})\n{each.shown}\n")
    rows = [
        [name, str(len(groups[name])), *(f"{share['first']}, {share['top_3']}" for share in shares.values())]
        for name, shares in figures.items()
    ]
    click.echo("\n".join(aligned([["First, in the top 3", "Questions", *outcomes[0].places], *rows])))
    if absent:
        click.echo(f"Not asked: {counted(len(absent), 'question')} about {sources}.")


def _report_errors(repositories: Sequence[Path], cache: Path | None, as_json: bool) -> None:
    with TemporaryDirectory() as scratch:
        projects = (imported(path, cache or Path(scratch), with_symbols=False) for path in repositories)
        met = [each for project in projects for each in errors_met(project)]
    hinted = [each for each in met if each.hint]
    counts = {"errors": len(met), "repeats": sum(each.is_repeat for each in met), "hints": len(hinted)}
    if as_json:
        click.echo(json.dumps(counts))
        return
    for each in hinted:
        click.echo(f"$ {plain(each.command)}\n{plain(each.error)}\n=> {plain(each.hint, 400)}\n")
    click.echo(
        "{errors} errors, {repeats} of them met in another session before, {hints} with a hint.".format(**counts)
    )


def _outcomes(
    repository: Path, labelled: Sequence[LabelledQuestion], scratch: Path, peer: str | None, quick: bool
) -> Iterator[Outcome]:
    with Checkpoints(repository) as checkpoints:
        held = {session.id for session in checkpoints.sessions()}
        asked = [each for each in labelled if each.session in held]
        conversations = list(checkpoints.conversations()) if asked else []
    if not asked:
        return
    texts = [each.question for each in asked]
    ours = list(scoring.our_answers(imported(repository, scratch, with_symbols=not quick), texts))
    rankings = {
        OURS: [[hit.session_id for hit in answer.hits] for answer in ours],
        "BM25": list(scoring.bm25_answers(conversations, texts)),
        **({"deja-vu": list(deja_vu_answers(peer, conversations, texts))} if peer else {}),
    }
    for at, each in enumerate(asked):
        places = {name: scoring.place_of(each.session, ranked[at]) for name, ranked in rankings.items()}
        yield Outcome(each, places, ours[at].text())
