from inline_snapshot import snapshot

from tests.support.graphs import callees, edges


def test_extensions_of_one_name_are_told_apart_by_their_receivers():
    project = """
        --- a/Cat.kt
        package a
        open class Cat
        class Kitten : Cat()
        fun Cat.show() {}
        --- b/Dog.kt
        package b
        class Dog { fun bark() {} }
        fun Dog.show() {}
        fun Dog.bark() {}
        fun String.show() {}
        --- Use.kt
        import a.*
        import a.show
        import b.Dog
        import b.bark
        import b.show
        fun cat(cat: Cat) = cat.show()
        fun kitten(kitten: Kitten) = kitten.show()
        fun dog(dog: Dog) = dog.show()
        fun text() = "a".show()
        fun Dog.inside() = show()
        fun member(dog: Dog) = dog.bark()
        fun library(file: java.io.File) = file.show()
    """
    assert edges(project) == snapshot(
        [
            "a/Cat.kt:Kitten -> a/Cat.kt:Cat",
            "Use.kt:cat -> a/Cat.kt:show",
            "Use.kt:kitten -> a/Cat.kt:show",
            "Use.kt:dog -> b/Dog.kt:show",
            "Use.kt:text -> b/Dog.kt:show#2",
            "Use.kt:inside -> b/Dog.kt:show",
            "Use.kt:member -> b/Dog.kt:Dog.bark",
        ]
    )


def test_a_block_has_the_receiver_of_the_type_that_is_asked_for():
    project = """
        --- Ctx.kt
        class Ctx { fun fail() {} }
        typealias Step = Ctx.() -> Unit
        fun step(name: String = "", block: Step) {}
        fun <T : Any> T.tuned(block: T.() -> Unit): T = this
        fun interface Check { fun test(ctx: Ctx) }
        --- Use.kt
        val typed: Ctx.() -> Unit = { fail() }
        fun trailing() = step { fail() }
        fun named() = step(block = { fail() }, name = "a")
        fun returned(): Step = { fail() }
        fun generic(ctx: Ctx) = ctx.tuned { fail() }
        fun converted() = Check { it.fail() }
        fun unrelated() = library { fail() }
    """
    assert callees(project, "Use.kt") == snapshot(
        [
            "typed: Ctx.fail",
            "trailing: step Ctx.fail",
            "named: step Ctx.fail",
            "returned: Ctx.fail",
            "generic: tuned Ctx.fail",
            "converted: Check Ctx.fail",
        ]
    )


def test_an_import_from_a_library_hides_a_namesake_in_the_package():
    project = """
        --- Own.kt
        package shop
        import library.Lock
        class Timer
        fun Lock.holding() {}
        fun Byte.hex() {}
        --- Use.kt
        package shop
        import library.Mutex
        import library.Timer
        import library.holding
        fun constructs() = Timer()
        fun extends(mutex: Mutex) = mutex.holding()
        fun converts(mutex: Mutex) = mutex.count.toByte().hex()
    """
    assert callees(project, "Use.kt") == snapshot(["converts: hex"])


def test_a_property_hides_an_import_and_a_parameter_and_a_line_may_begin_with_a_parenthesis():
    project = """
        --- Stream.kt
        package io
        open class Stream { fun read() {} }
        class Buffered(inner: Stream) : Stream() { fun peek() {} }
        fun Stream.buffer() = Buffered(this)
        --- Use.kt
        import io.*
        import io.buffer
        class Reader(stream: Stream, other: Stream, val buffer: Buffered) {
            private val stream = Buffered(stream)
            private val other = other
            fun wrapped() = stream.peek()
            fun same() = other.read()
        }
        fun Reader.imported() = buffer.peek()
        fun casts(value: Any) {
            println(value)
            (value as Stream).read()
            (value as Buffered).peek()
        }
        fun Stream.shadows() { val buffer = buffer(); buffer.peek() }
        val shared = object : Stream() { fun extra() {} }
        fun anonymous() { shared.read(); shared.extra() }
    """
    assert callees(project, "Use.kt") == snapshot(
        [
            "Reader: Buffered.Buffered Buffered",
            "Reader.wrapped: Buffered.peek",
            "Reader.same: Stream.read",
            "imported: Buffered.peek",
            "casts: Stream.read Buffered.peek",
            "shadows: buffer Buffered.peek",
            "shared: Stream",
            "anonymous: Stream.read",
        ]
    )


