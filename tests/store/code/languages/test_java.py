from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- Cart.java
        package shop;
        /** Holds items → and prices. */
        public class Cart {
            private int total;
            public Cart(int total) {}
            /** Puts one in. */
            @Override
            public boolean add(String name, String... tags) { return true; }
        }
    """
    assert described(project) == snapshot(
        [
            "3 class Cart: public class Cart",
            "  Holds items → and prices.",
            "4 field -Cart.total: private int total",
            "5 method Cart.Cart: public Cart(int total)",
            "  total positional",
            "8 method Cart.add: public boolean add(String name, String... tags)",
            "  name positional, tags rest?",
            "  Puts one in.",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/Nav.java
        package web;
        class Nav { static void navigate() {} }
        --- web/Page.java
        package web;
        import other.Log;
        class Page { void show(Log log) { Nav.navigate(); log.print(); System.out.print(1); } }
        --- admin/Nav.java
        package admin;
        class Nav { static void navigate() {} void print() {} }
    """
    assert edges(project) == snapshot(["web/Page.java:Page.show -> web/Nav.java:Nav.navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- db/Db.java
        package db;
        import java.util.List;
        public class Db {
            public Db() {}
            public static Db open() { return null; }
            private List<Row> rows;
            public List<Row> rows() { return rows; }
            public static class Row { public void scan() {} }
        }
        --- app/App.java
        package app;
        import db.*;
        import static db.Db.open;
        class App {
            private final Db db;
            App() { this.db = new Db(); }
            void loop() { for (var row : db.rows()) row.scan(); }
            void lambda() { open().rows().forEach(row -> row.scan()); }
            void qualified(db.Db.Row row) { row.scan(); }
        }
    """
    assert edges(project) == snapshot(
        [
            "app/App.java:App.App -> db/Db.java:Db.Db",
            "app/App.java:App.App -> db/Db.java:Db",
            "app/App.java:App.loop -> db/Db.java:Db.rows",
            "app/App.java:App.loop -> db/Db.java:Db.Row.scan",
            "app/App.java:App.lambda -> db/Db.java:Db.rows",
            "app/App.java:App.lambda -> db/Db.java:Db.open",
            "app/App.java:App.lambda -> db/Db.java:Db.Row.scan",
            "app/App.java:App.qualified -> db/Db.java:Db.Row.scan",
        ]
    )


def test_overloads_are_told_apart_by_number_and_type():
    project = """
        --- A.java
        class Base { void put() {} }
        class Key {}
        class A extends Base {
            void put(String name) {}
            void put(Key key) {}
            void none() { put(); }
            void text() { put("a"); }
            void key() { put(new Key()); }
            void unsure() { put(Other.make()); }
        }
    """
    assert edges(project) == snapshot(
        [
            "A.java:A.none -> A.java:Base.put",
            "A.java:A.text -> A.java:A.put",
            "A.java:A.key -> A.java:A.put#2",
            "A.java:A.key -> A.java:Key",
            "A.java:A.unsure -> A.java:A.put?",
            "A.java:A.unsure -> A.java:A.put#2?",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- A.java
        class A {
            int serve;
            void serve() {}
            void start() { Pool.submit(this::serve); }
        }
    """
    assert edges(project, "references") == snapshot(["A.java:A.start -> A.java:A.serve"])


def test_bases_and_overrides_are_found():
    project = """
        --- A.java
        interface Store { void get(int key); void get(); }
        class Base { Base(int size) {} void close() {} }
        class Disk extends Base implements Store {
            Disk() { super(1); }
            public void get(int key) {}
            void close() { super.close(); }
            Store other() { return new Store() { public void get() {} }; }
        }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "A.java:Disk inherits A.java:Base",
            "A.java:Disk inherits A.java:Store",
            "A.java:Disk.Disk calls A.java:Base.Base",
            "A.java:Disk.close calls A.java:Base.close",
            "A.java:Disk.other calls A.java:Store",
            "A.java:Disk.get overrides A.java:Store.get",
            "A.java:Disk.close overrides A.java:Base.close",
            "A.java:Disk.other.get overrides A.java:Store.get#2",
        ]
    )
