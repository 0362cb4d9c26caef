"""`sidecar-replay masking`: what masking old tool results would have saved in real conversations."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from replays.conversations.checkpoints import Checkpoints
from replays.masking.requests import recording_of
from replays.masking.scoring import Score, score
from sidecar.clients.table import client_named
from sidecar.commands.columns import aligned
from store.errors import SidecarError

LONG_SESSION = 50
HEADINGS = [
    "",
    "sessions",
    "calls",
    "maskable",
    "tokens saved",
    "with caching",
    "batches",
    "masked",
    "fetched again",
    "compactions",
]


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True)
def masking(sources: tuple[Path, ...], as_json: bool) -> None:
    """Count the input tokens that masking old tool results would have saved, and the results that were fetched again.

    Each PATH is a transcript of Claude Code, the output of `opencode export`, or a git repository with the Entire
    CLI's checkpoint branch. The last column counts the compactions that masking could have stood in for.
    """
    groups: defaultdict[str, list[Score]] = defaultdict(list)
    skipped = 0
    for transcript in (transcript for source in sources for transcript in _transcripts(source)):
        recording = recording_of(transcript)
        if recording is None or not (scored := score(recording)).requests:
            skipped += 1
            continue
        length = f"{'over' if scored.calls > LONG_SESSION else 'up to'} {LONG_SESSION} calls"
        for group in (f"{client_named(recording.client).title}, {length}", f"all, {length}", "all"):
            groups[group].append(scored)
    if not groups:
        raise SidecarError(
            "Found no session of Claude Code or OpenCode that records its tokens. Give one, or a repository of them."
        )
    totals = {group: Score.total(scores) for group, scores in sorted(groups.items())}
    if as_json:
        click.echo(json.dumps({"groups": {group: asdict(each) for group, each in totals.items()}, "skipped": skipped}))
        return
    click.echo("\n".join(aligned([HEADINGS, *(_row(group, total) for group, total in totals.items())])))
    if skipped:
        click.echo(f"Left out {skipped} of another client, or without token counts.")


def _row(group: str, total: Score) -> list[str]:
    shares = [
        total.maskable_tokens / total.tokens,
        1 - total.masked_tokens / total.tokens,
        1 - total.masked_cost / total.cost,
    ]
    return [
        group,
        *map(str, (total.sessions, total.calls)),
        *(f"{share:.1%}" for share in shares),
        *map(str, (total.batches, total.masked)),
        f"{total.fetched_again / total.masked:.1%}" if total.masked else "-",
        f"{total.maskable_compactions} of {total.compactions}",
    ]


def _transcripts(source: Path) -> Iterator[bytes]:
    if not source.is_dir():
        yield source.read_bytes()
        return
    with Checkpoints(source) as checkpoints:
        yield from map(checkpoints.transcript, checkpoints.sessions())
