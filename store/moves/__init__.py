"""Decides which state belongs to the repository at a path, when repositories are moved, copied, cloned and replaced.

`store.project` loads this only when the repository is new to us or is not as it was last seen. State folders never
move, since other processes may have them open. Nothing is written to a repository.
"""
