"""The desk in a browser. Every wait is for a condition, never for a time."""

import pytest
from playwright.sync_api import expect

from unnegate.annotation.intake import add_records
from unnegate.annotation.offline import export_answers

#: The desk fetches its counts in the background, and they show buttons and move the focus.
WATCH_COUNTS = """{
  const real = fetch;
  window.counting = 0;
  window.fetch = async (path, options) => {
    if (!path.startsWith("counts")) return real(path, options);
    counting++;
    try {
      const response = await real(path, options);
      const body = await response.json();
      return Object.assign(response, { json: async () => body });
    } finally {
      counting--;
    }
  };
}"""


class Desk:
    """A labeller's page. Each action waits until the desk takes answers again."""

    def __init__(self, page):
        self.page = page
        self.ready()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def ready(self):
        """Wait for the server, and wind the clock past the pause for reading a new item."""
        answered = "document.querySelector('main[aria-busy] #judging:not([inert])')"
        self.page.wait_for_function(f"() => {answered} && !counting")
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
    context.add_init_script(WATCH_COUNTS)
    return lambda link: Desk(visit(link))


@pytest.fixture
def desk(server, team, desk_at):
    """``desk("judge")`` opens a tab on that person's link."""
    return lambda name="writer": desk_at(server.url + team.links[name])


@pytest.fixture
def intercepting(context):
    """Start before a page opens, as a first route can miss a request that follows at once."""
    context.route("**/nowhere", lambda route: route.abort())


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
