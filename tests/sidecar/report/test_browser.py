import shutil
import sys

import pytest

pytestmark = [pytest.mark.browser, pytest.mark.skipif(sys.platform == "win32", reason="needs `<` in a file name")]

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, report):
    """The report, offline. Any error, request or injected script fails the test."""
    page, address, trouble = browser.new_page(offline=True), report().as_uri(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url != address and trouble.append(request.url))
    page.goto(address)
    yield page
    assert (trouble, page.evaluate("window.injected")) == ([], None)
    page.close()


def drawn(page):
    """The nodes on the canvas, by label."""
    page.wait_for_selector("#graph[data-settled=true]")
    return {node["label"]: node for node in page.evaluate("nodes.get()")}


def point_at(page, label, clicks):
    position = page.evaluate("id => network.canvasToDOM(network.getPosition(id))", drawn(page)[label]["id"])
    page.click("#graph", position=position, click_count=clicks)


def test_the_graph_opens_from_communities_to_files_to_symbols(page, markup):
    point_at(page, next(label for label in drawn(page) if label.startswith("billing")), clicks=2)
    files = drawn(page)
    assert files.keys() == {"invoices.py", "taxes.py", "refunds.py"}
    assert files["taxes.py"]["size"] > files["refunds.py"]["size"]
    point_at(page, "invoices.py", clicks=2)
    point_at(page, ".total", clicks=1)
    assert markup in page.inner_text("#details code")
    page.click("#crumbs >> text=All communities")
    assert any(label.startswith("shipping") for label in drawn(page))


def test_the_session_is_drawn_on_top_and_can_be_taken_off(page, markup):
    marked = {label: node["color"]["border"] for label, node in drawn(page).items() if node["shape"] == "square"}
    tone = "name => getComputedStyle(document.body).getPropertyValue('--' + name)"
    expected = {"taxes.py": "edited", "invoices.py": "read", "refunds.py": "related"}
    assert {label: marked[label] for label in expected} == {k: page.evaluate(tone, v) for k, v in expected.items()}
    assert markup in page.inner_text("#timeline .prompt")
    page.click("#filters >> text=session")
    assert {node["shape"] for node in drawn(page).values()} == {"dot"}
    page.click("#timeline .edit button")
    assert drawn(page)["tax_rate"]


def test_search_leads_to_a_symbol_and_filters_hide_kinds(page):
    page.fill("#search", "<b on")
    assert "<b onmouseover=x>&.py" in page.inner_text("#results")
    page.fill("#search", "TAX_rate")
    page.press("#search", "Enter")
    assert "billing/taxes.py:3" in page.inner_text("#details")
    assert "RATE" in drawn(page)
    page.click("#filters >> text=variable")
    assert "RATE" not in drawn(page)


def test_page_and_canvas_follow_the_colour_scheme(page):
    def colours():
        return page.evaluate("getComputedStyle(document.body).color"), drawn(page)["invoices.py"]["font"]["color"]

    light = colours()
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("[data-theme=dark]")
    assert not set(colours()) & set(light)
    page.click("#theme")
    assert colours() == light
