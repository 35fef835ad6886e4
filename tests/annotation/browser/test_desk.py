"""The desk: nothing is saved unseen, and no draft is dropped without a word."""

import re
import time

import pytest
from playwright.sync_api import expect

from unnegate.annotation.answers import save_answer
from unnegate.annotation.intake import add_records
from unnegate.annotation.queue import reserve
from unnegate.annotation.tasks import find_task

WRONG_PARTS = "\nthe wrong parts\n6\n"
OFFER = {"text": "The seller erred.", "relation": "entailed"}


def texts(answer):
    return [each if isinstance(each, str) else each["text"] for each in answer["slots"]]


def first(routes, page):
    """Wait for a request that a test holds back. Any call lets Playwright deliver it."""
    deadline = time.monotonic() + 60
    while not routes:
        assert time.monotonic() < deadline
        page.evaluate("0")
    return routes[0]


def stop_clock(page):
    page.clock.pause_at(3600)


@pytest.fixture
def judge(desk, buses):
    buses(3, "It is late.", rewrite=False)
    judge = desk("judge")
    judge.click("Validate")
    return judge


def test_a_reload_between_two_scores_keeps_the_first(judge, answers):
    judge.press("4")
    judge.reload()
    assert not answers()
    judge.press("2")
    expect(judge["#status"]).to_have_text("Saved 1: clearly true, other words")
    assert [(each["correctness"], each["novelty"]) for each in answers()] == [(4, 2)]


@pytest.mark.usefixtures("intercepting")
def test_a_score_that_is_tried_again_stays_on_its_scale(judge, answers):
    judge.page.route("**/answer", lambda route: route.abort(), times=1)
    judge.press("4", "2")
    expect(judge["#alert"]).to_contain_text("Perhaps not saved")
    judge.press("2")
    judge.shows("Interpretation 2")
    assert [(each["correctness"], each["novelty"]) for each in answers()] == [(4, 2)]


def test_keys_that_come_too_soon_score_nothing(judge, answers):
    stop_clock(judge.page)
    judge.page.keyboard.press("1")
    judge.shows("Interpretation 2")
    # The pause starts anew each time, or the 2 of an ignored "4 2" would be taken for correctness.
    for key, milliseconds in (("1", 120), ("4", 250), ("2", 250)):
        judge.page.clock.run_for(milliseconds)
        judge.page.keyboard.press(key)
        expect(judge["#status"]).to_contain_text("Saved 1: clearly false. Too soon")
    judge.page.clock.resume()
    judge.ready()
    judge.press("2")
    assert [each["correctness"] for each in answers()] == [1, 2]


def test_an_extra_enter_does_not_complete_an_item_without_slots(desk, answers):
    writer = desk()
    writer.press("Alt+s")
    stop_clock(writer.page)
    writer.page.keyboard.type("\n\n\n")
    writer.shows("Negation 3", "Never mind.")
    writer.page.keyboard.press("Enter")
    writer.page.clock.resume()
    writer.ready()
    writer.press("Enter")
    expect(writer.page.get_by_role("button", name="Save: nothing to say")).to_be_focused()
    assert len(answers()) == 1
    writer.press("Enter")
    assert len(answers()) == 2


@pytest.fixture
def suggesting(intercepting, project, desk):
    """A desk whose generator answers when the test lets it."""
    project.configure(suggestions=True)
    writer = desk()
    asked = []
    writer.page.route("**/suggest", lambda route: asked.append(route))
    with writer.page.expect_request("**/suggest"):
        writer.press("Alt+g")

    def answer():
        with writer.page.expect_response("**/suggest"):
            first(asked, writer.page).fulfill(json={"suggestions": [OFFER]})

    return writer, answer


def test_suggestions_leave_the_focus_alone(suggesting, answers):
    writer, answer = suggesting
    writer.type("\nthe wro")
    with writer.page.expect_response("**/assisted"):
        answer()
    writer.type("ng parts")
    expect(writer.blank(2)).to_have_value("the wrong parts")
    writer.type("\n6")
    writer.press("Alt+g", "Enter")
    expect(writer.page.get_by_label("from scratch 1")).to_have_value(OFFER["text"])
    writer.type("\n8\n")
    (saved,) = answers()
    assert (saved["assisted"], saved["scratch"][0]["relation"]) == (True, "entailed")


def test_suggestions_that_were_never_seen_do_not_count(suggesting, answers):
    writer, answer = suggesting
    writer.type(WRONG_PARTS)
    answer()
    writer.press("Alt+b")
    writer.blank(2).fill("handles")
    writer.press("Control+Enter")
    assert [(texts(each)[1], each["assisted"]) for each in answers()] == [
        ("The seller shipped handles.", False)
    ]


