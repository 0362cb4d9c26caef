from inline_snapshot import snapshot

from store.code.analysis.cycles import import_cycles
from tests.support.indexing import indexed

PROJECT = """
--- ring/a.py
from ring.b import B
class A: ...
--- ring/b.py
import ring.c
class B: ...
--- ring/c.py
from ring.a import A
--- late/a.py
from late.b import B
class A: ...
--- late/b.py
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from late.a import A
class B:
    def make(self):
        import late.a
--- fine/__init__.py
from fine.a import A
--- fine/a.py
from . import b
class A: ...
--- fine/b.py
x = 1
--- web/a.ts
import { b } from "./b";
export class A {}
export interface Shape {}
--- web/b.ts
import type {
  A,
} from "./a";
import { Shape } from "./a";
export const b = 1;
"""


def test_cycles_that_run_at_load_time_come_before_those_through_deferred_imports(tmp_path):
    reader = indexed(tmp_path, PROJECT)

    def listed(under=""):
        cycles = import_cycles(reader, under)
        return [(" ".join(f"{s.file_path}:{s.line}" for s in cycle.steps), cycle.deferred) for cycle in cycles]

    assert listed() == snapshot(
        [
            ("ring/a.py:1 ring/b.py:1 ring/c.py:1", False),
            ("late/a.py:1 late/b.py:3", True),
            ("web/a.ts:1 web/b.ts:1", True),
        ]
    )
    assert listed("fine") == []
    assert listed("ring/a.py") == listed()[:1]
