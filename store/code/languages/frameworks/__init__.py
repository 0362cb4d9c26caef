"""Reads what frameworks and libraries mean by code: routes, endpoints, and calls that nobody writes."""
