"""Implements `sidecar export`, which writes the graph for other programs."""

import os
from functools import partial

import click

from sidecar.commands.current_index import current_index
from sidecar.commands.options import root_option
from sidecar.commands.output import written
from sidecar.report import export as formats
from store.code.analysis.use_graph import UseGraph
from store.project import find_project

STREAMS = {"jsonl": formats.write_jsonl, "graphml": formats.write_graphml}
TABLES = {"nodes.csv": formats.node_rows, "relationships.csv": formats.relationship_rows}


@click.command()
@click.option("--format", "form", type=click.Choice([*STREAMS, "neo4j", "csv"]), default="jsonl", show_default=True)
@click.option(
    "--output", "-o", type=click.Path(), help="A file, or for neo4j and csv a folder.  [default: standard output]"
)
@root_option
def export(form: str, output: str | None, root: str) -> None:
    """Write all symbols and edges as JSON lines, GraphML, or CSV files for Neo4j (`neo4j`) or a spreadsheet (`csv`)."""
    if form not in STREAMS and output in (None, "-"):
        raise click.UsageError(f"--format {form} writes {' and '.join(TABLES)}: name a folder with --output.")
    if form in STREAMS:
        files = {output or "-": STREAMS[form]}
    else:
        write_table = partial(formats.write_table, for_spreadsheet=form == "csv")
        files = {os.path.join(output or "", name): partial(write_table, rows) for name, rows in TABLES.items()}
    with current_index(find_project(root)) as reader:
        graph = UseGraph(reader)
        for path, write in files.items():
            with written(path) as file:
                write(graph, file)
    if form not in STREAMS:
        nodes, relationships = files
        advice = " Load them with `neo4j-admin database import full`." * (form == "neo4j")
        click.echo(f"Wrote {nodes} and {relationships}.{advice}", err=True)
