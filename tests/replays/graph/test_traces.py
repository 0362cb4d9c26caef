import pytest
from inline_snapshot import snapshot

from replays.graph.references.contract import Request
from replays.graph.references.php import PHP_TRACE
from replays.graph.references.ruby import RUBY_TRACE
from store.errors import SidecarError
from tests.support.projects import split_files, write_files

pytestmark = pytest.mark.compilers

RUBY = """
    --- lib/shapes.rb
    class Shape
      attr_reader :label
      def area = 0
    end
    --- lib/square.rb
    class Square < Shape
      def area = 4
    end
    --- lib/report.rb
    def report(shape, log)
      shape.area.succ
      shape.label || log.note
      Square.new.area if shape.area.zero? || shape.label&.never
    end
    --- test/run.rb
    %w[shapes square report].each { |name| require_relative "../lib/#{name}" }
    class FakeLog; def note; end; end
    [Shape.new, Square.new].each { |shape| report(shape, FakeLog.new) }
    exit 1
"""
PHP = """
    --- src/Shape.php
    <?php interface Shape { function area(); }
    function unit() { return 1; }
    --- src/Square.php
    <?php class Square implements Shape {
        function __construct(public $sides = new ArrayObject()) {}
        function area() { return unit(); }
        static function make() { return new static(); }
    }
    --- src/report.php
    <?php function report($shape, $none = null) {
        if ($shape->area()) ($shape)->area();
        echo "{$shape->area()} (", $none?->never()->mind();
        Square::make()->sides->count();
        return [new Square()][0]->area();
    }
    --- tests/run.php
    <?php foreach (['Shape', 'Square', 'report'] as $name) require "src/$name.php";
    report(new Square());
    report(new class implements Shape { function area() {} });
"""


def judged(reference, project, tests, folder):
    root, scratch = folder / "my project", folder / "scratch"
    write_files(root, project)
    scratch.mkdir()
    sites = reference.ask(Request(root, list(split_files(project)), scratch, tests=tests))
    return [
        f"{site.path}:{site.line} {site.name}: {' or '.join(path for path, _ in (*site.targets, *site.also_right))}"
        for site in sites
        if site.resolved
    ]


def test_a_ruby_call_is_expected_at_the_declaration_that_all_its_receivers_share(tmp_path):
    assert judged(RUBY_TRACE, RUBY, "ruby test/run.rb", tmp_path) == snapshot(
        [
            "lib/report.rb:2 area: lib/shapes.rb or lib/square.rb",
            "lib/report.rb:2 succ: ",
            "lib/report.rb:3 label: lib/shapes.rb",
            "lib/report.rb:4 Square: lib/square.rb",
            "lib/report.rb:4 area: lib/shapes.rb or lib/square.rb",
            "lib/report.rb:4 label: lib/shapes.rb",
            "lib/report.rb:4 zero?: ",
            "lib/shapes.rb:2 attr_reader: ",
        ]
    )


def test_a_php_call_is_expected_at_the_declaration_that_all_its_receivers_share(tmp_path):
    assert judged(PHP_TRACE, PHP, "php tests/run.php", tmp_path) == snapshot(
        [
            "src/Square.php:3 unit: src/Shape.php",
            "src/report.php:2 area: src/Shape.php or src/Square.php",
            "src/report.php:4 count: ",
            "src/report.php:4 make: src/Square.php",
            "src/report.php:5 Square: src/Square.php",
            "src/report.php:5 area: src/Square.php or src/Shape.php",
        ]
    )


@pytest.mark.parametrize(("tests", "complaint"), [("", "Pass --tests"), ("ruby test/gone.rb", "(?s)ran no call.*gone")])
def test_tests_that_run_nothing_are_an_error_that_says_why(tmp_path, tests, complaint):
    with pytest.raises(SidecarError, match=complaint):
        judged(RUBY_TRACE, RUBY, tests, tmp_path)
