"""Repositories with a checkpoint branch, as the Entire CLI writes it."""

import json

from tests.support.projects import commit, git


def checkpoint_repository(root, copies):
    """`copies` maps the folder of each stored copy to its session's id, its agent and its transcript."""
    for folder, (session, agent, transcript) in copies.items():
        (root / folder).mkdir(parents=True)
        (root / folder / "metadata.json").write_text(json.dumps({"session_id": session, "agent": agent}))
        (root / folder / "full.jsonl").write_bytes(transcript)
    git(root, "init", "-q", "-b", "entire/checkpoints/v1")
    commit(root)
    return root


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()
