"""`sidecar-replay commits`: runs the check on real commits, whole and with one file left out."""

import json
from pathlib import Path

import click

from hints.companions.model import Model
from replays.arguments import READABLE
from replays.commits import report
from replays.commits.options import repository_options, scratch_tree
from replays.commits.selection import Commit, latest_commits
from replays.commits.trials import Trial, append_trials, read_trials, try_commit
from replays.hints.checkouts import parse_repositories
from replays.hints.options import Writable
from sidecar.check.likely.companions.finder import shipped_model
from store.errors import SidecarError

COMMITS_PER_SINGLE = 4
"""For this many commits, at most one commit of a single file is tried."""


@click.command()
@repository_options
@click.option("--count", type=click.IntRange(1), default=100, show_default=True, help="Commits of each repository.")
@click.option("--weights", type=READABLE, help="From `fit-commits --held-out`. Without it, the shipped model ranks.")
@click.option("--trials", "saved", type=Writable(), help="Keep the results here, and run only what it lacks.")
@click.option("--show", metavar="KIND", help="Print findings of a kind, or `sure`, `all` or `candidates`.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def commits(
    repos: tuple[str, ...],
    state: Path | None,
    seed: int,
    count: int,
    weights: Path | None,
    saved: Path | None,
    show: str | None,
    as_json: bool,
) -> None:
    """Measure the check on the latest commits of 2 to 10 files, beside two baselines."""
    models = _read_models(weights) if weights else {"": shipped_model()}
    done = (
        {(each.repo, each.commit, each.left_out): each for each in read_trials(saved)}
        if saved and saved.exists()
        else {}
    )
    trials: list[Trial] = []
    for repo, git_dir in parse_repositories(repos).items():
        chosen = _thinned(latest_commits(git_dir, count), count // COMMITS_PER_SINGLE)
        keys = {each.hash: [(repo, each.hash, path) for path in (*each.removable(seed)[:1], "")] for each in chosen}
        if lacking := [commit for commit in chosen if not done.keys() >= set(keys[commit.hash])]:
            click.echo(f"Checking {len(lacking)} commits of {repo}.", err=True)
            with scratch_tree(repo, git_dir, state) as tree:
                for commit in lacking:
                    new = list(try_commit(tree, repo, commit, models.get(repo, models[""]), seed))
                    done.update(zip(keys[commit.hash], new, strict=True))
                    if saved:
                        append_trials(saved, new)
        trials += [done[key] for own in keys.values() for key in own]
    if show:
        click.echo("\n\n".join(report.listing(trials, show)) or f"No commit drew a finding of the kind {show!r}.")
    else:
        counts = report.tallies(trials)
        click.echo(json.dumps(counts) if as_json else report.tables(counts))


def _thinned(chosen: list[Commit], singles: int) -> list[Commit]:
    """Keeps only the latest commits of a single file."""
    dropped = {commit.hash for commit in [each for each in chosen[::-1] if len(each.files) == 1][singles:]}
    return [commit for commit in chosen if commit.hash not in dropped]


def _read_models(path: Path) -> dict[str, Model]:
    """The model for each repository, and under the empty name that for any other."""
    try:
        saved = json.loads(path.read_bytes())
        return {repo: Model(**saved[repo]) for repo in ("", *saved)}
    except (ValueError, LookupError, TypeError) as error:
        raise SidecarError(f"{path} holds no models. Write it with `sidecar-replay fit-commits --held-out`.") from error