def test_a_platforms_tests_see_its_actual_class():
    project = """
        --- src/commonMain/Clock.kt
        expect class Clock { fun now() }
        --- src/jvmMain/Clock.kt
        actual class Clock { actual fun now() {} }
        --- src/commonTest/Shared.kt
        fun shared(clock: Clock) = clock.now()
        --- src/jvmTest/Own.kt
        fun own(clock: Clock) = clock.now()
    """
    assert edges(project) == snapshot(
        [
            "src/commonTest/Shared.kt:shared -> src/commonMain/Clock.kt:Clock.now",
            "src/jvmTest/Own.kt:own -> src/jvmMain/Clock.kt:Clock.now",
        ]
    )


def test_a_namesake_of_a_scope_function_has_its_own_result():
    project = """
        --- Rule.kt
        class Verdict { fun show() {} }
        class Rule {
            fun apply(count: Int) = Verdict()
            fun run(count: Int, block: Verdict.() -> Unit) {}
            fun show() {}
        }
        --- Use.kt
        fun applies(rule: Rule) = rule.apply(1).show()
        fun runs(rule: Rule) = rule.run(1) { show() }
        fun scoped(rule: Rule) = rule.apply { }.show()
    """
    assert callees(project, "Use.kt") == snapshot(
        ["applies: Verdict.show Rule.apply", "runs: Rule.run Verdict.show", "scoped: Rule.show"]
    )


def test_an_overload_is_chosen_by_names_defaults_and_lambdas():
    project = """
        --- Log.kt
        class Log {
            fun put(count: Int) {}
            fun put(text: String, urgent: Boolean = false) {}
            fun put(make: () -> String) {}
            fun put(vararg parts: Char) {}
        }
        --- Use.kt
        fun number(log: Log) = log.put(1)
        fun named(log: Log) = log.put(urgent = true, text = "a")
        fun block(log: Log) = log.put { "a" }
        fun several(log: Log) = log.put('a', 'b')
    """
    assert callees(project, "Use.kt") == snapshot(
        ["number: Log.put", "named: Log.put#2", "block: Log.put#3", "several: Log.put#4"]
    )


def test_operators_loops_destructuring_and_delegates_call_their_functions():
    project = """
        --- Grid.kt
        class Cell { fun paint() {} }
        class Grid : AutoCloseable {
            operator fun get(at: Int): Cell = Cell()
            operator fun set(at: Int, cell: Cell) {}
            operator fun plus(other: Grid): Grid = this
            operator fun contains(cell: Cell) = true
            operator fun iterator(): Iterator<Cell> = TODO()
            operator fun component1(): Cell = Cell()
            operator fun invoke() {}
            operator fun getValue(owner: Any?, property: Any?): Cell = Cell()
            override fun close() {}
        }
        operator fun Grid.unaryMinus() = this
        --- Use.kt
        fun reads(grid: Grid) = grid[0].paint()
        fun writes(grid: Grid, cell: Cell) { grid[0] = cell }
        fun adds(grid: Grid) = -(grid + grid)
        fun tests(grid: Grid, cell: Cell) = cell in grid
        fun loops(grid: Grid) { for (cell in grid) cell.paint() }
        fun unpacks(grid: Grid) { val (first) = grid; first.paint() }
        fun calls(grid: Grid) = grid()
        fun delegates(grid: Grid) { val cell by grid; cell.paint() }
        fun uses(grid: Grid) = grid.use { }
        fun numbers(count: Int) = count + 1
    """
    assert callees(project, "Use.kt") == snapshot(
        [
            "reads: Cell.paint Grid.get",
            "writes: Grid.set",
            "adds: unaryMinus Grid.plus",
            "tests: Grid.contains",
            "loops: Cell.paint Grid.iterator",
            "unpacks: Cell.paint Grid.component1",
            "calls: Grid.invoke",
            "delegates: Cell.paint Grid.getValue",
            "uses: Grid.close",
        ]
    )


