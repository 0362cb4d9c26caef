"""Defines `sidecar-replay hints`, which scores the ranker and its hints on recorded sessions."""

import json
from pathlib import Path
from typing import Literal

import click

from replays.arguments import READABLE, as_objects
from replays.fitting.files import read_weights
from replays.hints import html_report, text_report
from replays.hints.checkouts import run_batches, split
from replays.hints.memory import one_run_per_task
from replays.hints.metrics import score_outcomes
from replays.hints.options import Choice, Writable, input_options, read_input, write
from replays.hints.playback import ABLATIONS, BASELINES, Replay
from store.errors import SidecarError
from store.settings import Settings


@click.command()
@input_options
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--predictions", type=Writable(), help="Write the ranking and the delivered files after every step.")
@click.option("--html", type=Writable(), help="Write a page with charts and one session's timeline.")
@click.option("--timeline", metavar="ID", help="The session that the page shows.")
@click.option("--weights", type=READABLE, help="From `fit --held-out`, in place of the shipped weights.")
@click.option(
    "--hints", "mode", type=click.Choice(["normal", "quiet"]), default="normal", help="The setting to replay."
)
@click.option("--warm", is_flag=True, help="Keep memory from task to task, and replay one run of each.")
@click.option(
    "--skip", "skipped_rankers", multiple=True, type=click.Choice([BASELINES, ABLATIONS]), help="Leave these out."
)
def hints(
    choice: Choice,
    jobs: int,
    as_json: bool,
    predictions: Path | None,
    html: Path | None,
    timeline: str | None,
    weights: Path | None,
    mode: Literal["normal", "quiet"],
    warm: bool,
    skipped_rankers: tuple[str, ...],
) -> None:
    """Replay sessions, and score what was predicted and said.

    SESSIONS are files or folders: the session format (plain or gzipped), Claude Code, gemini-cli or Codex transcripts,
    mini-swe-agent trajectories, or a journal.db. --conversations reads them from a repository instead.
    """
    compared = {BASELINES, ABLATIONS}.difference(skipped_rankers)
    replay = Replay(Settings(hints=mode), read_weights(weights) if weights else {}, bool(predictions), warm, compared)
    batches, damaged, skipped = read_input(choice)
    batches = list(map(one_run_per_task, batches)) if warm else split(batches, jobs)
    if timeline and not any(recording.id == timeline for batch in batches for recording in batch.recordings):
        raise SidecarError(
            f"No session has the id {timeline!r}. Give --timeline one like {batches[0].recordings[0].id}."
        )
    outcomes = run_batches(batches, replay.outcomes, jobs)
    outcomes.sort(key=lambda outcome: outcome.recording.id)
    scores = score_outcomes(outcomes)
    if as_json:
        click.echo(json.dumps(as_objects(scores) | {"damaged_lines": len(damaged), "skipped": skipped}))
    else:
        click.echo(text_report.report(scores))
    if predictions:
        write(predictions, "".join(f"{line}\n" for line in text_report.prediction_lines(outcomes)))
    if html:
        shown = [outcome for outcome in outcomes if timeline in (None, outcome.recording.id)]
        write(html, html_report.page(scores, html_report.most_hinted(shown)))
