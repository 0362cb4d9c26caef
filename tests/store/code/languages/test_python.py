from inline_snapshot import snapshot

from store.code.languages.registry import load_language
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files, edges, unresolved


def test_a_call_on_an_unknown_or_external_receiver_never_reaches_a_namesake():
    project = """
        --- app.py
        import os.path
        from rich import console
        def run(anything):
            console.Console().print("x")
            os.path.join("a", "b")
            "".join([])
            anything.print()
        --- tests/stubs.py
        class Stub:
            def print(self): ...
        def join(): ...
    """
    assert edges(project) == []
    assert unresolved(project) == snapshot(["app.py:run calls print", "app.py:run calls print"])


def test_every_form_of_module_import_reaches_its_own_package():
    assert edges("""
        --- billing/__init__.py
        --- billing/service.py
        def charge(): ...
        --- mail/__init__.py
        --- mail/service.py
        def charge(): ...
        --- tool.py
        def run(): ...
        --- main.py
        from billing import service
        from mail import service as m
        import tool as t
        import mail.service
        def plain(): service.charge()
        def aliased(): m.charge()
        def module(): t.run()
        def dotted(): mail.service.charge()
    """) == snapshot(
        [
            "main.py:plain -> billing/service.py:charge",
            "main.py:aliased -> mail/service.py:charge",
            "main.py:module -> tool.py:run",
            "main.py:dotted -> mail/service.py:charge",
        ]
    )


def test_names_pass_through_reexports_wildcards_and_aliases():
    project = """
        --- shop/__init__.py
        from . import text
        from .text import slugify as slug
        from .prices import *
        --- shop/text.py
        def slugify(): ...
        --- shop/prices.py
        from shop import *
        def total(): ...
        --- main.py
        from shop import slug as _slug, total, text
        def slugify(): _slug()
        def pay(): total()
        def direct(): text.slugify()
    """
    assert edges(project) == snapshot(
        [
            "main.py:slugify -> shop/text.py:slugify",
            "main.py:pay -> shop/prices.py:total",
            "main.py:direct -> shop/text.py:slugify",
        ]
    )
    assert [each for each in edges(project, "imports") if each.startswith("main")] == snapshot(
        [
            "main.py -> shop/__init__.py",
            "main.py -> shop/text.py:slugify",
            "main.py -> shop/prices.py:total",
            "main.py -> shop/text.py",
        ]
    )


def test_src_layouts_namespace_packages_and_sibling_projects_resolve():
    project = """
        --- api/pyproject.toml
        --- api/src/acme/api/views.py
        from acme.core.money import add
        from common import log
        def show(): add(); log()
        --- api/src/acme/core/money.py
        def add(): ...
        --- api/tests/test_views.py
        from acme.api import views
        import helpers
        views.show(); helpers.make()
        --- api/tests/helpers.py
        def make(): ...
        --- libs/common/src/common/__init__.py
        def log(): ...
    """
    assert edges(project) == snapshot(
        [
            "api/src/acme/api/views.py:show -> api/src/acme/core/money.py:add",
            "api/src/acme/api/views.py:show -> libs/common/src/common/__init__.py:log",
            "api/tests/test_views.py -> api/src/acme/api/views.py:show",
            "api/tests/test_views.py -> api/tests/helpers.py:make",
        ]
    )
    assert Resolver(Files(project), load_language).resolve("api/src/acme/api/views.py").module == "acme.api.views"


def test_a_module_named_like_a_library_does_not_capture_its_imports():
    assert not edges("""
        --- app/__init__.py
        --- app/json.py
        import json
        def dumps(): json.dumps()
        --- app/requests.py
        def get(): ...
        --- app/main.py
        import requests
        requests.get()
    """)


def test_a_function_passed_as_a_value_is_referenced_and_not_called():
    assert edges(
        """
        --- jobs.py
        def handler(): ...
        def traced(function): return function
        class Job:
            def work(self): ...
            @traced
            def start(self, pool):
                pool.submit(self.work, on_done=handler)
        """,
        "calls",
        "references",
    ) == snapshot(
        [
            "jobs.py:Job.start references jobs.py:traced",
            "jobs.py:Job.start references jobs.py:Job.work",
            "jobs.py:Job.start references jobs.py:handler",
        ]
    )


def test_a_stored_instance_gives_its_class_initialiser_and_method_a_caller():
    assert edges("""
        --- engine.py
        class Engine:
            def __init__(self): ...
            def start(self): ...
        --- car.py
        from engine import Engine
        class Car:
            def __init__(self):
                self.engine = Engine()
            def drive(self):
                self.engine.start()
    """) == snapshot(
        [
            "car.py:Car.__init__ -> engine.py:Engine.__init__",
            "car.py:Car.__init__ -> engine.py:Engine",
            "car.py:Car.drive -> engine.py:Engine.start",
        ]
    )


