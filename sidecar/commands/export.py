"""Implements `sidecar export`, which writes the graph for other programs."""

import os

import click

from sidecar.commands.current_index import current_index
from sidecar.commands.options import root_option
from sidecar.commands.output import written
from sidecar.report import export as formats
from store.code.analysis.use_graph import UseGraph
from store.project import find_project

STREAMS = {"jsonl": formats.write_jsonl, "graphml": formats.write_graphml}
NEO4J_FILES = {"nodes.csv": formats.write_neo4j_nodes, "relationships.csv": formats.write_neo4j_relationships}


@click.command()
@click.option("--format", "form", type=click.Choice([*STREAMS, "neo4j", "csv"]), default="jsonl", show_default=True)
@click.option("--output", "-o", type=click.Path(), help="A file, or for neo4j a folder.  [default: standard output]")
@root_option
def export(form: str, output: str | None, root: str) -> None:
    """Write all symbols and edges as JSON lines, GraphML, or CSV files for Neo4j (`csv` and `neo4j` are the same)."""
    if form not in STREAMS and output in (None, "-"):
        raise click.UsageError(f"--format {form} writes {' and '.join(NEO4J_FILES)}: name a folder with --output.")
    if form in STREAMS:
        files = {output or "-": STREAMS[form]}
    else:
        files = {os.path.join(output or "", name): write for name, write in NEO4J_FILES.items()}
    with current_index(find_project(root)) as reader:
        graph = UseGraph(reader)
        for path, write in files.items():
            with written(path) as file:
                write(graph, file)
    if form not in STREAMS:
        nodes, relationships = files
        click.echo(f"Wrote {nodes} and {relationships}. Load them with `neo4j-admin database import full`.", err=True)
