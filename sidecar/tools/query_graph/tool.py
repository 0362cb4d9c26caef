"""Hands each kind of `query_graph` question to the module that answers it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer
from sidecar.tools.query_graph.question import Question
from sidecar.tools.table import GRAPH_QUERIES


def query_graph(context: ToolContext, **arguments: Any) -> Answer:
    """Answers one question.

    A family of queries is imported only when it is asked for, since Leiden alone brings in NumPy.
    """
    question = Question(context, **arguments)
    module, _, name = GRAPH_QUERIES[question.query].partition(":")
    answer: Callable[[Question], Answer] = getattr(import_module(f"sidecar.tools.{module}"), name)
    return answer(question)
