"""Defines an import-linter contract that lists what a package may use, and refuses everything else.

The built-in contracts list what is forbidden, and no such list of ways to reach a disk or a clock is ever complete.
"""

import ast
import sys
from pathlib import Path

from importlinter import Contract, ContractCheck, fields, output


class AllowListContract(Contract):
    """Checks `source_modules`, and every module of the project that they import, directly or not."""

    source_modules = fields.ListField(subfield=fields.StringField())
    allowed_modules = fields.ListField(subfield=fields.StringField())
    """Modules that may be imported, each with all that is below it."""
    allowed_members = fields.ListField(subfield=fields.StringField())
    """`module.member`, for a module of which only some members may be used."""
    forbidden_builtins = fields.ListField(subfield=fields.StringField())
    forbidden_attributes = fields.ListField(subfield=fields.StringField())
    ignored_imports = fields.ListField(subfield=fields.StringField())
    """`importer -> imported`. Such an import is neither refused nor followed. `*` stands for any importer."""

    def check(self, graph, verbose, **_):
        waiting = sorted(module for module in graph.modules if _is_within(module, self.source_modules))
        reached, violations = set(waiting), []
        while waiting:
            module = waiting.pop()
            violations += self._refused_names(module)
            # Importing a module runs its package's `__init__` too.
            followed = {module.rpartition(".")[0]} - {""}
            for imported in graph.find_modules_directly_imported_by(module):
                if {f"{module} -> {imported}", f"* -> {imported}"} & set(self.ignored_imports):
                    continue
                if not _is_within(imported, [*self.source_modules, *self.allowed_modules, *self._partly_allowed()]):
                    violations.append(f"{module} imports {imported}")
                elif not graph.is_module_squashed(imported):
                    followed.add(imported)
            waiting += followed - reached
            reached |= followed
        return ContractCheck(kept=not violations, metadata={"violations": sorted(set(violations))})

    def render_broken_contract(self, check):
        for violation in check.metadata["violations"]:
            output.print_error(violation, bold=False)
        output.new_line()
        output.print("Ask for the data through a protocol. If the module is pure, allow it in pyproject.toml.")

    def _partly_allowed(self):
        return {member.partition(".")[0] for member in self.allowed_members}

    def _refused_names(self, module):
        nodes = list(ast.walk(ast.parse(_source_of(module))))
        aliases = {
            alias.asname or alias.name: alias.name
            for node in nodes
            if isinstance(node, ast.Import)
            for alias in node.names
        }
        members, refused = [], []
        for node in nodes:
            match node:
                case ast.Name(id=name) if name in self.forbidden_builtins:
                    refused.append(name)
                case ast.Attribute(attr=name) if name in self.forbidden_attributes:
                    refused.append(name)
                case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in aliases:
                    members.append(f"{aliases[owner]}.{name}")
                case ast.ImportFrom(module=str(owner), names=names):
                    members += [f"{owner}.{alias.name}" for alias in names]
        refused += [
            member
            for member in members
            if _is_within(member, self._partly_allowed()) and member not in self.allowed_members
        ]
        return [f"{module} uses {name}" for name in refused]


def _is_within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def _source_of(module):
    """Finds a module's text without importing its package."""
    bases = (Path(folder, *module.split(".")) for folder in sys.path)
    files = (file for base in bases for file in (base / "__init__.py", base.with_suffix(".py")))
    return next(file for file in files if file.is_file()).read_text(encoding="utf-8")
