"""The page in Chromium. Every wait is for a condition, never for a time."""

import pytest
from playwright.sync_api import expect

MARKUP = '😀 <img src=x onerror="alert(1)"> </script> &amp;'
TOKEN = "a-token-for-the-tests"
DOCUMENT = (
    "\ufeff😀 The cause is not known.\r\n\r\n`<img src=x>` The cause is not known.\r\n\r\n"
    'The cause is not known.\r\n\r\nShe said, "I am not sure."\n'
)


@pytest.fixture
def opened(visit):
    """Open a service's page with a short text in place of each example, to spare the generator."""

    def open_page(service, view="text"):
        page = visit(f"{service.url}/health")
        page.add_init_script(
            "addEventListener('DOMContentLoaded', () => {"
            "  for (const box of document.querySelectorAll('textarea')) box.value = 'All is well.';"
            "})"
        )
        page.goto(f"{service.url}/#{view}")
        return page

    return open_page


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("#file").set_input_files(file)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_both_views_open_with_examples_and_fit_a_phone(service, visit):
    page = visit(service.url)
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator(".answer").first).to_contain_text("confidence")
    assert fits(page)
    page.get_by_role("link", name="Rewrite").press("Enter")
    expect(page.locator("#edits li").first).to_be_visible()
    assert fits(page)


def test_the_list_below_a_heading_is_marked(service, opened):
    page = opened(service)
    service.valve.silence()
    page.locator("#source").fill("Excludes:\n- towels\n- linen\n\nBook today.")
    expect(page.locator("#reading .denied")).to_have_text(["towels", "linen"])


def test_typed_text_is_marked_in_place_and_stays_text(service, opened):
    page = opened(service)
    expect(page.locator("#text-status")).to_have_text("No negation was found.")
    service.valve.hold()
    page.locator("#source").fill(f"{MARKUP}\n\nThe cause is not known. Tea without milk or sugar.")
    expect(page.locator("#reading mark")).to_have_text(["not", "without"])
    expect(page.locator("#reading .denied")).to_contain_text(["known", "milk", "sugar"])
    expect(page.locator("#reading .scope").first).to_contain_text("The cause")
    expect(page.locator(".answer")).to_have_count(0)
    service.valve.release()
    expect(page.locator(".answer").first).to_contain_text("The cause is unknown. entailed")
    expect(page.locator(".answer ins").first).to_have_text("unknown")
    expect(page.locator(".reason")).to_contain_text("No interpretation")
    expect(page.locator("#reading .plain")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_long_text_shows_progress_and_can_be_stopped(service, opened):
    service.valve.silence()
    service.valve.hold()
    service.valve.release(1)
    page = opened(service)
    page.locator("#source").fill("It is not known. " * 50)
    expect(page.locator("#text-count")).to_have_text("16 of up to 50 negations")
    expect(page.locator("#text-progress")).to_be_in_viewport()
    page.locator("#text-stop").click()
    expect(page.locator("#text-status")).to_have_text("Stopped.")
    expect(page.locator("#reading mark")).to_have_count(50)


def test_edits_are_chosen_by_keyboard_and_every_other_byte_stays(service, opened, context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = opened(service, "document")
    upload(page, "notes.md", DOCUMENT.encode())
    expect(page.locator("#document-status")).to_have_text("3 edits found, 1 negation left.")
    expect(page.locator("#left")).to_contain_text("it is in a quotation")
    page.locator("#edits .accept").first.focus()
    for key in ("r", "a", "ArrowUp", "ArrowUp", "a"):
        page.keyboard.press(key)
    expect(page.locator("#tally")).to_have_text("2 accepted, 0 rejected, 1 undecided")
    page.keyboard.press("r")
    page.get_by_role("button", name="Accept the rest").press("Enter")
    expected = "{}unknown{}not known{}unknown{}".format(*DOCUMENT.split("not known"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").press("Enter")
    assert download.value.suggested_filename == "notes.md"
    assert download.value.path().read_bytes() == expected.encode()
    page.get_by_role("button", name="Copy").press("Enter")
    expect(page.locator("#tally")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()").count("unknown") == 2
    expect(page.locator("img")).to_have_count(0)


def test_a_changed_document_is_reviewed_again_and_keeps_its_choices(service, opened):
    page = opened(service, "document")
    page.locator("#original").fill("The cause is not known.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#edits li")).to_be_focused()
    page.keyboard.press("a")
    page.locator("#original").fill("Hello.\n\nThe cause is not known.")
    expect(page.locator("#download")).to_be_disabled()
    page.locator("#find").click()
    expect(page.locator("#result")).to_have_value("Hello.\n\nThe cause is unknown.")
    expect(page.locator("#download")).to_be_enabled()


def test_a_choice_never_passes_to_a_like_edit(service, opened):
    page = opened(service, "document")
    page.locator("#original").fill("The cause is not known.\n\n" * 2)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#edits li").first).to_be_focused()
    page.keyboard.press("a")
    page.keyboard.press("r")
    page.locator("#original").fill("The cause is not known.\n\n")
    page.locator("#find").click()
    expect(page.locator("#tally")).to_have_text("0 accepted, 0 rejected, 1 undecided")


def test_a_file_has_the_format_that_the_command_line_gives_it(service, opened):
    page = opened(service, "document")
    for name, format in [("a.txt", "text"), ("README", "markdown"), ("a.rst.txt", "rst")]:
        upload(page, name, b"Hello.")
        expect(page.locator("#format")).to_have_value(format)


def test_what_cannot_be_read_is_named(service, opened):
    page = opened(service, "document")
    expect(page.locator("#document-status")).to_contain_text("0 edits found")
    for name, content, words in [
        ("report.docx", b"PK", "format"),
        ("old.txt", "café".encode("cp1252"), "UTF-8"),
        ("en.json", b'{"a": ', "line 1"),
        ("big.txt", b"No. " * 2001, "2,000 negation words"),
    ]:
        upload(page, name, content)
        expect(page.locator("#document-error")).to_contain_text(words)
    service.stop()
    page.locator("#find").click()
    expect(page.locator("#document-error")).to_have_text("The service cannot be reached.")


def test_the_page_asks_for_the_token(start, opened):
    page = opened(start(TOKEN))
    expect(page.locator("#text-error")).to_contain_text("token")
    page.locator("#token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator("#text-status")).to_have_text("No negation was found.")
    expect(page.locator("#unlock")).to_be_hidden()
