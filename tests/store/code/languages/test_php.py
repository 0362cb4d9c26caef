from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- Cart.php
        <?php
        namespace Shop;
        /** Holds items → and prices. */
        class Cart {
            const LIMIT = 3;
            private int $total = 0;
            #[Pure]
            public function add(string $name, int $count = 1, ...$tags): bool { return true; }
        }
    """
    assert described(project) == snapshot(
        [
            "4 class Cart: class Cart",
            "  Holds items → and prices.",
            "5 field Cart.LIMIT: const LIMIT = 3",
            "6 field -Cart.total: private int $total = 0",
            "8 method Cart.add: public function add(string $name, int $count = 1, ...$tags): bool",
            "  name either, count either?, tags rest?",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = r"""
        --- web/nav.php
        <?php namespace Web;
        function navigate() {}
        --- web/page.php
        <?php namespace Web;
        use Other\Log;
        function show(Log $log, $any) { navigate(); $log->print(); $any->print(); }
        --- admin/nav.php
        <?php namespace Admin;
        function navigate() {}
        class Log { function print() {} }
    """
    assert edges(project) == snapshot(["web/page.php:show -> web/nav.php:navigate"])


def test_constructors_fields_and_results_carry_types():
    project = r"""
        --- composer.json
        {"autoload": {"psr-4": {"App\\": "src/"}}}
        --- src/Data/Db.php
        <?php namespace App\Data;
        class Db {
            private $rows;
            function __construct() {}
            static function open(): static {}
            /** @return Row[] */
            function rows(): array {}
        }
        class Row { function scan() {} }
        --- old/Db.php
        <?php namespace App\Data;
        class Db { function rows() {} }
        --- job.php
        <?php
        use App\Data;
        use App\Data\{Db as Database};
        class Job {
            function __construct(private Data\Row $row) { $this->db = new Database(); }
            function loop() { foreach ($this->db->rows() as $row) { $row->scan(); } }
            function promoted() { $this->row?->scan(); }
            function absolute() { \App\Data\Db::open()->rows(); }
        }
    """
    assert edges(project) == snapshot(
        [
            "job.php:Job.__construct -> src/Data/Db.php:Db.__construct",
            "job.php:Job.__construct -> src/Data/Db.php:Db",
            "job.php:Job.loop -> src/Data/Db.php:Db.rows",
            "job.php:Job.loop -> src/Data/Db.php:Row.scan",
            "job.php:Job.promoted -> src/Data/Db.php:Row.scan",
            "job.php:Job.absolute -> src/Data/Db.php:Db.rows",
            "job.php:Job.absolute -> src/Data/Db.php:Db.open",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- a.php
        <?php
        class A {
            function serve() {}
            function start() { register([$this, 'serve']); }
        }
    """
    assert edges(project, "references") == snapshot(["a.php:A.start -> a.php:A.serve"])


def test_bases_and_overrides_are_found():
    project = """
        --- a.php
        <?php
        interface Store { function get($key); }
        trait Logs { function log() {} }
        class Base { function __construct() {} }
        class Disk extends Base implements Store {
            use Logs;
            function __construct() { parent::__construct(); }
            function get($key) { $this->log(); }
        }
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "a.php:Disk inherits a.php:Base",
            "a.php:Disk inherits a.php:Store",
            "a.php:Disk inherits a.php:Logs",
            "a.php:Disk.__construct calls a.php:Base.__construct",
            "a.php:Disk.get calls a.php:Logs.log",
            "a.php:Disk.get overrides a.php:Store.get",
        ]
    )


def test_subscripts_loops_conversions_and_built_in_functions_call_methods():
    project = """
        --- Box.php
        <?php class Box {
            function offsetGet($key) {} function offsetSet($key, $value) {}
            function offsetExists($key) {} function offsetUnset($key) {}
            function getIterator() {} function count() {} function __toString() {} function __clone() {}
        }
        --- use.php
        <?php function reads(Box $box) { return $box[0]; }
        function writes(Box $box) { $box[0] = 1; }
        function asks(Box $box) { return isset($box[0]); }
        function drops(Box $box) { unset($box[0]); }
        function loops(Box $box) { foreach ($box as $each) {} }
        function counts(Box $box) { return count($box); }
        function prints(Box $box) { return "a $box"; }
        function copies(Box $box) { return clone $box; }
        function unknown($box) { return $box[0] . count($box); }
    """
    assert edges(project) == snapshot(
        [
            "use.php:reads -> Box.php:Box.offsetGet",
            "use.php:writes -> Box.php:Box.offsetSet",
            "use.php:asks -> Box.php:Box.offsetExists",
            "use.php:drops -> Box.php:Box.offsetUnset",
            "use.php:loops -> Box.php:Box.getIterator",
            "use.php:counts -> Box.php:Box.count",
            "use.php:prints -> Box.php:Box.__toString",
            "use.php:copies -> Box.php:Box.__clone",
        ]
    )


def test_a_comment_gives_the_type_of_a_result_a_property_or_a_local():
    project = """
        --- Cart.php
        <?php class Cart { function close() {} }
        --- Till.php
        <?php class Till {
            /** @var Cart|null */
            private $held;
            /** @return list<Cart> */
            function all() {}
            function field() { $this->held->close(); }
            function result() { $this->all()[0]->close(); }
            function local() {
                /** @var Cart $found */
                $found = find();
                $found->close();
            }
        }
    """
    assert [each for each in edges(project) if "close" in each] == snapshot(
        [
            "Till.php:Till.field -> Cart.php:Cart.close",
            "Till.php:Till.result -> Cart.php:Cart.close",
            "Till.php:Till.local -> Cart.php:Cart.close",
        ]
    )
