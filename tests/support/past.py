"""Past sessions of a small project, and searches of them."""

import time

from store.sessions.events import Prompted, Replied, SessionKey
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude
from tests.support.tools import ask_json

SHOP = """
--- refunds.py
class Refund:
    def pay(self):
        return 1

    def cancel(self):
        return 2
--- tax.py
def rate():
    return 20
"""
COMMIT = "git -c user.name=t -c user.email=t@example.com commit -am"
DAY = 24 * 3600


def talk(project, session_id, prompt, answer, days_ago=0.0, *between):
    at = time.time() - days_ago * DAY
    with Journal(project) as journal:
        for step, event in enumerate([Prompted(prompt), *between, Replied(answer)]):
            journal.append(Entry(SessionKey(session_id), [event], at + step / 1e6, root=project.root))


def found(project, words):
    return [hit["session_id"] for hit in ask_json(project, "get_session_summary", search=words)["hits"]]


def changers(project, words):
    hits = ask_json(project, "get_session_summary", search=words)["hits"]
    return [(hit["session_id"], hit["changed"]) for hit in hits if hit["changed"]]


def change(project, session_id, prompt, *edit):
    agent = Claude(project, session_id)
    agent.prompt(prompt)
    agent.edit(*edit) if len(edit) == 3 else agent.run(*edit)
    agent.stop()
    return agent
