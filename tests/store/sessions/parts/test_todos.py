from store.sessions.events import Planned, Todo
from store.sessions.parts import todos
from tests.support.sessions import folded

PLAN = Planned((Todo("1", "Fix it", "pending"), Todo("2", "Test it", "completed")), whole=True)


def test_a_whole_list_replaces_the_old_one_and_an_update_adds_to_it():
    new = (Todo("3", "Ship it", "pending"), Todo("unknown", "", "pending"))
    assert list(folded(PLAN, Planned(new, whole=True)).todos.items) == ["3"]
    assert list(folded(PLAN, Planned(new, whole=False)).todos.items) == ["1", "2", "3"]


def test_closed_todos_make_room_before_open_ones(monkeypatch):
    monkeypatch.setattr(todos, "MAX_TODOS", 2)
    assert list(folded(PLAN, Planned((Todo("3", "Ship it", "pending"),), whole=False)).todos.items) == ["1", "3"]