def test_types_flow_through_annotations_containers_and_results():
    found = edges("""
        --- a.py
        from contextlib import contextmanager
        from typing import Generic, Optional, TypeVar
        T = TypeVar("T")
        class Item:
            def use(self): ...
        class Box(Generic[T]):
            def get(self) -> T: ...
        class Shelf:
            boxes: dict[str, "Box[Item]"]
            @property
            def first(self): return Item()
            def __iter__(self): yield Item()
            async def fetch(self) -> Item | None: ...
        Maybe = Optional[Item]
        @contextmanager
        def opened(): yield Item()
        def pair(): return 1, Item()
        def quoted(item: "Optional[Item]"): item.use()
        def alias(item: Maybe): item.use()
        def generic(shelf: Shelf): shelf.boxes["a"].get().use()
        def prop(shelf: Shelf): shelf.first.use()
        def loop(shelf: Shelf): [each.use() for each in shelf]
        def items(found: dict[str, Item]):
            for _, item in sorted(found.items()): item.use()
        async def awaited(shelf: Shelf): (await shelf.fetch()).use()
        def managed():
            with opened() as item: item.use()
        def unpacked():
            _, item = pair()
            item.use()
        def narrowed(thing):
            if isinstance(thing, Item): thing.use()
    """)
    assert [each.split()[0] for each in found if each.endswith("Item.use")] == snapshot(
        [
            "a.py:quoted",
            "a.py:alias",
            "a.py:generic",
            "a.py:prop",
            "a.py:loop",
            "a.py:items",
            "a.py:awaited",
            "a.py:managed",
            "a.py:unpacked",
            "a.py:narrowed",
        ]
    )


def test_mixins_super_and_fluent_methods_follow_the_order_of_bases():
    project = """
        --- a.py
        class Base:
            def save(self): ...
            def chain(self): return self
            @classmethod
            def make(cls): return cls()
        class Plain(Base): ...
        class Audited(Base):
            def save(self): super().save()
        class Order(Plain, Audited):
            def ship(self): self.save()
        def run(): Order.make().chain().ship()
    """
    assert edges(project) == snapshot(
        [
            "a.py:Base.make -> a.py:Base",
            "a.py:Audited.save -> a.py:Base.save",
            "a.py:Order.ship -> a.py:Audited.save",
            "a.py:run -> a.py:Order.ship",
            "a.py:run -> a.py:Base.chain",
            "a.py:run -> a.py:Base.make",
        ]
    )
    assert edges(project, "inherits", "overrides") == snapshot(
        [
            "a.py:Plain inherits a.py:Base",
            "a.py:Audited inherits a.py:Base",
            "a.py:Order inherits a.py:Plain",
            "a.py:Order inherits a.py:Audited",
            "a.py:Audited.save overrides a.py:Base.save",
        ]
    )


def test_a_local_name_hides_a_definition_and_the_last_assignment_wins():
    assert edges("""
        --- a.py
        class A:
            def go(self): ...
        class B:
            def go(self): ...
        def helper(): ...
        def hidden(helper): helper()
        def replaced(x=None):
            x = A
            x = B
            x.go(None)
        def either(flag):
            x = A
            if flag:
                x = B
            x.go(None)
        class C:
            def helper(self): helper()
    """) == snapshot(
        [
            "a.py:replaced -> a.py:B.go",
            "a.py:either -> a.py:A.go",
            "a.py:either -> a.py:B.go",
            "a.py:C.helper -> a.py:helper",
        ]
    )


def test_fixtures_give_their_types_to_tests():
    assert edges("""
        --- app.py
        class App:
            def run(self): ...
        --- tests/conftest.py
        import pytest
        from app import App
        @pytest.fixture
        def app():
            yield App()
        --- tests/unit/test_app.py
        def test_runs(app): app.run()
        def helper(app): app.run()
    """) == snapshot(["tests/conftest.py:app -> app.py:App", "tests/unit/test_app.py:test_runs -> app.py:App.run"])


def test_arguments_leave_out_the_receiver():
    files = Files("""
        --- a.py
        class Base:
            def save(self, x, y=0): ...
            @classmethod
            def make(cls, x): ...
        class Child(Base):
            def save(self, *rest):
                Base.save(self, 1)
                super().save(1, y=2)
                Base.make(*rest)
    """)
    links = Resolver(files, load_language).resolve("a.py").links
    assert [(each.target_key, tuple(each.arguments)) for each in links if each.kind == "calls"] == snapshot(
        [("Base.save", (1, (), False)), ("Base.save", (1, ("y",), False)), ("Base.make", (0, (), True))]
    )


def test_a_call_of_a_function_that_left_its_own_file_is_missing_unless_it_may_come_from_outside():
    assert unresolved("""
        --- a.py
        def run(): len(gone())
        --- b.py
        from tkinter import *
        Tk()
    """) == ["a.py:run calls gone, missing from a.py"]


def test_a_missing_name_says_where_it_was_looked_for():
    assert unresolved("""
        --- shop/__init__.py
        from .cart import gone
        --- shop/cart.py
        class Cart: ...
        --- main.py
        import numpy
        from shop import gone
        from shop.cart import Cart
        from shop.absent import thing
        def run():
            gone()
            Cart().total()
    """) == snapshot(
        [
            "shop/__init__.py imports gone, missing from shop/cart.py",
            "main.py imports gone, missing from shop/cart.py",
            "main.py imports shop.absent",
            "main.py:run calls gone, missing from shop/cart.py",
            "main.py:run calls total, missing from shop/cart.py:Cart",
        ]
    )
