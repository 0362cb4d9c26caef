"""The report in Chromium. Every wait is for a condition."""

import sys
from contextlib import ExitStack
from itertools import combinations

import pytest
from playwright.sync_api import expect

from sidecar.report import callers, graph_tables
from tests.real_clients.agents import Claude as RealClaude
from tests.real_clients.scripted_model import ScriptedModel, Step
from tests.support.agents import Claude
from tests.support.browser import chromium, drawn, opened, overflows
from tests.support.projects import make_project
from tests.support.reviewed_shop import MARKUP, SHOP, ZONES, new_agent, report_of, work

pytestmark = [pytest.mark.browser, pytest.mark.skipif(sys.platform == "win32", reason="needs `<` in a file name")]

SHOWN = "[data-session]:not([hidden])"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture
def report(reports, tmp_path):
    """The one report that most tests read. The first test to ask makes it, since only a test has a scratch home."""
    if not reports:
        earlier = new_agent(tmp_path / "shop", "earlier-session")
        earlier.prompt("Explain how carriers deliver.")
        earlier.read("shipping/carriers.py")
        work(Claude(earlier.project, "latest-session"))
        reports.append(report_of(earlier.project, tmp_path / "report.html"))
    return reports[0]


@pytest.fixture
def show(browser):
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(opened(browser, *arguments, **options))


@pytest.fixture
def page(show, report):
    return show(report)


def label(page, name):
    drawn(page)
    return page.locator("#labels").get_by_role("link", name=name, exact=True)


def find(page, words):
    page.fill("#search", words)
    page.press("#search", "Enter")


def rows_under(page, title):
    """The rows of the details from a heading to the next, each on one line."""
    rows = f"xpath=//*[@id='details']/a[preceding-sibling::h4[1][starts-with(., '{title}')]]"
    return [" ".join(text.split()) for text in page.locator(rows).all_inner_texts()]


def boxes(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def is_within(a, b):
    return b["left"] <= a["left"] and a["right"] <= b["right"] and b["top"] <= a["top"] and a["bottom"] <= b["bottom"]


def expect_visible_focus(page):
    focused = page.locator(":focus")
    expect(focused).to_be_in_viewport()
    expect(focused).to_have_css("outline-style", "solid")


def test_the_page_opens_with_what_was_asked_what_changed_and_what_is_wrong(page):
    for part, words in {
        ".requests": ["Raise the tax."],
        ".rules": ["Never edit shipping/routes.py."],
        ".files": ["new billing/credits.py", "reverted billing/refunds.py", "deleted shipping/", "ship new signature"],
        ".commits": ["Raise the tax"],
        ".subagents": ["tester", "Read 2 files", "Shipping fails."],
        ".failing": ["test_refund", "AssertionError: 400 != 0", "subagent 1", "test_ship"],
        ".findings": ["broken shipping/carriers.py:19", "lacks required weight"],
        ".tiles": ["2 still failing", "2 broken", "4 files changed"],
    }.items():
        block = page.locator(f"{SHOWN} {part}")
        expect(block).to_be_in_viewport()
        assert [each for each in words if each not in " ".join(block.inner_text().split())] == []
    assert "test_rate" not in page.inner_text(f"{SHOWN} .failing")
    first_run = page.locator(f"{SHOWN} .steps > .failed").first
    expect(first_run.locator("li", has_text="test_rate")).to_contain_text("fixed later")
    expect(first_run.locator("li", has_text="test_rate")).to_contain_text("19 != 20")
    assert MARKUP in page.inner_text(f"{SHOWN} .steps > .prompt")


def test_another_session_can_be_picked_and_is_drawn_instead(page):
    expect(label(page, "refunds.py")).to_have_class("file reverted guest")
    page.select_option("#sessions", "earlier-")
    page.reload()
    expect(page.locator(f"{SHOWN} h2")).to_have_text("Explain how carriers deliver.")
    expect(label(page, "carriers.py")).to_have_class("file read guest")
    page.click("#filters >> text=session")
    assert not [name for name in drawn(page) if name.endswith(".py")]


def test_the_graph_opens_from_communities_to_files_to_symbols_and_tells_namesakes_apart(page):
    assert {"web/app.py", "admin/app.py"} <= set(drawn(page))
    label(page, next(name for name in drawn(page) if name.startswith("billing"))).dblclick()
    box = label(page, "invoices.py").bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] - 7)  # On the node itself, which the canvas draws.
    label(page, ".total").click()
    assert MARKUP in page.inner_text("#details code")
    page.click("#crumbs >> text=All communities")
    assert "web/app.py" in drawn(page)


def test_callers_are_all_reachable_at_the_line_of_the_call(page):
    find(page, "main")
    assert rows_under(page, "Callers") == ["top-level code shipping/carriers.py:21"]
    find(page, "Bicycle.deliver")
    assert rows_under(page, "Callers") == ["dispatchpossible shipping/carriers.py:14"]
    page.click("#details a:has-text('dispatch')")
    expect(page.locator("#details")).to_contain_text("You came here for line 14.")
    find(page, "print_label")
    assert [each.split()[-1] for each in rows_under(page, "Possible uses")] == ["jobs.yml:1"]
    find(page, "routes.route")
    expect(page.locator("#details h4").first).to_have_text(f"Callers ({ZONES + 1})")
    page.click("#details >> text=Show the other")
    assert len(set(rows_under(page, "Callers"))) == ZONES + 1


