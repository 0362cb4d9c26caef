"""The questions that `query_graph` answers, a family to a module."""
