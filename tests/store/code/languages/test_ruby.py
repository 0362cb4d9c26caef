from inline_snapshot import snapshot

from tests.support.graphs import described, edges


def test_names_lines_and_docs_are_exact_after_multibyte_text():
    project = """
        --- cart.rb
        module Shop
          # Holds items → and prices.
          class Cart < Base
            attr_reader :items
            LIMIT = 3
            # Puts one in.
            def add(name, count = 1, *tags, note:, **rest, &block)
              @items = []
            end
            def self.empty; end
          end
        end
    """
    assert described(project) == snapshot(
        [
            "1 class Shop: module Shop",
            "3 class Shop.Cart: class Cart < Base",
            "  Holds items → and prices.",
            "4 method Shop.Cart.items: :items",
            "5 field Shop.Cart.LIMIT: LIMIT = 3",
            "7 method Shop.Cart.add: def add(name, count = 1, *tags, note:, **rest, &block)",
            "  name positional, count positional?, tags rest?, note keyword, rest keywords?",
            "  Puts one in.",
            "8 field Shop.Cart.@items: @items = []",
            "10 method Shop.Cart.empty: def self.empty",
        ]
    )


def test_unknown_receivers_and_namesakes_elsewhere_get_no_edge():
    project = """
        --- web/nav.rb
        def navigate; end
        --- web/page.rb
        require_relative "nav"
        def show(log)
          navigate
          log.print
          File.join("a")
        end
        --- admin/nav.rb
        def navigate; end
        --- spec/stub.rb
        class File
          def self.join(part); end
          def print; end
        end
    """
    assert edges(project) == snapshot(["web/page.rb:show -> web/nav.rb:navigate"])


def test_constructors_fields_and_results_carry_types():
    project = """
        --- app/models/admin/db.rb
        class Admin::Db
          def initialize(name); end
          def self.open = new("a")
          def row
            Row.new
          end
        end
        --- app/models/row.rb
        class Row
          def scan; end
        end
        --- app/jobs/job.rb
        module Admin
          class Job
            attr_reader :db
            def initialize
              @db = Db.new("b")
            end
            def run = @db.row.scan
            def read = db.row
          end
        end
        --- spec/db_spec.rb
        describe Admin::Db do
          let(:db) { described_class.open }
          it("has a row") { db.row }
        end
    """
    assert edges(project) == snapshot(
        [
            "app/models/admin/db.rb:Admin.Db.open -> app/models/admin/db.rb:Admin.Db.initialize",
            "app/models/admin/db.rb:Admin.Db.open -> app/models/admin/db.rb:Admin.Db",
            "app/models/admin/db.rb:Admin.Db.row -> app/models/row.rb:Row",
            "app/jobs/job.rb:Admin.Job.initialize -> app/models/admin/db.rb:Admin.Db.initialize",
            "app/jobs/job.rb:Admin.Job.initialize -> app/models/admin/db.rb:Admin.Db",
            "app/jobs/job.rb:Admin.Job.run -> app/models/row.rb:Row.scan",
            "app/jobs/job.rb:Admin.Job.run -> app/models/admin/db.rb:Admin.Db.row",
            "app/jobs/job.rb:Admin.Job.read -> app/models/admin/db.rb:Admin.Db.row",
            "app/jobs/job.rb:Admin.Job.read -> app/jobs/job.rb:Admin.Job.db",
            "spec/db_spec.rb -> app/models/admin/db.rb:Admin.Db.open",
            "spec/db_spec.rb -> app/models/admin/db.rb:Admin.Db.row",
        ]
    )


def test_a_function_passed_as_a_value_is_a_reference():
    project = """
        --- a.rb
        class A
          before_action :check
          def check; end
          def serve; end
          def start = pool.post(&method(:serve))
        end
    """
    assert edges(project, "references") == snapshot(["a.rb:A -> a.rb:A.check", "a.rb:A.start -> a.rb:A.serve"])


def test_bases_and_overrides_are_found():
    project = """
        --- base.rb
        class Base
          def close; end
        end
        module Logging
          def log; end
        end
        --- disk.rb
        class Disk < Base
          include Logging
          def close
            log
            super
          end
        end
        --- patches.rb
        class Disk
          def wipe = log
        end
    """
    assert edges(project, "inherits", "overrides", "calls") == snapshot(
        [
            "disk.rb:Disk inherits base.rb:Base",
            "disk.rb:Disk inherits base.rb:Logging",
            "disk.rb:Disk.close calls base.rb:Logging.log",
            "disk.rb:Disk.close calls base.rb:Base.close",
            "disk.rb:Disk.close overrides base.rb:Base.close",
            "patches.rb:Disk.wipe calls base.rb:Logging.log",
        ]
    )


