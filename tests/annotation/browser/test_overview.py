"""The owner's overview and the report."""

import json
import re

import pytest
from playwright.sync_api import expect

from unnegate.annotation.answers import save_answer
from unnegate.annotation.labellers import revoke
from unnegate.annotation.queue import reserve
from unnegate.annotation.tasks import find_task


@pytest.fixture
def owner(server, visit):
    page = visit(server.link)
    expect(page.get_by_label("Writers")).to_have_value("1")
    return page


def answer(project, who, kind, given):
    save_answer(project, who, find_task(project, reserve(project, who, kind, 60)[0]), given)


def chart(page, title):
    return page.locator("figure", has=page.get_by_role("heading", name=title, exact=True))


def rows(figure):
    return figure.locator("tbody tr")


def test_an_old_form_does_not_undo_a_change_made_elsewhere(project, owner, cli):
    owner.get_by_label("Minutes").fill("5")
    cli("annotate", "configure", project.path, "--judges", 2)
    owner.get_by_role("button", name="Save settings").click()
    expect(owner.get_by_role("alert")).to_contain_text("the settings were changed elsewhere")
    expect(owner.get_by_label("Judges")).to_have_value("2")
    assert (project.settings.judges, project.settings.lease_minutes) == (2, 30)
    owner.get_by_role("button", name="Save settings").click()
    expect(owner.locator("#status")).to_have_text("Saved")
    assert (project.settings.judges, project.settings.lease_minutes) == (2, 5)
    cli("annotate", "configure", project.path, "--writers", 3)
    expect(owner.get_by_label("Writers")).to_have_value("3")


def test_links_last_through_a_reload_and_go_when_they_die(owner, cli, project):
    for number, name in enumerate(("ada", "bo"), 1):
        owner.get_by_label("Name", exact=True).fill(name)
        owner.keyboard.press("Enter")
        expect(owner.get_by_label("Name", exact=True)).to_be_empty()
        expect(owner.locator("#links a")).to_have_count(number)
    links = owner.locator("#links a").all_inner_texts()
    owner.reload()
    expect(owner.locator("#links a")).to_have_count(2)
    assert set(owner.locator("#links a").all_inner_texts()) == set(links)
    owner.get_by_label("Close link: ada").click()
    expect(owner.locator("#people td.access")).to_have_text(["No access", "Link open"])
    expect(owner.get_by_label("Close link: ada")).to_have_count(0)
    expect(owner.locator("#links p")).to_have_text([re.compile("link of bo")])
    cli("annotate", "invite", project.path, "bo")
    expect(owner.locator("#links a")).to_have_count(0)


def test_settings_that_cannot_finish_get_a_warning(project, team, owner):
    revoke(project, team.second)
    expect(owner.locator("#warnings")).to_be_hidden()
    owner.get_by_label("Judges").fill("2")
    owner.keyboard.press("Enter")
    expect(owner.locator("#warnings")).to_contain_text("takes 3 labellers, and the project has 2")


@pytest.mark.usefixtures("intercepting")
def test_messages_tell_what_happened_in_the_words_of_the_page(owner):
    owner.route("**/team", lambda route: route.abort())
    owner.get_by_label("Name", exact=True).fill("ada")
    owner.keyboard.press("Enter")
    expect(owner.get_by_label("Name", exact=True)).to_be_empty()
    expect(owner.locator("#links")).to_contain_text("link of ada")
    expect(owner.get_by_role("alert")).to_be_empty()
    expect(owner.locator("#outdated")).to_contain_text("out of date")
    owner.get_by_label("Minutes").fill("99999")
    owner.locator("#settings").evaluate("form => form.noValidate = true")
    owner.keyboard.press("Enter")
    expect(owner.get_by_role("alert")).to_contain_text("“Minutes an item stays reserved” must be")


def test_after_a_restart_the_owner_is_sent_to_the_new_link(server, owner, visit):
    link = server.restart().link
    expect(owner.locator("#outdated")).to_contain_text("the one that 'unnegate annotate' printed")
    assert "ask the project's owner" not in visit(owner.url).inner_text("main")
    visit(link)
    expect(owner.locator("#outdated")).to_be_hidden()


def test_overview_report_and_download_count_alike(project, team, owner, wrong_parts, context):
    project.configure(writers=2, judges=2)
    answer(project, team.writer, "rewrite", wrong_parts)
    same = {"fill": "the wrong parts", "category": "objects"}
    answer(project, team.second, "rewrite", {"slots": ["invalid", same]})
    expect(rows(chart(owner, "Interpretations to validate")).last).to_contain_text("100.0%")
    answer(project, team.judge, "validate", {"correctness": 4, "novelty": 2})
    expect(rows(chart(owner, "Interpretations to validate")).nth(1)).to_contain_text("100.0%")
    stages = [r"finished\s+0\s", r"partly done\s+1\s+33.3%", r"waiting\s+2\s+66.7%"]
    for view in ("Overview", "Report"):
        figure = chart(owner, "Negations to rewrite and validate")
        expect(rows(figure)).to_have_text(list(map(re.compile, stages)))
        expect(figure).to_contain_text("Shares are of 3 negations.")
        expect(chart(owner, "Krippendorff's alpha")).to_contain_text("the category of the same")
        expect(chart(owner, "Correctness")).to_have_count(0)
        if view == "Overview":
            owner.get_by_role("link", name="Report").click()
    expect(rows(chart(owner, "Slots")).first).to_have_text(re.compile(r"known\s+2\s+50.0%"))
    assert not re.search("whole protocol|Outside the protocol", owner.inner_text("body"))

    download = context.request.get(owner.url.replace("report", "corpus.jsonl")).text()
    (negation,) = json.loads(download.splitlines()[0])["negations"]
    marks = [each["answer"] for each in negation["slots"][0]["answers"]]
    categories = [each["category"] for each in negation["interpretations"][0]["authors"]]
    assert (marks, categories) == (["not specified", "invalid"], ["adjectives", "objects"])


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("screen", 430), ("print", 700)])
def test_the_report_stands_alone(cli, context, media, width):
    page = context.new_page()
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.set_content(cli("corpus", "stats", "--html").stdout)
    text = page.inner_text("body")
    assert all(words in text for words in ("One example", "Terms", "prepositional phrase"))
    assert not re.search(r"\b(nsubj|dobj|advmod|xcomp|prep)\b", text)
    figures = page.locator("figure").evaluate_all(
        """all => all.map(figure => ({
            caption: figure.querySelector("figcaption").innerText,
            bar: figure.querySelector("progress").offsetWidth,
            spills: figure.scrollWidth > figure.clientWidth,
        }))"""
    )
    assert len(figures) > 10
    for figure in figures:
        assert "Shares are of" in figure["caption"]
        assert figure["bar"] > 60
        assert not figure["spills"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    # Orange marks the paper's share, and so stands only where the paper's figure does.
    assert page.locator(".bar u").count() == sum(
        cell != "–"
        for cell in page.locator("figure:has(.paper) tbody td:last-child").all_inner_texts()
    )
