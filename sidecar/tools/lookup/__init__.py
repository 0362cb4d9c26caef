"""Turns a symbol or path argument into the indexed symbol or path that it means."""
