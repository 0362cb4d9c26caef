"""Describes a Cargo project to rust-analyzer, so that it needs no registry and builds nothing."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_STANDARD = ("core", "alloc", "std")
_TARGETS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_TARGET_CFG = [
    "unix",
    'target_family="unix"',
    'target_os="linux"',
    'target_pointer_width="64"',
    'target_has_atomic="ptr"',
]
_Table = dict[str, Any]


def rust_project(root: Path, library: Path) -> _Table:
    """Lists the project's crates with their default features and their tests. `library` holds the source of `std`."""
    manifests = {each.parent: tomllib.loads(each.read_text("utf-8")) for each in sorted(root.rglob("Cargo.toml"))}
    packages = {folder: manifest for folder, manifest in manifests.items() if "package" in manifest}
    libraries = [folder for folder in packages if _library(folder, packages[folder]).exists()]
    roots = [(folder, _library(folder, packages[folder])) for folder in libraries]
    roots += [(folder, file) for folder in packages for file in dict.fromkeys(_programs(folder, packages[folder]))]
    by_name = {packages[folder]["package"]["name"]: position for position, folder in enumerate(libraries)}
    crates = [
        {
            "display_name": f"crate{position}",  # Symbols begin with it, and a program is often named as its library.
            "root_module": str(file),
            "edition": _edition(folder, manifests),
            "cfg": ["test", *_TARGET_CFG, *(f'feature="{each}"' for each in _default_features(packages[folder]))],
            "deps": [
                {"crate": by_name[package], "name": name.replace("-", "_")}
                for name, package in _dependencies(packages[folder], position >= len(libraries)).items()
                if by_name.get(package, position) != position
            ],
        }
        for position, (folder, file) in enumerate(roots)
    ]
    standard = [
        {
            "display_name": name,
            "root_module": str(library / name / "src/lib.rs"),
            "edition": "2024",
            "cfg": _TARGET_CFG,
            "deps": [{"crate": before, "name": _STANDARD[before]} for before in range(position)],
            "is_workspace_member": False,
        }
        for position, name in enumerate(_STANDARD)
    ]
    return {"sysroot_src": str(library), "sysroot_project": {"crates": standard}, "crates": crates}


def _library(folder: Path, manifest: _Table) -> Path:
    return folder / str(manifest.get("lib", {}).get("path", "src/lib.rs"))


def _programs(folder: Path, manifest: _Table) -> Iterator[Path]:
    yield from folder.glob("src/main.rs")
    for kind, usual in _TARGETS.items():
        yield from (file for each in manifest.get(kind, ()) if (file := folder / each.get("path", "")).is_file())
        if manifest["package"].get(f"auto{kind}s", True):
            yield from sorted((*folder.glob(f"{usual}/*.rs"), *folder.glob(f"{usual}/*/main.rs")))


def _edition(folder: Path, manifests: dict[Path, _Table]) -> str:
    own = manifests[folder]["package"].get("edition", "2015")
    shared = (manifests.get(each, {}).get("workspace", {}).get("package", {}) for each in (folder, *folder.parents))
    return own if isinstance(own, str) else next((each["edition"] for each in shared if "edition" in each), "2021")


def _default_features(manifest: _Table) -> list[str]:
    enabled = ["default"]
    for feature in enabled:
        enabled += [each for each in manifest.get("features", {}).get(feature, ()) if each not in enabled]
    return [each for each in enabled if ":" not in each and "/" not in each]


def _dependencies(manifest: _Table, is_program: bool) -> dict[str, str]:
    """Gives the packages that a crate may use, by the name that its source has for each."""
    declared = manifest.get("dependencies", {}) | manifest.get("dev-dependencies", {})
    found = {name: each.get("package", name) if isinstance(each, dict) else name for name, each in declared.items()}
    own = manifest["package"]["name"]
    return found | ({manifest.get("lib", {}).get("name", own): own} if is_program else {})