@pytest.mark.parametrize(
    ("choice", "kept"), [("Replace it with mine", "handles"), ("Keep the saved", "the wrong parts")]
)
def test_a_second_tab_is_told_of_the_first(desk, answers, choice, kept):
    other, second = desk(), desk()
    second.type("\nhandles\n5")
    other.type(WRONG_PARTS)
    second.press("Control+Enter")
    expect(second["#alert"]).to_contain_text("Not saved: this item has been saved elsewhere")
    second.reload()
    expect(second["#notice"]).to_contain_text("“The seller shipped the wrong parts.”")
    expect(second.blank(2)).to_have_value("handles")
    assert texts(answers()[0])[1] == "The seller shipped the wrong parts."
    second.click(choice)
    assert [texts(each)[1] for each in answers()] == [f"The seller shipped {kept}."]
    expect(second["#drafts"]).to_be_hidden()


def test_forward_stops_at_the_item_in_hand(desk, buses):
    buses(2)
    writer = desk()
    for keys in ("\n\n\n", "\n\n\n", "\n\n"):
        writer.type(keys)
    writer.type("late")
    writer.press(*["Alt+b"] * 3)
    writer.shows("Negation 1 saved", "The seller")
    writer.press("Alt+s", *["Alt+n"] * 4)
    writer.shows("Negation 4", "Bus 0")
    expect(writer.blank(1)).to_have_value("late")


def test_a_double_click_skips_once_and_the_skip_can_be_undone(desk):
    writer = desk()
    writer.type("a courier")
    writer["#skip"].dblclick(delay=100)
    writer.ready()
    writer.shows("Negation 2", "The ferry")
    expect(writer["#drafts"]).to_contain_text("The seller didn't ship")
    writer.press("Alt+b")
    writer.shows("Negation 1 skipped", "The seller")
    writer.click("Undo skip")
    writer.shows("Negation 1", "The seller")
    expect(writer.blank(1)).to_have_value("a courier")
    writer.press("Alt+s", "Alt+s", "Alt+s")
    writer.click("Return to 3 skipped")
    writer.shows("Negation 1", "The seller")


def test_a_draft_outlasts_a_look_at_validate(project, desk, answers):
    project.configure(writers=2)
    desk().type(WRONG_PARTS)
    second = desk("second")
    second.type("\nhandles")
    second.click("Validate")
    second.shows("Nothing waiting")
    expect(second["#drafts"]).to_contain_text("The seller")
    second.click("Rewrite")
    expect(second.blank(2)).to_have_value("handles")


def test_a_draft_outlasts_its_lease(project, team, desk, answers, wrong_parts):
    writer = desk()
    writer.type("\nhandles\n5")
    project.rows("UPDATE leases SET expires = 0")
    task = find_task(project, reserve(project, team.second, "rewrite", 60)[0])
    save_answer(project, team.second, task, wrong_parts)
    writer.reload()
    expect(writer.blank(2)).to_have_value("handles")
    writer.press("Control+Enter")
    assert [(each["labeller"], each["task"]) for each in answers()] == [
        ("second", task.key),
        ("writer", task.key),
    ]


def test_a_correction_that_is_left_says_so(desk, answers):
    writer = desk()
    writer.type(WRONG_PARTS)
    writer.press("Alt+b")
    writer.blank(2).fill("handles")
    writer.reload()
    expect(writer["#notice"]).to_contain_text("Your correction is not saved yet")
    writer.press("Alt+n")
    writer.shows("Negation 2", "The ferry")
    writer.click("Rewrite: The seller")
    writer.press("Control+Enter")
    expect(writer["#status"]).to_have_text("Corrected 1")
    expect(writer["#drafts"]).to_be_hidden()
    assert texts(answers()[0])[1] == "The seller shipped handles."


def test_without_storage_a_draft_lasts_as_long_as_the_page(context, desk):
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    writer = desk()
    writer.type("a courier")
    writer.press("Alt+s", "Alt+b")
    expect(writer.blank(1)).to_have_value("a courier")
    with writer.page.expect_event("dialog") as warned:
        writer.page.reload()
    assert warned.value.type == "beforeunload"


@pytest.mark.parametrize("release", ["button", "key"])
def test_a_slip_onto_invalid_costs_no_words(desk, answers, release):
    writer = desk()
    writer.type("\nthe wrong parts")
    writer.press("Shift+Enter")
    expect(writer[".objection"].nth(1)).to_contain_text("these words will not be saved")
    if release == "button":
        writer["[value=invalid][aria-pressed=true]"].click()
    writer.type("\n6\n")
    assert texts(answers()[0]) == ["not specified", "The seller shipped the wrong parts."]


def test_who_has_read_another_answer_cannot_copy_it(project, desk, answers):
    project.configure(writers=2)
    desk().type(WRONG_PARTS)
    second, stale = desk("second"), desk("second")
    second.type("\nhandles\n5\n")
    stale.reload()
    stale.press("Alt+b")
    second.click("Validate")
    expect(second["#candidate"]).to_have_text("The seller shipped the wrong parts.")
    second.click("Rewrite")
    second.press("Alt+b")
    expect(second["#notice"]).to_contain_text("yours cannot change")
    expect(second.blank(2)).to_be_disabled()
    stale.blank(2).fill("the wrong parts")
    stale.press("Control+Enter")
    expect(stale["#alert"]).to_contain_text("has seen another's answer")
    assert texts(answers()[1])[1] == "The seller shipped handles."


