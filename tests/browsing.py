"""Chromium, driven by Playwright, for both web apps."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def program():
    """Return the path of a program, or skip the test on a machine without it."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or pytest.skip(f"there is no {names[0]} on PATH")

    return find


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium", "chromium-browser"))


@pytest.fixture
def context(browser):
    with browser.new_context(ignore_https_errors=True) as context:
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def visit(context):
    """Open a link. A script error, a blocked resource or a request elsewhere fails the test."""
    faults = []

    def open_page(link):
        page, origin = context.new_page(), "/".join(link.split("/")[:3])
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(origin) or faults.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(link)
        return page

    yield open_page
    assert not faults
