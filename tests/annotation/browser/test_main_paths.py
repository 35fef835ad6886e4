"""From invitation to report: in two browsers, at two widths, and behind nginx with TLS."""

import re
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from unnegate.annotation.results import project_records

DOCS = Path(__file__).parents[3] / "docs" / "annotation.md"
LONG = "the wrong parts, which were " + "very " * 40 + "small"
#: Whatever is wider than the window, or holds more text than it shows.
SPILLS = """[...document.querySelectorAll("body *")].filter((node) => node.checkVisibility() && (
    node.getBoundingClientRect().right > innerWidth + 1
    || node.matches("button, textarea") && (
        node.scrollWidth > node.clientWidth + 2 || node.scrollHeight > node.clientHeight + 2)
)).map((node) => node.outerHTML.slice(0, 80))"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def chromium(context):
    page = context.new_page()
    return SimpleNamespace(
        resize=lambda width: page.set_viewport_size({"width": width, "height": 800}),
        open=page.goto,
        read=page.evaluate,
        type=page.keyboard.type,
        click=page.click,
    )


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    """Playwright needs its own build of Firefox, so Mozilla's driver runs the system's."""
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        app_args=["-remote-allow-system-access"],
    )

    def resize(width):
        with driver.using_context("chrome"):  # A window is never as narrow as a phone.
            script = "gBrowser.selectedBrowser.style.cssText = arguments[0]"
            driver.execute_script(script, [f"min-width: {width}px; max-width: {width}px"])

    try:
        driver.start_session()
        driver.set_window_rect(width=1400, height=900)
        yield SimpleNamespace(
            resize=resize,
            open=driver.navigate,
            read=lambda script: driver.execute_script(f"return {script}"),
            type=lambda text: (
                driver.actions.sequence("key", "keys")
                .send_keys(text.replace("\n", Keys.RETURN))
                .perform()
            ),
            click=lambda selector: driver.find_element(By.CSS_SELECTOR, selector).click(),
        )
    finally:
        driver.cleanup()


def run_a_study(browser, owner_link, project, width):
    def until(condition):
        Wait(None, timeout=60).until(lambda _: browser.read(condition), message=condition)

    def wait(selector, words=""):
        node = f"document.querySelector({selector!r})"
        until(f"{node}?.innerText.includes({words!r}) && !document.querySelector({busy!r})")
        assert (browser.read("innerWidth"), browser.read(SPILLS)) == (width, [])

    busy = "[aria-busy=true]"
    browser.open(owner_link)
    browser.resize(width)
    # A click misses the box if the window or the list of people above it is still changing.
    until(f"innerWidth == {width} && !document.querySelector('#settings').inert")
    links = {}
    for name in ("writer", "judge"):
        browser.click("[name=person]")
        browser.type(f"{name}\n")
        wait("#links", f"link of {name}")
        until("!document.querySelector('[name=person]').value")
        wait("#people", name)
        for line in browser.read("document.querySelector('#links').innerText").splitlines():
            links |= dict(re.findall(r"link of (\w+),.*: (\S+)", line))

    browser.open(links["writer"])
    wait("#heading", "Negation 1")
    browser.type(f"\n{LONG}")
    wait("#slots")
    browser.type("\n6\n")
    wait("#heading", "Negation 2")
    browser.click("#slots [value=invalid]")
    browser.type("\nThe ferry rests in winter.\n8")
    browser.click("#save")
    wait("#status", "Saved 2")

    browser.open(links["judge"])
    wait("#heading", "Interpretation 1")
    browser.type("43")
    wait("#heading", "Interpretation 2")
    browser.click("[data-scale=correctness] [value='2']")
    wait("#heading", "Nothing waiting")

    browser.open(owner_link)
    wait("#figures", "Scores of all interpretations")
    browser.open(browser.read("document.querySelector('[href=report]').href"))
    wait("body", "Through the whole protocol")

    found = [each for r in project_records(project) for each in r.negations[0].interpretations]
    assert [(each.text, each.extra["category"]) for each in found] == [
        (f"The seller shipped {LONG}.", "adjectives"),
        ("The ferry rests in winter.", "others"),
    ]
    assert {(each.extra["correctness"], each.extra.get("novelty")) for each in found} == {
        (4, 3),
        (2, None),
    }


@pytest.mark.parametrize("width", [320, 1280])
@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_study_runs(request, name, width, server, project):
    run_a_study(request.getfixturevalue(name), server.link, project, width)


@pytest.fixture
def nginx(program, tmp_path, serve, project):
    """Start the app behind the configuration in the docs, with our own ports and certificate."""
    command = [program("nginx", "/usr/sbin/nginx"), "-p", tmp_path, "-e", "log", "-c", "conf"]
    subprocess.run(
        [
            *(program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"),
            *("-subj", "/CN=labels.localhost", "-keyout", "key", "-out", "certificate"),
        ],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    started = []

    def start(changes=()):
        public, private = free_port(), free_port()
        server = serve(project.path, "--url", f"https://labels.localhost:{public}", port=private)
        site = re.search(r"```nginx\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
        for old, new in {
            "listen 443": f"listen 127.0.0.1:{public}",
            "/etc/ssl/labels.example.org.pem": "certificate",
            "/etc/ssl/labels.example.org.key": "key",
            "labels.example.org": "labels.localhost",
            **dict(changes),
        }.items():
            assert old in site
            site = site.replace(old, new)
        folders = "".join(
            f"{name}_temp_path temp;"
            for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        upstream = "upstream app { server 127.0.0.1:8765; }"
        conf = f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {upstream}"
        (tmp_path / "conf").write_text(f"{conf} {site} }}".replace(":8765", f":{private}"))
        started.append(subprocess.Popen(command))
        Wait(None, timeout=60).until(lambda _: (tmp_path / "pid").exists())
        return server

    yield start
    for process in started:
        process.terminate()
        process.wait()


def test_a_study_runs_behind_nginx(nginx, chromium, project, context):
    run_a_study(chromium, nginx().link, project, 1280)
    assert {(each["secure"], each["httpOnly"]) for each in context.cookies()} == {(True, True)}


def test_a_proxy_that_hides_the_host_is_named_as_the_cause(nginx):
    changes = {"proxy_set_header Host $host;": "", "http://127.0.0.1:8765": "http://app"}
    link = nginx(changes).link.replace("labels.localhost", "127.0.0.1")
    reason = httpx.get(link, verify=False, trust_env=False, timeout=60).json()["error"]
    assert "for the host 'app'" in reason
    assert "proxy_set_header Host" in reason
