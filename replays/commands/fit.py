"""Defines `sidecar-replay fit`, which fits the ranker and scores each repository by weights fitted without it."""

from pathlib import Path

import click

from replays.fitting import files
from replays.fitting.examples import collect
from replays.fitting.table import Table
from replays.fitting.training import fit_all
from replays.fitting.validation import validate
from replays.hints.checkouts import run_batches, split
from replays.hints.options import Choice, Writable, input_options, read_input, write
from replays.hints.text_report import table


@click.command()
@input_options
@click.option("--output", type=Writable(), help="Write the weights as a module, to replace hints/ranking/weights.py.")
@click.option("--held-out", type=Writable(), help="Write each repository's held-out weights, for `hints --weights`.")
@click.option("--cache", type=Writable(), help="Keep the signals here, and reuse them. Delete it when they change.")
def fit(
    choice: Choice,
    jobs: int,
    output: Path | None,
    held_out: Path | None,
    cache: Path | None,
) -> None:
    """Fit the ranker's weights to recorded sessions.

    SESSIONS are as for `hints`.
    """
    if cache and cache.exists():
        examples = files.read_examples(cache)
        click.echo(f"Read the signals of {len(examples)} sessions from {cache}, and replayed none.", err=True)
    else:
        examples = run_batches(split(read_input(choice).batches, jobs), collect, jobs)
        examples.sort(key=lambda example: example.id)
        if cache:
            files.write_examples(cache, examples)
    signals = Table(examples)
    folds = fit_all(signals)
    if output:
        write(output, files.weights_module(folds[""], examples))
    if len(folds) == 1:
        click.echo("All sessions are of one repository, so none can be held out. These figures flatter the weights.")
    click.echo(table("Held out" if len(folds) > 1 else "Fitted on", validate(signals, folds)))
    if held_out:
        write(held_out, files.weights_json(folds))
