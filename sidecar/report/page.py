"""Puts the report together. Project text reaches the page only through Jinja's escaping or as JSON."""

import os
import re
from collections.abc import Sequence
from datetime import datetime

import jinja2
from markupsafe import Markup

from sidecar import __version__
from sidecar.report.graph_tables import MAX_SYMBOLS, graph_tables
from sidecar.report.links import Links
from sidecar.report.requests import passages
from sidecar.report.review import MAX_STEPS, Review
from sidecar.report.scripts import policy_hash, scripts
from store.code.analysis.communities import bridges, communities, file_links
from store.code.model.graph import plain_key
from store.code.query.reader import IndexReader
from store.code.query.statistics import statistics

HUE_STEP = 137.5
"""Hues step by the golden angle, so that neighbours in the list differ however many communities there are."""
FIRST_HUE = 172


def render(reader: IndexReader, reviews: Sequence[Review], sessions_left_out: int) -> str:
    """Returns the page, which opens with the first of the reviews."""
    links = file_links(reader)
    parts = communities(reader, links)
    marks = [(review.name, list(review.marks.items())) for review in reviews]
    touched: dict[str, set[str]] = {}
    for path, mark in (each for review in reviews for each in review.marks.items()):
        touched.setdefault(path, set()).update(mark.symbols)
    graph = graph_tables(reader, parts, links, touched)
    hues = [round(FIRST_HUE + HUE_STEP * position) % 360 for position in range(len(parts) + 1)]
    inline_scripts = scripts()
    environment = _environment()
    environment.globals.update(links=Links(reader), max_steps=MAX_STEPS)
    page = environment.get_template("page.html").render(
        name=os.path.basename(reader.project.root),
        version=__version__,
        written=datetime.now().timestamp(),
        statistics=statistics(reader),
        lines=sum(file.lines for file in reader.files() if file.language),
        parts=parts,
        bridges=bridges(reader, parts),
        hues=hues,
        reviews=reviews,
        sessions_left_out=sessions_left_out,
        max_symbols=MAX_SYMBOLS,
        data={**graph, "hues": hues, "marks": marks},
        scripts=inline_scripts,
        allowed_scripts=" ".join(map(policy_hash, inline_scripts)),
    )
    return page.encode(errors="replace").decode()


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        number="{:,}".format,
        counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        time=lambda seconds, layout="%Y-%m-%d %H:%M": datetime.fromtimestamp(seconds).strftime(layout),
        plain_key=plain_key,
        passages=passages,
        breakable=_breakable,
        code_spans=re.compile(r"`([^`\n]+)`").split,
    )
    return environment


def _breakable(name: str) -> Markup:
    """Lets a long name wrap after a slash or before a dot, and not within a word."""
    return Markup("<wbr>").join(re.split(r"(?<=/)|(?<=\w)(?=\.\w{4})", name))
