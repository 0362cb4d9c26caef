"""Implements `sidecar doctor`, which runs the checks and prints what they find."""

import json
import sys

import click

from hints.wording import counted
from sidecar.commands.options import root_option
from sidecar.delivery.tokenizer import fetch_vocabulary
from sidecar.doctor import state
from sidecar.doctor.clients import check_clients
from store.project import find_project

CHECKS = (
    state.check_machine,
    check_clients,
    state.check_folder,
    state.check_settings,
    state.check_journal,
    state.check_index,
    state.check_manifests,
    state.check_log,
)
COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@root_option
@click.option("--fetch-tokenizer", is_flag=True, help="Download tiktoken's vocabulary, for exact token counts.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def doctor(root: str, fetch_tokenizer: bool, as_json: bool) -> None:
    """Check the set-up and say how to mend it. Exits with 1 if there is a problem."""
    project = find_project(root)
    if fetch_tokenizer:
        click.echo(f"The vocabulary is in {fetch_vocabulary(project.home)}.", err=as_json)
    diagnoses = [diagnosis for check in CHECKS for diagnosis in check(project)]
    problems = sum(diagnosis.level == "problem" for diagnosis in diagnoses)
    if as_json:
        click.echo(json.dumps([diagnosis._asdict() for diagnosis in diagnoses]))
    else:
        for level, subject, text in diagnoses:
            click.echo(f"{click.style(level.ljust(7), fg=COLOURS[level])}  {subject:<11}  {text}")
        click.echo(f"\n{counted(problems, 'problem')} to mend." if problems else "\nAll is well.")
    sys.exit(1 if problems else 0)
