import pytest

from store.code.query.reader import open_index
from tests.support.indexing import indexed, refresh
from tests.support.projects import make_project, split_files, write_files

APPS = """
--- tsconfig.json
{"compilerOptions":
{"paths": {"@x/*": ["web/*"]}}
}
--- web/a.ts
export function f() {}
--- main.ts
import { f } from '@x/a'; // café
f();
--- Cargo.toml
[package]
name = "my-crate"
--- src/lib.rs
pub fn f() {}
--- src/main.rs
fn main() {
    my_crate::f(); }
--- go.mod
// café
module example.com/m
--- a/a.go
package a
func F() {}
--- main.go
package main
import "example.com/m/a"
func main() { a.F() }
"""


def in_conflict(text):
    first, second, rest = [*text.split("\n", 2), ""][:3]
    return f"{first}\n<<<<<<< HEAD\n{second}\n=======\ntheirs\n>>>>>>> topic\n{rest}".encode()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode(),
        in_conflict,
    ],
)
def test_manifests_and_source_link_however_they_were_saved(tmp_path, save):
    project = make_project(tmp_path, APPS, with_git=False)
    for path, text in split_files(APPS).items():
        (tmp_path / path).write_bytes(save(text))
    refresh(project)
    reader = open_index(project, strict=True)
    targets = [reader.symbol(*place) for place in (("web/a.ts", "f"), ("src/lib.rs", "f"), ("a/a.go", "F"))]
    callers = [edge.symbol.file_path for target in targets for edge in reader.incoming(target, ["calls"])]
    assert callers == ["main.ts", "src/main.rs", "main.go"]


def test_an_extended_configuration_of_any_name_counts_as_it_stands(tmp_path):
    reader = indexed(tmp_path, f'{APPS}--- tsconfig.json\n{{"extends": "./config/aliases"}}')
    assert reader.file_links("main.ts")[0] == {}
    write_files(tmp_path, '--- config/aliases.json\n{"compilerOptions": {"paths": {"@x/*": ["../web/*"]}}}')
    refresh(reader.project)
    assert list(open_index(reader.project).file_links("main.ts")[0]) == ["web/a.ts"]
    write_files(tmp_path, "--- config/aliases.json\n{}")
    refresh(reader.project)
    assert open_index(reader.project).file_links("main.ts")[0] == {}
