"""Chromium, driven by Playwright. Every wait is for a condition, never for a time."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from unnegate.annotation.intake import add_records
from unnegate.annotation.offline import export_answers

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


class Desk:
    """A labeller's page. Each action waits until the desk takes answers again."""

    def __init__(self, page):
        self.page = page
        self.ready()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def ready(self):
        """Wait for the server, and wind the clock past the pause for reading a new item."""
        answered = "() => document.querySelector('main[aria-busy] #judging:not([inert])')"
        self.page.wait_for_function(answered)
        if self["main"].get_attribute("aria-busy") == "true":
            self.page.clock.run_for(400)
        expect(self["main"]).to_have_attribute("aria-busy", "false")

    def type(self, text):
        self.page.keyboard.type(text)
        self.ready()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.ready()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()
        self.ready()

    def reload(self):
        self.page.reload()
        self.ready()

    def blank(self, number):
        return self.page.get_by_label(f"Blank {number}")

    def shows(self, heading, sentence=""):
        expect(self["#heading"]).to_have_text(heading)
        expect(self["#sentence"]).to_contain_text(sentence)


@pytest.fixture
def server(project, serve):
    return serve(project.path)


@pytest.fixture
def desk_at(context, visit):
    context.clock.install(time=0)
    return lambda link: Desk(visit(link))


@pytest.fixture
def desk(server, team, desk_at):
    """``desk("judge")`` opens a tab on that person's link."""
    return lambda name="writer": desk_at(server.url + team.links[name])


@pytest.fixture
def answers(project):
    """Return the answers in the file."""
    return lambda: list(export_answers(project))


@pytest.fixture
def buses(project, record):
    """Add negations to rewrite, or with ``system`` or ``rewrite=False`` texts to judge."""

    def add(number, *texts, first=0, **options):
        slots = {"acomp": "early"}
        made = (
            record(f"Bus {n} is not early.", "not", f"Bus {n} is early.", slots, *texts)
            for n in range(first, first + number)
        )
        add_records(project, made, **options)

    return add
