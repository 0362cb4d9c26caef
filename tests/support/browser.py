"""Chromium, offline, for the tests of our pages."""

import shutil
from contextlib import contextmanager

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MILLISECONDS = 120_000


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "These tests need Chromium on the PATH."
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def opened(browser, file, place="", width=1400, height=900, **options):
    """A page that shows a file. Any error, request or injected script fails the test."""
    page = browser.new_page(offline=True, viewport={"width": width, "height": height}, **options)
    address, trouble = file.as_uri(), []
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.partition("#")[0] != address and trouble.append(request.url))
    try:
        page.goto(address + place)
        assert trouble == []
        yield page
        assert (trouble, page.evaluate("window.injected")) == ([], None)
    finally:
        page.close()


def drawn(page):
    """The names of the report's nodes, once their layout has settled."""
    page.wait_for_selector("#stage[data-settled=true]")
    return page.locator("#labels a").all_text_contents()


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