def test_a_class_and_its_members_lead_to_one_another(page):
    find(page, "carriers.Bicycle")
    assert [each.split()[0] for each in rows_under(page, "Defines")] == [
        f"Bicycle.{name}" for name in ("__init__", "baskets", "deliver")
    ]
    page.click("#details a:has-text('Bicycle.deliver')")
    assert rows_under(page, "Defined in") == ["Bicycle class · shipping/carriers.py:6"]


def test_search_finds_fields_and_qualified_names_and_says_what_is_hidden(page):
    for words in ("billing.taxes.tax_rate", "billing/taxes.py::TAX_rate", "taxes tax_rate"):
        page.fill("#search", words)
        expect(page.locator("#matches a").first).to_contain_text("function · billing/taxes.py:3")
    page.fill("#search", "baskets")
    expect(page.locator("#result-count")).to_contain_text("A filter keeps 1 off the graph")
    page.press("#search", "Enter")
    expect(label(page, ".baskets")).to_have_attribute("aria-current", "true")
    page.fill("#search", "zone_")
    expect(page.locator("#result-count")).to_contain_text(f"{ZONES} matches. The best 30")
    page.click("#matches button")
    expect(page.locator("#matches a")).to_have_count(ZONES)
    page.fill("#search", "nowhere")
    expect(page.locator("#result-count")).to_have_text("No file or symbol has such a name.")


def test_a_hint_and_a_failing_test_lead_to_their_code(page):
    page.click(f"{SHOWN} .steps > .hint a:has-text('shipping/carriers.py:19')")
    expect(page.locator("#details h3")).to_have_text("main")
    page.click(f"{SHOWN} .failing a:has-text('test_refund')")
    expect(label(page, ".test_refund")).to_be_in_viewport(ratio=1)


def test_back_reload_and_a_link_keep_the_place_and_a_filter_keeps_the_selection(page, show, report):
    def place(page):
        return page.inner_text("#crumbs"), page.inner_text("#details"), sorted(drawn(page))

    find(page, "tax_rate")
    assert "RATE" in drawn(page)
    page.click("#filters >> text=variable")
    page.click("#filters >> text=function")
    here = place(page)
    assert "RATE" not in here[2]
    expect(label(page, "tax_rate")).to_have_attribute("aria-current", "true")
    page.click(f"{SHOWN} .steps > .read a >> nth=0")
    expect(page.locator("#crumbs")).to_contain_text("billing/invoices.py")
    expect(page.locator("#filters >> text=variable")).to_have_attribute("aria-pressed", "false")
    page.go_back()
    expect(page.locator("#details h3")).to_have_text("tax_rate")
    assert place(page) == here
    page.reload()
    assert place(page) == here
    linked = show(report, page.url.removeprefix(report.as_uri()))
    assert place(linked) == here
    expect(label(linked, "tax_rate")).to_be_in_viewport(ratio=1)


