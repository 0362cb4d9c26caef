"""`sidecar-replay redaction`: what redaction catches and masks in real conversations."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from replays.conversations.checkpoints import Checkpoints
from replays.redaction.scoring import score
from replays.redaction.texts import KINDS, texts_of
from sidecar.commands.columns import aligned
from store.errors import SidecarError


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@click.option("--spots", is_flag=True, help="List each mask with its surroundings and the shape of what it hides.")
@click.option("--json", "as_json", is_flag=True)
def redaction(sources: tuple[Path, ...], spots: bool, as_json: bool) -> None:
    """Count the masks in real conversations, and the planted secrets that are caught.

    Each PATH is a transcript, or a git repository with the Entire CLI's checkpoint branch.
    """
    result = score(text for source in sources for transcript in _transcripts(source) for text in texts_of(transcript))
    if not result.texts:
        raise SidecarError("Found no prompt, command or answer. Give a client's transcript or a repository of them.")
    masks = Counter(spot.kind for spot in result.spots)
    found = [{"kind": kind, "texts": result.texts[kind], "masks": masks[kind]} for kind in KINDS]
    planted = [
        {"place": place, "secret": kind, "planted": count, "caught": result.caught[place, kind]}
        for (place, kind), count in sorted(result.planted.items())
    ]
    listed = [spot._asdict() for spot in dict.fromkeys(result.spots)] if spots else []
    if as_json:
        click.echo(json.dumps({"texts": found, "planted": planted, "spots": listed}))
        return
    for rows in filter(None, (found, planted)):
        click.echo("\n".join(aligned([list(rows[0]), *([str(cell) for cell in row.values()] for row in rows)])) + "\n")
    for spot in listed:
        click.echo(f"{spot['kind']}: {spot['before']!a} {spot['shape']!a} {spot['after']!a}")


def _transcripts(source: Path) -> Iterator[bytes]:
    if not source.is_dir():
        yield source.read_bytes()
        return
    with Checkpoints(source) as checkpoints:
        yield from (conversation.transcript for conversation in checkpoints.conversations())