def test_a_module_may_extend_what_it_holds_itself():
    project = """
        --- lib/support.rb
        module Support
          include Support::Loader
          def boot = load_all
        end
        --- lib/support/loader.rb
        module Support
          module Loader
            def load_all; end
          end
        end
    """
    assert "lib/support.rb:Support.boot -> lib/support/loader.rb:Support.Loader.load_all" in edges(project)


def test_operators_subscripts_loops_and_interpolations_call_methods():
    project = """
        --- box.rb
        class Box
          def +(other); end
          def -@; end
          def <=>(other); end
          def [](key); end
          def []=(key, value); end
          def each; end
          def to_s; end
          def to_a; end
          def to_proc; end
        end
        --- use.rb
        def adds = Box.new + 1
        def negates = -Box.new
        def compares = Box.new < 1
        def reads = Box.new[0]
        def writes = (Box.new[0] = 1)
        def maps = Box.new.map { 1 }
        def loops = (for item in Box.new do end)
        def prints = "#{Box.new}"
        def spreads = puts(*Box.new, &Box.new)
        def unknown(thing) = thing[0] + 1
    """
    assert [each for each in edges(project) if "Box." in each] == snapshot(
        [
            "use.rb:adds -> box.rb:Box.+",
            "use.rb:negates -> box.rb:Box.-@",
            "use.rb:compares -> box.rb:Box.<=>",
            "use.rb:reads -> box.rb:Box.[]",
            "use.rb:writes -> box.rb:Box.[]=",
            "use.rb:maps -> box.rb:Box.each",
            "use.rb:loops -> box.rb:Box.each",
            "use.rb:prints -> box.rb:Box.to_s",
            "use.rb:spreads -> box.rb:Box.to_a",
            "use.rb:spreads -> box.rb:Box.to_proc",
        ]
    )


def test_aliases_delegations_and_writers_lead_to_the_method_that_runs():
    project = """
        --- cart.rb
        class Cart
          attr_accessor :owner
          def total; end
          alias sum total
        end
        --- till.rb
        class Till
          delegate :total, to: :@cart, prefix: true
          def_delegator :@cart, :total, :due
          def initialize = @cart = Cart.new
        end
        --- use.rb
        def aliased = Cart.new.sum
        def delegated = Till.new.cart_total
        def renamed = Till.new.due
        def writes = (Cart.new.owner = 1)
    """
    assert [each for each in edges(project) if "Cart." in each.partition("->")[2]] == snapshot(
        [
            "cart.rb:Cart.sum -> cart.rb:Cart.total",
            "till.rb:Till.cart_total -> cart.rb:Cart.total",
            "till.rb:Till.due -> cart.rb:Cart.total",
            "use.rb:aliased -> cart.rb:Cart.sum",
            "use.rb:aliased -> cart.rb:Cart.total?",
            "use.rb:delegated -> cart.rb:Cart.total?",
            "use.rb:renamed -> cart.rb:Cart.total?",
            "use.rb:writes -> cart.rb:Cart.owner",
        ]
    )


def test_a_reopened_class_keeps_its_own_methods_apart_from_those_of_its_instances():
    project = """
        --- lib/shop.rb
        class Shop
          class << self
            def_delegators :@config, :till_drawer, :locale
            def open_doors; end
          end
        end
        --- lib/shop_floor.rb
        class Shop
          def till_drawer; end
          def floor_plan; end
          def open_doors; end
        end
        --- lib/use.rb
        def on_class = Shop.till_drawer && Shop.open_doors
        def on_instance = Shop.new.till_drawer && Shop.new.open_doors
        def inferred(shop) = shop.till_drawer && shop.floor_plan
        def lacking = Shop.new.locale
    """
    assert [each for each in edges(project) if ":Shop." in each.partition("->")[2]] == snapshot(
        [
            "lib/use.rb:on_class -> lib/shop.rb:Shop.till_drawer",
            "lib/use.rb:on_class -> lib/shop.rb:Shop.open_doors",
            "lib/use.rb:on_instance -> lib/shop_floor.rb:Shop.till_drawer",
            "lib/use.rb:on_instance -> lib/shop_floor.rb:Shop.open_doors",
            "lib/use.rb:inferred -> lib/shop_floor.rb:Shop.till_drawer",
            "lib/use.rb:inferred -> lib/shop_floor.rb:Shop.floor_plan",
        ]
    )


def test_a_bare_call_does_not_reach_the_classes_around_its_own():
    project = """
        --- shop.rb
        class Shop
          def total; end
          def self.rate; end
          class Till
            def in_class = total
          end
          module Taxed
            def in_mixin = total * rate
          end
        end
    """
    assert edges(project) == snapshot(["shop.rb:Shop.Taxed.in_mixin -> shop.rb:Shop.total"])