def test_the_rules_of_wording_as_a_writer_meets_them(project, desk, record, answers):
    ticket = record("The ticket is not valid.", "not", "The ticket is valid.", {"acomp": "valid"})
    money = record("She does not have any money.", "not", "She has some money.", {})
    add_records(project, [ticket, money])
    writer = desk()
    writer.type("\nparts No. 2.\n5\n")
    writer.press("Alt+s", "Alt+s")
    writer.type("invalid\n6\n")
    writer.type("She has any money.")
    expect(writer[".objection"].first).to_contain_text("says the opposite")
    writer.type("\n8\n")
    expect(writer["#alert"]).to_contain_text("Not saved: in scratch 1, it only drops")
    expect(writer.page.get_by_label("from scratch 1")).to_be_focused()
    assert [texts(each)[-1] for each in answers()] == [
        "The seller shipped parts No. 2.",
        "The ticket is invalid.",
    ]


def test_an_edit_of_the_whole_sentence_survives_typing_in_the_blank(desk):
    writer = desk()
    writer.press("Alt+s")
    writer.type("bus")
    writer.press("Tab")
    result = writer.page.get_by_label("Resulting sentence 1")
    expect(result).to_be_focused()
    result.fill("Bus run in winter.")
    writer.blank(1).fill("buses")
    writer.type("\n5\n\n")
    writer.press("Alt+b")
    expect(result).to_have_value("Buses run in winter.")
    expect(writer.blank(1)).to_have_value("buses")
    expect(writer["#notice"]).to_be_hidden()


@pytest.mark.usefixtures("intercepting")
def test_a_hung_save_shows_at_once_and_a_lost_reply_is_not_called_a_failure(desk, answers):
    writer, held = desk(), []
    writer.page.route("**/answer", lambda route: held.append(route), times=1)
    writer.page.keyboard.type(WRONG_PARTS)
    expect(writer["#status"]).to_contain_text("Saving…")
    expect(writer["#status"]).to_contain_text("slow to answer")
    first(held, writer.page).fetch()
    held[0].abort()
    expect(writer["#alert"]).to_contain_text("Perhaps not saved: the server cannot be reached")
    expect(writer.blank(2)).to_have_value("the wrong parts")
    writer.press("Control+Enter")
    writer.shows("Negation 2")
    assert len(answers()) == 1


@pytest.mark.usefixtures("intercepting")
def test_a_reload_during_a_save_shows_that_it_arrived(desk):
    writer, held = desk(), []
    writer.page.route("**/answer", lambda route: held.append(route), times=1)
    writer.page.keyboard.type(WRONG_PARTS)
    first(held, writer.page).fetch()
    writer.reload()
    writer.shows("Negation 1 saved")
    expect(writer["#drafts"]).to_be_hidden()


@pytest.mark.usefixtures("intercepting")
def test_a_failed_first_load_can_be_tried_again(context, desk):
    context.route("**/next/*", lambda route: route.abort(), times=1)
    writer = desk()
    expect(writer["#alert"]).to_contain_text("Not loaded")
    writer.click("Try again")
    writer.shows("Negation 1")


def test_the_demo_survives_a_restart(serve, desk_at, tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    server = serve()
    guest = desk_at(server.link)
    for tab in ("rewrite", "validate", "rate"):
        expect(guest[f"[data-tab={tab}] small"]).to_have_text("50")
    assert server.restart().link == server.link
    guest.press("Alt+s")
    guest.shows("Negation 2")


def test_outputs_are_rated_blind_and_markup_is_text(project, record, desk, answers):
    text = "🙂 <b>Tags</b> are not <script>document.title='run'</script> text."
    output = "<img src=x onerror=document.title='run'> {{ 1 + 1 }}"
    add_records(project, [record(text, "not", "Tags.", {}, output)], system="secret-system")
    judge = desk("judge")
    judge.click("Rate")
    judge.shows("Output 1", text)
    expect(judge["#sentence mark"]).to_have_text("not")
    expect(judge["#candidate"]).to_have_text(output)
    assert "secret-system" not in judge.page.content()
    assert judge.page.title() != "run"
    judge.press("4", "Backspace", "2")
    judge.click("A few faults")
    expect(judge["#status"]).to_have_text("Saved 1: probably false, a few faults")
    assert [(each["correctness"], each["grammaticality"]) for each in answers()] == [(2, 3)]


def test_labels_are_explained_in_plain_view_and_every_control_has_a_name(desk, server, visit):
    writer = desk()
    writer.type("a courier\n4")
    expect(writer[".meaning"].first).to_have_text("A rough time: late, rarely")
    for words in ("Specific quantities an exact amount", "Contextual needs the text around it"):
        assert words in writer["#guide"].inner_text()
    owner = visit(server.link)
    expect(owner.locator("#people tbody tr")).to_have_count(3)
    for page in (writer.page, owner):
        tree = page.locator("body").aria_snapshot()
        kinds = "button|textbox|radio|combobox|checkbox|spinbutton"
        controls = re.findall(rf"- '?(?:{kinds})\b(.?.?)", tree)
        assert len(controls) > 10
        assert set(controls) == {' "'}