def test_the_keyboard_reaches_every_control_and_the_focus_is_kept_and_visible(page):
    drawn(page)
    page.evaluate("""() => {
        window.unreached = new Set([...document.querySelectorAll("a, button, input, select, summary")]
            .filter(each => each.checkVisibility()));
        window.unmarked = [];
        addEventListener("focusin", ({target}) => {
            unreached.delete(target);
            if (getComputedStyle(target).outlineStyle === "none") unmarked.push(target.outerHTML);
        });
    }""")
    for _ in range(page.evaluate("unreached.size")):
        page.keyboard.press("Tab")
    assert page.evaluate("[[...unreached].map(each => each.outerHTML), unmarked]") == [[], []]

    label(page, "taxes.py").press("Enter")
    expect(label(page, "taxes.py")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#crumbs")).to_contain_text("billing/taxes.py")
    expect_visible_focus(page)
    page.keyboard.press("/")
    page.keyboard.type("tax_rate")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(label(page, "tax_rate")).to_be_focused()
    page.locator("#details a", has_text="refund").first.press("Enter")
    expect(page.locator("#details h3")).to_have_text("refund")
    expect_visible_focus(page)
    page.go_back()
    expect(page.locator("#details a", has_text="refund").first).to_be_focused()
    page.press("#filters >> text=class", "Space")
    expect(page.locator("#filters >> text=class")).to_be_focused()


@pytest.mark.parametrize("width", [390, 700, 980, 1400])
def test_a_step_brings_its_code_into_view_with_readable_labels_beside_the_details(show, report, width):
    page = show(report, width=width, height=800)
    page.click(f"{SHOWN} .steps a:has-text('shipping/zones.py:138')")
    for name in ("zone_68", "zone_69"):
        expect(label(page, name)).to_be_in_viewport(ratio=1)
    expect(page.locator("#caption")).to_contain_text(f"of {ZONES} symbols")
    labels, (stage,), (details,) = (boxes(page, each) for each in ("#labels a", "#stage", "#details"))
    assert len(labels) > 15 and all(is_within(box, stage) and box["height"] >= 16 for box in labels)
    assert not any(overlap(a, b) for a, b in combinations(labels, 2))
    assert not overlap(stage, details) and not overflows(page)


def test_the_wheel_scrolls_the_page_and_the_graph_fits_again_after_zooming_and_dragging(page):
    page.locator("#stage").hover(position={"x": 3, "y": 300})
    drawn(page)
    fitted = page.eval_on_selector_all("#labels a", "all => all.map(each => each.style.cssText)")
    is_fitted = "([was, wanted]) => wanted === was.every((css, n) => byId('labels').children[n].style.cssText === css)"
    page.mouse.down()
    page.mouse.move(900, 500, steps=4)
    page.mouse.up()
    page.click("#zoom-in")
    page.wait_for_function(is_fitted, arg=[fitted, False])
    page.click("#fit")
    page.wait_for_function(is_fitted, arg=[fitted, True])
    page.locator("#stage").hover(position={"x": 3, "y": 300})
    top = page.evaluate("scrollY")
    page.mouse.wheel(0, -200)
    page.wait_for_function("top => scrollY < top", arg=top)
    assert page.evaluate(is_fitted, [fitted, True])


def test_an_empty_view_says_why(show, report):
    page = show(report, "#view=shipping/routes.py&hide=function")
    expect(page.locator("#empty")).to_contain_text("The filters hide the 1 symbol here.")
    page.click("#empty button")
    assert "route" in drawn(page)
    find(page, "jobs.yml")
    expect(page.locator("#empty")).to_contain_text("not in a supported language")
    find(page, "web/app.py")
    expect(page.locator("#empty")).to_have_text("web/app.py defines no symbols.")
    page.goto(f"{report.as_uri()}#view=gone.py&session=unknown")
    expect(page.locator("#details .notice")).to_contain_text("This report has no gone.py.")
    expect(page.locator("#unknown-session")).to_be_visible()


def test_what_a_limit_left_out_is_said_where_it_is_missed(show, tmp_path, monkeypatch):
    monkeypatch.setattr(graph_tables, "MAX_SYMBOLS", 40)
    monkeypatch.setattr(callers, "SEARCH_SECONDS", 0)
    page = show(report_of(make_project(tmp_path / "shop", SHOP), tmp_path / "report.html"))
    page.fill("#search", "routes.route")
    expect(page.locator("#result-count")).to_contain_text("which were not searched")
    page.press("#search", "Enter")
    expect(page.locator("#details")).to_contain_text("had no room for")
    expect(page.locator("#details")).to_contain_text("had no time to search")
    find(page, "zones.py")
    expect(page.locator("#caption")).to_contain_text("The report omits")


def test_page_and_canvas_follow_the_colour_scheme_until_one_is_chosen(page):
    def colours():
        drawn(page)
        return page.evaluate("[getComputedStyle(document.body).color, nodeData.get()[0].color.background]")

    light = colours()
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("[data-theme=dark]")
    assert not set(colours()) & set(light)
    page.click("#theme")
    page.reload()
    assert colours() == light


def test_a_real_clients_session_is_shown_with_its_subagent(show, tmp_path):
    project = make_project(tmp_path / "shop", SHOP)
    with ScriptedModel() as model:
        agent = RealClaude(model, project, tmp_path)
        agent.sidecar("install", agent.name)
        task = {"description": "Test the shipping", "prompt": "Run its tests.", "subagent_type": "general-purpose"}
        agent.converse(
            "Raise the tax to 20. Never edit shipping/routes.py.",
            agent.read("billing/taxes.py"),
            agent.edit("billing/taxes.py", "RATE = 19", "RATE = 20"),
            Step("Agent", task | {"run_in_background": False}),
            agent.read("shipping/parcels.py"),
            agent.shell("python3 -m unittest tests.test_shipping"),
            Step(answer="One test fails, since `route` returns nothing."),
            Step(answer="The tax is 20 now."),
        )
    page = show(report_of(project, tmp_path / "report.html"))
    expect(page.locator(".rules li")).to_have_text("Never edit shipping/routes.py.")
    expect(page.locator(".files li")).to_contain_text(["billing/taxes.py"])
    expect(page.locator(".asked .answer")).to_contain_text("The tax is 20 now.")
    (subagent,) = page.locator(".subagents li").all_inner_texts()
    assert all(words in subagent for words in ("Read 1 file", "a run still fails", "One test fails"))
    for words in ("subagent 1", "test_ship", "None != 'sent'"):
        expect(page.locator(".failing")).to_contain_text(words)
    expect(page.locator(".timeline .counts dd").first).to_have_text("2")
    expect(label(page, "parcels.py")).to_have_class("file read guest")
