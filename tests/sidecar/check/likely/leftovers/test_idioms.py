"""Runs the whole check over the ways in which frameworks and settings tie one file to another."""

import pytest

from sidecar.check.table import LEFTOVERS, run_check
from tests.support.leftovers import edited, places

# Each case is the files, the edits, and the places that must be named.
CASES = {
    "a field that is also a parameter": (
        """
        --- models.py
        class Order(models.Model):
            total_price = models.IntegerField()
        --- admin.py
        list_display = ["total_price"]
        --- t/o.html
        {{ order.total_price }}
        --- v.py
        def f(total_price): pass
        """,
        [("models.py", "total_price", "amount")],
        ["admin.py:1", "t/o.html:1"],
    ),
    "a field of one word": (
        """
        --- models.py
        class Order(models.Model):
            total = models.IntegerField()
        --- admin.py
        from models import Order
        list_display = ["total"]
        --- t/o.html
        {{ order.total }} total
        """,
        [("models.py", "total", "amount")],
        ["admin.py:2", "t/o.html:1"],
    ),
    "a route and its name": (
        """
        --- urls.py
        from django.urls import path
        urlpatterns = [
         path("orders/", v, name="order-list"),
         path("cart/<int:id>/", w, name="c"),
        ]
        --- t/o.html
        {% url "order-list" %}
        <a href="/cart/3/">
        """,
        [("urls.py", "order-list", "order-index"), ("urls.py", "cart/", "basket/")],
        ["t/o.html:1", "t/o.html:2"],
    ),
    "a route under a prefix": (
        """
        --- a.py
        router = APIRouter(prefix="/api")
        @router.get("/users/me")
        def f(): pass
        --- web.ts
        fetch("/api/users/me")
        fetch(`${BASE}/users/me`)
        """,
        [("a.py", "/users/me", "/account")],
        ["web.ts:1", "web.ts:2"],
    ),
    "a variable of one word": (
        """
        --- a.js
        const p = process.env.PORT || 1
        --- Dockerfile
        ENV PORT=3
        """,
        [("a.js", "PORT", "HTTP_PORT")],
        ["Dockerfile:1"],
    ),
    "a variable named like its constant": (
        """
        --- s.py
        API_URL = os.getenv("API_URL")
        --- u.py
        from s import API_URL
        --- .env.example
        API_URL=
        """,
        [("s.py", '"API_URL"', '"BASE_URL"')],
        [".env.example:1"],
    ),
    "a field that the environment sets": (
        """
        --- s.py
        class Settings(BaseSettings):
            db_url: str
            x: int
        --- .env.example
        DB_URL=
        """,
        [("s.py", "db_url", "database_url")],
        [".env.example:1"],
    ),
    "a key in a struct tag": (
        """
        --- c.go
        package a
        type C struct {
            T int `yaml:"timeout"`
        }
        --- c.yaml
        timeout: 1
        """,
        [("c.go", "timeout", "deadline")],
        ["c.yaml:1"],
    ),
    "a key read as an attribute": (
        """
        --- config.json
        {
         "maxItems": 3
        }
        --- a.js
        use(config.maxItems)
        """,
        [("config.json", "maxItems", "itemLimit")],
        ["a.js:1"],
    ),
    "a dotted property": (
        """
        --- application.properties
        app.mail.host=x
        --- A.java
        class A { @Value("${app.mail.host}") String h; }
        """,
        [("application.properties", "host", "server")],
        ["A.java:1"],
    ),
    "a script of a package": (
        """
        --- package.json
        {"scripts": {
         "test:unit": "vitest"
        }}
        --- .github/ci.yml
        - run: npm run test:unit
        """,
        [("package.json", "test:unit", "test:fast")],
        [".github/ci.yml:1"],
    ),
    "a parameter of a command": (
        """
        --- c.py
        @app.command()
        def main(dry_run: bool = False): pass
        --- README.md
        tool --dry-run
        """,
        [("c.py", "dry_run", "preview")],
        ["README.md:1"],
    ),
    "a flag that other code passes": (
        """
        --- c.py
        p.add_argument(
            "--out-dir",
        )
        --- README.md
        tool --out-dir=x
        --- tests/test_c.py
        run(["--out-dir"])
        --- w.py
        run(["tool", "--out-dir"])
        """,
        [("c.py", "out-dir", "output")],
        ["README.md:1", "tests/test_c.py:1", "w.py:1"],
    ),
    "an event": (
        """
        --- a.js
        bus.emit("order:paid", o)
        --- b.js
        bus.on("order:paid", f)
        """,
        [("a.js", "order:paid", "order:settled")],
        ["b.js:1"],
    ),
    "a value, which is no name": (
        """
        --- a.js
        h.set("type", "no-cache")
        --- b.js
        h.put("x", "no-cache")
        """,
        [("a.js", "no-cache", "no-store")],
        [],
    ),
    "an entry point": (
        """
        --- pkg/cli.py
        def main(): pass
        --- pkg/o.py
        def main(): pass
        --- pyproject.toml
        x = "pkg.cli:main"
        """,
        [("pkg/cli.py", "main", "run")],
        ["pyproject.toml:1"],
    ),
    "a symbol": (
        """
        --- app/c.rb
        class C
          before_action :load_user
          def load_user; end
        end
        """,
        [("app/c.rb", "def load_user", "def find_user")],
        ["app/c.rb:2"],
    ),
    "a variable of a component": (
        """
        --- A.vue
        <script setup>
        const itemCount = 1
        </script>
        <template>{{ itemCount }}</template>
        """,
        [("A.vue", "itemCount", "total")],
        ["A.vue:4"],
    ),
    "the options of a form": (
        """
        --- m.py
        class S(models.TextChoices):
            A = "draft", "Draft"
            B = "live", "Live"
            C = "gone", "Gone"
        --- t.html
        <option value="draft">x</option>
        <option value="live">x</option>
        <option value="gone">x</option>
        """,
        [("m.py", "    C", '    D = "held", "Held"\n    C')],
        ["t.html:1"],
    ),
    "a match and a constraint": (
        """
        --- m.py
        class Status(Enum):
            NEW = "new"
            DONE = "done"
        --- u.py
        def f(s):
            match s:
                case Status.NEW:
                    return 1
                case Status.DONE:
                    return 2
        --- s.sql
        status TEXT CHECK (status IN ('new', 'done'))
        """,
        [("m.py", "    DONE", '    HELD = "held"\n    DONE')],
        ["s.sql:1", "u.py:3"],
    ),
    "a map of typed constants": (
        """
        --- s.go
        package a
        type Kind string
        const (
            KindA Kind = "a"
            KindB Kind = "b"
        )
        --- u.go
        package a
        var m = map[Kind]int{
            KindA: 1,
            KindB: 2,
        }
        """,
        [("s.go", "    KindB", '    KindC Kind = "c"\n    KindB')],
        ["u.go:3"],
    ),
    "a match beside the enumeration": (
        """
        --- s.rs
        pub enum E {
         A, B,
        }
        impl E { fn f(&self) -> u8 { match self { Self::A => 1, Self::B => 2, _ => 0 } } }
        """,
        [("s.rs", "A, B,", "A, B, C,")],
        ["s.rs:4"],
    ),
    "a parameter of another of the project's types": (
        """
        --- m.py
        class A: pass
        class B: pass
        def f(x: A) -> None:
            x.a()
        --- u.py
        from m import *
        f(A())
        """,
        [("m.py", "x: A) -> None:\n    x.a", "x: B) -> None:\n    x.b")],
        ["u.py:2"],
    ),
    "a result that is subscripted": (
        """
        --- m.py
        def f() -> dict:
            return {}
        --- u.py
        from m import *
        f()["a"]
        """,
        [("m.py", "dict:\n    return {}", "User:\n    return User()")],
        ["u.py:2"],
    ),
    "a list of something else": (
        """
        --- m.ts
        export function f(): string[] { return [] }
        --- u.ts
        import {f} from "./m"
        const a = f()
        """,
        [("m.ts", "string[] { return []", "User[] { return [u]")],
        ["u.ts:2"],
    ),
    "a result that is the last expression": (
        """
        --- Cargo.toml
        [package]
        name="a"
        --- src/m.rs
        pub fn f() -> u8 { 1 }
        --- src/lib.rs
        mod m;
        fn g() -> u8 {
            m::f()
        }
        """,
        [("src/m.rs", "u8", "u64")],
        ["src/lib.rs:3"],
    ),
}


def leftovers(context):
    return [finding for finding in run_check(context, with_sure=False).findings if finding.kind in LEFTOVERS]


@pytest.mark.parametrize(("files", "edits", "expected"), CASES.values(), ids=CASES)
def test_exactly_the_places_left_behind_are_named(tmp_path, files, edits, expected):
    assert places(leftovers, edited(tmp_path, files, *edits)) == expected
