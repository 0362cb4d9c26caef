from inline_snapshot import snapshot

from tests.support.graphs import edges, unresolved

BOX = """
    --- box.py
    class Box:
        def __enter__(self): return self
        def __exit__(self, *error): ...
        async def __aenter__(self): ...
        async def __aexit__(self, *error): ...
        def __iter__(self): return Cursor()
        def __getitem__(self, key): ...
        def __setitem__(self, key, value): ...
        def __delitem__(self, key): ...
        def __add__(self, other): ...
        def __rmul__(self, other): ...
        def __neg__(self): ...
        def __eq__(self, other): ...
        def __contains__(self, item): ...
        def __len__(self): ...
        def __await__(self): ...
    class Cursor:
        def __next__(self): ...
    --- use.py
    from box import Box
"""


def called(project):
    return [each.replace("use.py:", "").replace("box.py:", "") for each in edges(project) if each.startswith("use")]


def test_pythons_statements_operators_and_builtins_call_special_methods():
    project = """
    def manages(box: Box):
        with open("a") as file, box as inner: ...
    async def manages_later(box: Box):
        async with box: await box
    def loops(box: Box): return [each for each in box]
    def reads(box: Box): return box[0]
    def writes(box: Box): box[0], other = 1, 2
    def deletes(box: Box): del box[0], box[1]
    def adds(box: Box): box += 1
    def scales(box: Box): return 2 * box, -box
    def compares(box: Box): return box != 1 or 1 not in box
    def tests(box: Box): return bool(box)
    """
    assert called(BOX + project) == snapshot(
        [
            "manages -> Box.__enter__",
            "manages -> Box.__exit__",
            "manages_later -> Box.__aenter__",
            "manages_later -> Box.__aexit__",
            "manages_later -> Box.__await__",
            "loops -> Box.__iter__",
            "loops -> Cursor.__next__",
            "reads -> Box.__getitem__",
            "writes -> Box.__setitem__",
            "deletes -> Box.__delitem__",
            "adds -> Box.__add__",
            "scales -> Box.__rmul__",
            "scales -> Box.__neg__",
            "compares -> Box.__eq__",
            "compares -> Box.__contains__",
            "tests -> Box.__len__",
        ]
    )


def test_a_construct_on_an_unknown_value_a_library_or_a_class_leaves_nothing():
    project = """
    from pathlib import Path
    def unknown(thing):
        with thing as inner: return len(thing.items) + thing[0]
    def library(path: Path, boxes: list[Box]): return path / "a", boxes[0], len(boxes), boxes is None
    def lacking(box: Box): return box - 1
    def generic(): return Box[int]
    def hidden(box: Box, len): return len(box)
    """
    assert called(BOX + project) == []
    assert unresolved(BOX + project) == []


def test_javascripts_loops_spreads_await_and_using_call_well_known_methods():
    project = """
        --- pool.ts
        export class Pool {
          *[Symbol.iterator]() {}
          async *[Symbol.asyncIterator]() {}
          [Symbol.dispose]() {}
          then(done: () => void) {}
        }
        --- use.ts
        import { Pool } from "./pool"
        function loops(pool: Pool) { for (const each of pool) {} }
        async function streams(pool: Pool) { for await (const each of pool) {} }
        function spreads(pool: Pool) { return [...pool] }
        function copies(pool: Pool) { for (const key in pool) {}; return { ...pool } }
        function holds(pool: Pool) { using held = pool }
        async function waits(pool: Pool, other) { await pool; await other }
    """
    assert edges(project) == snapshot(
        [
            "use.ts:loops -> pool.ts:Pool.[Symbol.iterator]",
            "use.ts:streams -> pool.ts:Pool.[Symbol.asyncIterator]",
            "use.ts:spreads -> pool.ts:Pool.[Symbol.iterator]",
            "use.ts:holds -> pool.ts:Pool.[Symbol.dispose]",
            "use.ts:waits -> pool.ts:Pool.then",
        ]
    )
    assert unresolved(project) == []
