"""Puts the report together. Project text reaches the page only through Jinja's escaping or as JSON."""

import base64
import hashlib
import os
from importlib import metadata, resources
from pathlib import Path

import jinja2

from sidecar import __version__
from sidecar.report.graph_tables import graph_tables
from sidecar.report.timeline import SessionView
from store.code.analysis.communities import bridges, communities, file_links
from store.code.query.reader import IndexReader
from store.code.query.statistics import statistics
from store.errors import SidecarError

LIBRARY_PACKAGE = "gravis"
LIBRARY_FILE = "gravis/_internal/plotting/third_party/vis-network/vis-network.min.def.js"
"""This file is vis-network, with its licence notice. The package is only its carrier, and is never imported."""
SCRIPTS = ("model.js", "scenes.js", "canvas.js", "controls.js")
HUE_STEP = 137.5
"""Hues step by the golden angle, so that neighbours in the list differ however many communities there are."""
FIRST_HUE = 172


def render(reader: IndexReader, session_view: SessionView | None) -> str:
    links = file_links(reader)
    parts = communities(reader, links)
    marks = session_view.marks if session_view else {}
    graph = graph_tables(reader, parts, links, marks)
    hues = [round(FIRST_HUE + HUE_STEP * position) % 360 for position in range(len(parts) + 1)]
    scripts = [_asset("loader.js") + _library(), "\n".join(map(_asset, SCRIPTS))]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number="{:,}".format, mark=marks.get)
    page = environment.from_string(_asset("page.html")).render(
        name=os.path.basename(reader.project.root),
        version=__version__,
        statistics=statistics(reader),
        lines=sum(file.lines for file in reader.files() if file.language),
        parts=parts,
        bridges=bridges(reader, parts),
        hues=hues,
        session_view=session_view,
        marks=marks,
        symbols_left_out=graph.symbols_left_out,
        data={**graph._asdict(), "hues": hues, "marks": list(marks.items())},
        style=_asset("page.css"),
        scripts=scripts,
        allowed_scripts=" ".join(map(_policy_hash, scripts)),
    )
    return page.encode(errors="replace").decode()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _library() -> str:
    try:
        return Path(str(metadata.distribution(LIBRARY_PACKAGE).locate_file(LIBRARY_FILE))).read_text(encoding="utf-8")
    except (metadata.PackageNotFoundError, OSError) as error:
        raise SidecarError(f"The graph library is missing ({error}). Reinstall session-sidecar.") from error


def _policy_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
