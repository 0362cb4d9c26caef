"""Defines `sidecar-replay outlines`, which measures the tokens that `outline` saves on long files."""

import json
import os

import click

from replays.outlines import DEPTHS, LONG_FILE_LINES, medians, savings
from sidecar.commands.columns import aligned
from sidecar.commands.current_index import current_index
from sidecar.delivery.tokenizer import ENCODING, cached_vocabulary, token_counter
from store.errors import SidecarError
from store.project import find_project, sidecar_home


@click.command()
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=click.Path(exists=True, file_okay=False))
@click.option("--json", "as_json", is_flag=True)
def outlines(folders: tuple[str, ...], as_json: bool) -> None:
    """Measure the median share of tokens that an outline saves on source files of more than 300 lines."""
    home = sidecar_home()
    rows = {}
    for project in map(find_project, folders):
        with current_index(project) as reader:
            found = list(savings(reader, token_counter(home)))
        if not found:
            raise SidecarError(
                f"{project.root} has no source file over {LONG_FILE_LINES} lines. Give a larger project."
            )
        name = os.path.basename(project.root)
        rows[name] = medians(found)
        if production := [each for each in found if not each.is_test]:
            rows[f"{name} without tests"] = medians(production)
    counter = ENCODING if cached_vocabulary(home) else "estimate"
    if as_json:
        click.echo(json.dumps({"tokens": counter, "projects": rows}))
        return
    cells = [[name, str(row["files"]), *(f"{row[depth]:.1%}" for depth in DEPTHS)] for name, row in rows.items()]
    click.echo("\n".join([*aligned([["project", "files", *DEPTHS], *cells]), f"Tokens: {counter}."]))
