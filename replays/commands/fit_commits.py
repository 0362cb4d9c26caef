"""`sidecar-replay fit-commits`: fits the ranking of the files that a change lacks."""

import json
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from replays.commits.examples import Example, examples_of, read_examples, write_examples
from replays.commits.options import file_name, repository_options, scratch_tree
from replays.commits.selection import latest_commits
from replays.hints.checkouts import parse_repositories
from replays.hints.options import Writable, write
from sidecar.commands.columns import aligned
from store.errors import SidecarError

if TYPE_CHECKING:
    from replays.commits.training import Fold

HEADINGS = ["commits", "top 1", "top 3", "top 10", "named unasked", "whole: named", "one file: named"]


@click.command()
@repository_options
@click.option("--count", type=click.IntRange(1), default=140, show_default=True, help="Commits of each repository.")
@click.option("--output", type=Writable(), help="Write the model, to replace the shipped model.json.")
@click.option("--held-out", type=Writable(), help="Write each repository's held-out model, for `commits --weights`.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep each repository's signals in this folder, and reuse them. Delete it when they change.",
)
def fit_commits(
    repos: tuple[str, ...],
    state: Path | None,
    seed: int,
    count: int,
    output: Path | None,
    held_out: Path | None,
    cache: Path | None,
) -> None:
    """Fit the check's ranking of untouched files to real commits."""
    if not find_spec("lightgbm"):
        raise SidecarError("Fitting needs the measure extra. Install session-sidecar[measure].")
    from replays.commits.training import fit_all, model_json

    examples: list[Example] = []
    for repo, git_dir in parse_repositories(repos).items():
        if (saved := cache and cache / f"{file_name(repo)}.npz") and saved.exists():
            examples += read_examples(saved)
            continue
        chosen = latest_commits(git_dir, count)
        click.echo(f"Reading the signals of {len(chosen)} commits of {repo}.", err=True)
        with scratch_tree(repo, git_dir, state) as tree:
            own = [example for commit in chosen for example in examples_of(tree, repo, commit, seed)]
        if saved and own:
            saved.parent.mkdir(parents=True, exist_ok=True)
            write_examples(saved, own)
        examples += own
    if not any(example.paths for example in examples):
        raise SidecarError("No commit has any candidate file, so there is nothing to fit. Give larger repositories.")
    folds = fit_all(examples)
    if output:
        write(output, model_json(folds[""].model))
    if held_out:
        write(held_out, json.dumps({repo: fold.model._asdict() for repo, fold in folds.items()}))
    if not (apart := {repo: fold for repo, fold in folds.items() if repo}):
        click.echo("All commits are of one repository, so none can be held out. These figures flatter the model.")
    rows = [[repo, *_shares([fold])] for repo, fold in apart.items()]
    total = ["all", *_shares([*apart.values()] or [folds[""]])]
    click.echo("\n".join(aligned([["held out" if apart else "fitted on", *HEADINGS], *rows, total])))


def _shares(folds: Sequence["Fold"]) -> list[str]:
    """Every commit counts once, however many of its files were left out in turn."""
    cases: Counter[str] = Counter()
    sums: dict[str, float] = dict.fromkeys(HEADINGS, 0.0)
    for model, examples, all_chances in folds:
        for example, chances in zip(examples, all_chances, strict=True):
            if not example.left_out:
                heading = "whole: named" if example.files > 1 else "one file: named"
                cases[heading] += 1
                sums[heading] += chances.max() >= model.threshold
            elif example.is_incomplete:
                sums["commits"] += example.weight
                if example.left_out in example.paths:
                    own = chances[example.paths.index(example.left_out)]
                    for size in (1, 3, 10):
                        sums[f"top {size}"] += example.weight * ((chances >= own).sum() <= size)
                    sums["named unasked"] += example.weight * (own >= model.threshold)
    totals = {heading: cases[heading] if ":" in heading else sums["commits"] for heading in HEADINGS[1:]}
    return [
        f"{sums['commits']:.0f}",
        *(f"{sums[name] / total:.3f}" if total else "-" for name, total in totals.items()),
    ]
