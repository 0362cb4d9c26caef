from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- Cart.kt
        package shop
        /** Holds items → and prices. */
        class Cart(private val total: Int = 0) {
            /** Puts one in. */
            @Test
            fun add(name: String, count: Int = 1, vararg tags: String): Boolean { return true }
        }
        interface Store { fun get() }
    """
    assert described(project) == snapshot(
        [
            "3 class Cart: class Cart(private val total: Int = 0)",
            "  Holds items → and prices.",
            "3 method Cart.Cart: (private val total: Int = 0)",
            "  total either?",
            "3 field -Cart.total: private val total: Int = 0",
            "6 method Cart.add: fun add(name: String, count: Int = 1, vararg tags: String): Boolean",
            "  name either, count either?, tags rest?",
            "  Puts one in.",
            "8 interface Store: interface Store",
            "8 method Store.get: fun get()",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/Nav.kt
        package web
        fun navigate() {}
        --- web/Page.kt
        package web
        import other.Log
        fun show(log: Log) { navigate(); log.print() }
        --- admin/Nav.kt
        package admin
        fun navigate() {}
        class Stub { fun print() {} }
    """
    assert edges(project) == snapshot(["web/Page.kt:show -> web/Nav.kt:navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- db/Db.kt
        package db
        class Db(val name: String) {
            fun rows(): List<Row> = listOf()
            companion object {
                fun open() = Db("a")
            }
        }
        fun Row.describe() = scan()
        fun String.quoted() {}
        --- db/Row.java
        package db;
        public class Row { public void scan() {} }
        --- app/App.kt
        package app
        import db.Db as Database
        import db.describe
        import db.quoted
        class App(val spare: Database?) {
            private val db = Database(name = "b")
            private val late by lazy { Database.open() }
            fun loop() { for (row in db.rows()) row.scan() }
            fun lambda() { late.rows().forEach { it.describe() } }
            fun scoped() { spare?.let { it.rows() }; "a".quoted() }
        }
    """
    assert edges(project) == snapshot(
        [
            "db/Db.kt:Db.open -> db/Db.kt:Db.Db",
            "db/Db.kt:Db.open -> db/Db.kt:Db",
            "db/Db.kt:describe -> db/Row.java:Row.scan",
            "app/App.kt:App.db -> db/Db.kt:Db.Db",
            "app/App.kt:App.db -> db/Db.kt:Db",
            "app/App.kt:App.late -> db/Db.kt:Db.open",
            "app/App.kt:App.loop -> db/Db.kt:Db.rows",
            "app/App.kt:App.loop -> db/Row.java:Row.scan",
            "app/App.kt:App.lambda -> db/Db.kt:Db.rows",
            "app/App.kt:App.lambda -> db/Db.kt:describe",
            "app/App.kt:App.scoped -> db/Db.kt:Db.rows",
            "app/App.kt:App.scoped -> db/Db.kt:quoted",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- a.kt
        fun handle() {}
        class S {
            fun serve() {}
            fun start() { submit(::handle, S::serve) }
        }
    """
    assert edges(project, "references") == snapshot(["a.kt:S.start -> a.kt:handle", "a.kt:S.start -> a.kt:S.serve"])


def test_bases_and_overrides_are_found():
    project = """
        --- a.kt
        interface Store { fun get(key: Int) }
        open class Base(size: Int) { open fun close() {} }
        class Disk : Base(1), Store {
            override fun get(key: Int) {}
            override fun close() { super.close() }
        }
        fun tested(store: Any) { if (store is Disk) { store.close() } }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "a.kt:Disk inherits a.kt:Base",
            "a.kt:Disk inherits a.kt:Store",
            "a.kt:Disk calls a.kt:Base.Base",
            "a.kt:Disk calls a.kt:Base",
            "a.kt:Disk.close calls a.kt:Base.close",
            "a.kt:tested calls a.kt:Disk.close",
            "a.kt:Disk.get overrides a.kt:Store.get",
            "a.kt:Disk.close overrides a.kt:Base.close",
        ]
    )
