from inline_snapshot import snapshot

from tests.support.graphs import callees


def test_an_overload_is_chosen_by_literals_bases_and_rest_parameters():
    project = """
        --- Log.java
        class Node {}
        class Text extends Node {}
        class Log {
            void put(int value) {}
            void put(long value) {}
            void put(String value) {}
            void put(Node value) {}
            void put(Object value) {}
            void put(String first, Object... rest) {}
        }
        --- Use.java
        class Use {
            Log log;
            void small() { log.put(1); }
            void large() { log.put(1L); }
            void joined(int count) { log.put("n" + count); }
            void derived(Text text) { log.put(text); }
            void other() { log.put(this); }
            void several() { log.put("a", 1, 2); }
            void unknown() { log.put(Library.make()); }
        }
    """
    assert callees(project, "Use.java") == snapshot(
        [
            "Use.small: Log.put",
            "Use.large: Log.put#2",
            "Use.joined: Log.put#3",
            "Use.derived: Log.put#4",
            "Use.other: Log.put#5",
            "Use.several: Log.put#6",
            "Use.unknown: Log.put? Log.put#2? Log.put#3? Log.put#4? Log.put#5?",
        ]
    )


def test_a_lambda_takes_its_types_from_the_interface_that_is_asked_for():
    project = """
        --- Tree.java
        class Node { void mark() {} Leaf leaf() { return null; } }
        class Leaf { void drop() {} }
        interface Visitor<T> { void visit(T each); default void end() {} }
        enum Side { LEFT; void flip() {} }
        record Pair(Node node, int depth) {}
        class Tree { void walk(Visitor<Node> visitor) {} }
        --- Use.java
        import java.util.*;
        import java.util.stream.Collectors;
        class Use {
            void passed(Tree tree) { tree.walk(each -> each.mark()); }
            Visitor<Leaf> returned() { return each -> each.drop(); }
            void accessor(Pair pair) { pair.node().mark(); }
            void mapped(List<Node> nodes) { nodes.stream().map(Node::leaf).forEach(each -> each.drop()); }
            void collected(List<Node> nodes) { nodes.stream().collect(Collectors.toList()).get(0).mark(); }
            void sorted(List<Node> nodes) { Collections.sort(nodes, (one, other) -> one.leaf().hashCode()); }
            void qualified(java.util.List<Node> nodes) { nodes.get(0).mark(); }
            void constants() { Side.valueOf("LEFT").flip(); }
            void listed(Node node) { List.of(node).forEach(each -> each.mark()); }
            void anonymous() { new Node() { void own() { mark(); } }.leaf(); }
        }
    """
    assert callees(project, "Use.java") == snapshot(
        [
            "Use.passed: Tree.walk Node.mark",
            "Use.returned: Leaf.drop",
            "Use.accessor: Node.mark Pair.node",
            "Use.mapped: Leaf.drop",
            "Use.collected: Node.mark",
            "Use.sorted: Node.leaf",
            "Use.qualified: Node.mark",
            "Use.constants: Side.flip",
            "Use.listed: Node.mark",
            "Use.anonymous: Node.leaf Node",
            "Use.anonymous.own: Node.mark",
        ]
    )


def test_wildcards_annotations_and_static_imports_keep_a_type():
    project = """
        --- shop/Shelf.java
        package shop;
        public class Shelf<T extends Shelf.Item> {
            public static class Item { public void weigh() {} }
            public enum Side { left; public void flip() {} }
            public T top() { return null; }
        }
        --- Use.java
        import shop.Shelf;
        import static shop.Shelf.Side.*;
        class Use {
            void wildcard(Shelf<?> shelf) { shelf.top().weigh(); }
            void annotated(Shelf.@Nullable Item item) { item.weigh(); }
            void imported() { left.flip(); }
        }
    """
    assert callees(project, "Use.java") == snapshot(
        ["Use.wildcard: Shelf.Item.weigh Shelf.top", "Use.annotated: Shelf.Item.weigh", "Use.imported: Shelf.Side.flip"]
    )


def test_loops_and_resources_call_iterator_and_close():
    project = """
        --- Rows.java
        class Row { void scan() {} }
        class Rows implements Iterable<Row>, AutoCloseable {
            public java.util.Iterator<Row> iterator() { return null; }
            public void close() {}
        }
        --- Use.java
        class Use {
            void loops(Rows rows) { for (var row : rows) row.scan(); }
            void opens() { try (var rows = open()) {} }
            void closes(Rows rows) { try (rows) {} }
            void library(java.io.Reader reader) { try (reader) {} }
            Rows open() { return null; }
        }
    """
    assert callees(project, "Use.java") == snapshot(
        ["Use.loops: Row.scan Rows.iterator", "Use.opens: Use.open Rows.close", "Use.closes: Rows.close"]
    )


def test_lomboks_accessors_and_builders_lead_to_their_fields():
    project = """
        --- User.java
        import lombok.*;
        class Address { void print() {} }
        @Data @Builder class User {
            private Address address;
            private boolean active;
            private String name;
            String getName() { return name; }
        }
        class Partly { @Getter private int shown; private int hidden; }
        --- Use.java
        class Use {
            void reads(User user) { user.getAddress().print(); user.isActive(); }
            void writes(User user) { user.setActive(true); }
            void written(User user) { user.getName(); }
            void builds() { User.builder().active(true).build().getAddress(); }
            void partly(Partly one) { one.getShown(); one.getHidden(); }
        }
    """
    assert callees(project, "Use.java") == snapshot(
        [
            "Use.reads: Address.print User.address User.active",
            "Use.writes: User.active",
            "Use.written: User.getName",
            "Use.builds: User.address User User.active",
            "Use.partly: Partly.shown",
        ]
    )