def test_types_pass_through_casts_and_the_standard_functions():
    project = """
        --- Shape.kt
        sealed class Shape {
            class Round : Shape() { fun roll() {} }
            companion object Maker { fun make() = Round() }
        }
        enum class Side { LEFT; fun flip() {} }
        --- Use.kt
        fun leaves(shape: Shape) { if (shape !is Shape.Round) return; shape.roll() }
        fun chooses(shape: Shape) = when (shape) { is Shape.Round -> shape.roll() else -> {} }
        fun companion() = Shape.make().roll()
        fun paired(round: Shape.Round) = ("a" to round).second.roll()
        fun keyed(round: Shape.Round) = mapOf("a" to round)["a"]?.roll()
        fun listed(round: Shape.Round) = listOf(round, round).forEach { it.roll() }
        fun caught() = runCatching { Shape.make() }.getOrNull()?.roll()
        fun values() = Side.values().forEach { it.flip() }
        fun entries() = Side.entries.first().flip()
        fun parsed() = Side.valueOf("LEFT").flip()
        fun tested(shapes: List<Shape>) = shapes.filterIsInstance<Shape.Round>().map { it.roll() }
        val made
            get() = Shape.Round()
        fun inferred() = made.roll()
        data class Holder(val round: Shape.Round)
        fun copied(holder: Holder) = holder.copy().round.roll()
    """
    assert callees(project, "Use.kt") == snapshot(
        [
            "leaves: Shape.Round.roll",
            "chooses: Shape.Round.roll",
            "companion: Shape.Round.roll Shape.make",
            "paired: Shape.Round.roll",
            "keyed: Shape.Round.roll",
            "listed: Shape.Round.roll",
            "caught: Shape.Round.roll Shape.make",
            "values: Side.flip",
            "entries: Side.flip",
            "parsed: Side.flip",
            "tested: Shape.Round.roll",
            "inferred: Shape.Round.roll",
            "copied: Shape.Round.roll",
        ]
    )


def test_properties_and_accessors_meet_between_kotlin_and_java():
    project = """
        --- Bean.java
        public class Bean {
            public Page getPage() { return null; }
            public void setPage(Page page) {}
        }
        --- Use.kt
        class Page(var title: String) { fun print() {} }
        fun reads(bean: Bean) = bean.page.print()
        fun writes(bean: Bean, page: Page) { bean.page = page }
        --- Back.java
        class Back { void reads(Page page) { page.getTitle(); } }
    """
    assert callees(project, "Use.kt") == snapshot(["reads: Page.print", "writes: Bean.setPage"])
    assert callees(project, "Back.java") == snapshot(["Back.reads: Page.title"])


def test_the_platforms_variants_of_a_method_are_not_rival_overloads():
    project = """
        --- commonMain/Bytes.kt
        package io
        expect class Bytes { companion object { fun String.decodeHex(): Bytes } }
        --- jvmMain/Bytes.kt
        package io
        actual class Bytes { companion object { actual fun String.decodeHex(): Bytes = Bytes() } }
        --- jsMain/Bytes.kt
        package io
        actual class Bytes { companion object { actual fun String.decodeHex(): Bytes = Bytes() } }
        --- commonTest/Use.kt
        import io.Bytes.Companion.decodeHex
        fun use() = "7f".decodeHex()
    """
    [line] = callees(project, "commonTest/Use.kt")
    assert "decodeHex" in line
    assert "?" not in line
