"""Scores the graph's resolved calls against jedi and the TypeScript compiler."""
