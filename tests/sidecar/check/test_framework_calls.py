"""Checks that a call which a framework makes draws a sure finding only where the code is broken."""

import re
from pathlib import Path

import pytest

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change
from sidecar.check.context import CheckContext
from sidecar.check.sure.finder import broken_code
from tests.support.indexing import indexed

PROJECT = r"""
    --- Program.cs
    app.MapGet("/a", Api.List);
    static class Api { public static int List() { return 1; } }
    --- Items.cs
    class ItemsController { [HttpGet("b")] public int Show() { return 1; } }
    --- Carts.java
    class Carts { @GetMapping("/c") public int total() { return 1; } }
    --- cats.ts
    @Controller() export class Cats { @Get() list() { return 1; } }
    --- app/page.tsx
    export default function Page() {}
    --- store.ts
    import { create } from 'zustand';
    interface Cart { add: (id: string, count: number) => void }
    export const useCart = create<Cart>()((set) => ({ add: (id, count) => set({}) }));
    --- cart.ts
    import { useCart } from './store';
    export function buy() { const add = useCart((state) => state.add); add('a', 1); useCart.getState().add('b', 1); }
    --- go.mod
    module shop
    --- main.go
    package main
    func main() { r.GET("/d", show) }
    --- show.go
    package main
    func show() {}
    --- config/routes.rb
    Rails.application.routes.draw { get "about", to: "pages#about" }
    --- pages_controller.rb
    class PagesController
      def about; SyncJob.perform_async(1); end
    end
    --- sync_job.rb
    class SyncJob
      def perform(id); end
    end
    --- routes/web.php
    <?php Route::get('e', [Photos::class, 'index']);
    Route::resource('f', Photos::class);
    --- Photos.php
    <?php class Photos { function index() {} function edit() {} }
"""


def sure_places(root, edits):
    code = indexed(root, PROJECT)
    for path, old, new in edits:
        file = Path(root, path)
        edited, count = re.subn(old, new, file.read_text(encoding="utf-8"))
        assert count
        file.write_text(edited, encoding="utf-8")
    locator = DiskLocator(code.project, code.project.root)
    context = CheckContext(locator, code, read_change(locator, base_commit(code.project.root)), 60)
    return sorted({(each.file_path, each.line) for each in broken_code(context) if each.sure})


def test_a_handler_may_gain_parameters_or_become_async(tmp_path):
    edits = [
        ("Program.cs", r"int List\(", "async Task<int> List(int id"),
        ("Items.cs", r"int Show\(", "async Task<int> Show(int id"),
        ("Carts.java", r"total\(", "total(int id"),
        ("cats.ts", r"list\(", "async list(id: number"),
        ("app/page.tsx", r"function Page\(", "async function Page(properties: object"),
        ("sync_job.rb", r"\(id", "(id, more"),
        ("Photos.php", r"index\(", "index($request"),
    ]
    assert sure_places(tmp_path, edits) == []


def test_a_stores_action_may_ignore_an_argument_that_its_interface_takes(tmp_path):
    assert sure_places(tmp_path, [("store.ts", r"\(id, count\)", "(id)")]) == []


def test_an_action_that_a_framework_can_do_without_may_go(tmp_path):
    edits = [("pages_controller.rb", "about", "other"), ("Photos.php", "edit", "other"), ("Carts.java", "total", "sum")]
    assert sure_places(tmp_path, edits) == []


@pytest.mark.parametrize(
    ("path", "name", "place"), [("show.go", "show", ("main.go", 2)), ("Photos.php", "index", ("routes/web.php", 1))]
)
def test_a_route_that_names_a_renamed_handler_is_broken(tmp_path, path, name, place):
    assert sure_places(tmp_path, [(path, name, "other")]) == [place]
