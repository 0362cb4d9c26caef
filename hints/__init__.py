"""Decides what to say: it ranks files, runs the hint rules and writes the summary within token budgets.

It has no I/O and no clock, and knows no client's formats.
"""
