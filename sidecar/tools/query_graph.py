"""`query_graph`: hands each kind of question to the module that answers it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from sidecar.tools.call import Call
from sidecar.tools.queries.question import Question
from sidecar.tools.results import Answer
from sidecar.tools.table import GRAPH_QUERIES


def query_graph(call: Call, **arguments: Any) -> Answer:
    """Imports a family when it is asked for: Leiden alone brings in NumPy."""
    question = Question(call, **arguments)
    module, _, name = GRAPH_QUERIES[question.query].partition(":")
    answer: Callable[[Question], Answer] = getattr(import_module(f"sidecar.tools.queries.{module}"), name)
    return answer(question)
