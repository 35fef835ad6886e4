"""The server's guards and promises."""

import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import new_link, revoke
from unnegate.annotation.offline import export_answers
from unnegate.annotation.queue import reserve
from unnegate.annotation.results import project_records
from unnegate.annotation.web.app import create_app

URL = "http://127.0.0.1:8765"


@pytest.fixture
def app(project):
    return create_app(project, URL, "owner-token")


@pytest.fixture
def enter(app):
    """Open a link, and return a client whose paths start at its holder's page."""

    def client_for(link):
        client = TestClient(app, base_url=URL)
        client.base_url = client.get(link).url
        return client

    return client_for


@pytest.fixture
def writer(enter, team):
    return enter(team.links["writer"])


@pytest.fixture
def answer(writer, wrong_parts):
    return {"task": writer.post("next/rewrite", json={}).json()["task"]["task"], **wrong_parts}


DESK = [
    *("", "counts", "next/rate", "open", "answer", "skip", "unskip/rate", "check", "suggest"),
    "assisted",
]
OWNER = [
    *("", "team", "figures", "report", "corpus.jsonl", "invite", "renew", "revoke", "release"),
    "settings",
]


def statuses(client, paths, **options):
    return {
        client.request(method, URL + path, json={}, **options).status_code
        for path in paths
        for method in ("GET", "POST")
    }


def test_no_route_opens_without_its_own_link(app, writer, team):
    owner = [f"/owner/{path}" for path in OWNER]
    desk = [f"/desk/{team.judge.id}/{path}" for path in DESK]
    others = ["/", "/docs", "/openapi.json", "/join/", "/join/wrong", "/join/%F0%9F%99%82"]
    stranger = TestClient(app, base_url=URL)
    assert statuses(stranger, owner + desk + others) == {403}
    (cookie,) = writer.cookies.jar
    headers = {"Cookie": f"{cookie.name}={cookie.value}"}
    assert statuses(stranger, owner + desk, headers=headers) == {403}
    assert cookie.has_nonstandard_attr("HttpOnly")


def test_a_new_or_closed_link_ends_the_session(project, team, writer, enter):
    link = new_link(project, team.writer)
    assert writer.get("counts").status_code == 403
    renewed = enter(link)
    assert renewed.get("counts").status_code == 200
    assert link.removeprefix("/join/") not in str(list(project._db.iterdump()))
    revoke(project, team.writer)
    assert renewed.get("counts").status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Type": "text/plain"}, 403),
        ({"Host": "other.example:8765"}, 400),
        ({"Host": "127.0.0.1.other.example"}, 400),
        ({"Content-Length": "999999"}, 413),
    ],
)
def test_forged_posts_are_refused(project, writer, answer, headers, status):
    assert writer.post("answer", json=answer, headers=headers).status_code == status
    assert not list(export_answers(project))
    assert writer.post("answer", json=answer, headers={"Origin": URL}).status_code == 200


def test_a_repeated_submit_counts_once(project, writer, answer):
    first, second = (writer.post("answer", json=answer).json() for _ in range(2))
    assert first == second
    assert (first["number"], len(list(export_answers(project)))) == (2, 1)


def test_only_the_latest_version_can_be_replaced_and_none_skipped(writer, answer):
    changed = answer | {"slots": ["invalid"] * 2}
    posts = [
        ("answer", answer),
        ("answer", changed),
        ("skip", answer),
        ("answer", changed | {"version": 1}),
        ("answer", answer | {"version": 1}),
    ]
    statuses = [writer.post(path, json=body).status_code for path, body in posts]
    assert statuses == [200, 409, 409, 200, 409]


@pytest.mark.parametrize("body", ["{", "[]", '{"task": 5}', '{"task": "\\ud800"}', "[" * 5000])
def test_a_broken_post_gets_a_reason(writer, body):
    response = writer.post("answer", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()


def test_a_failed_write_is_not_acknowledged(project, writer, answer):
    project.rows("PRAGMA query_only = ON")
    response = writer.post("answer", json=answer)
    assert response.status_code == 503
    assert "readonly" in response.json()["error"]
    project.rows("PRAGMA query_only = OFF")
    assert writer.post("answer", json=answer).json()["number"] == 2


def test_suggestions_are_off_by_default_and_mark_the_answer(
    project, team, writer, record, monkeypatch
):
    # The real generator answers, however sure it is.
    monkeypatch.setattr("unnegate.annotation.suggestions._MIN_CONFIDENCE", 0.0)
    text = "She did not remember his name."
    add_records(project, [record(text, "not", "She remembered his name.", {})])
    asked = {"task": reserve(project, team.writer, "rewrite", 60, None)[-1]}
    assert "are off" in writer.post("suggest", json=asked).json()["error"]
    project.configure(suggestions=True)
    best = writer.post("suggest", json=asked).json()["suggestions"][0]
    writer.post("assisted", json=asked)
    scratch = [{**best, "category": "others"}]
    writer.post("answer", json={**asked, "scratch": scratch, "assisted": False})
    (saved,) = [*project_records(project)][-1].negations[0].interpretations
    assert (saved.text, saved.extra["assisted"]) == (best["text"], True)


def test_the_owner_manages_the_project(project, enter, writer, answer):
    owner = enter("/join/owner-token")
    assert "already" in owner.post("invite", json={"name": "WRITER"}).json()["error"]
    assert owner.post("invite", json={"name": "<i>x</i>"}).json()["link"].startswith(URL)
    assert "&lt;i&gt;x" in owner.get("team").json()["html"]
    assert owner.post("release", json={"name": "writer"}).json() == {"released": 1}
    settings = {"writers": 3, "judges": 2, "lease_minutes": 5, "suggestions": False}
    seen = owner.get("team").json()["settings"]
    for wanted, status in ((settings | {"judges": 0}, 422), (settings, 200), (settings, 200)):
        assert owner.post("settings", json={"seen": seen, "wanted": wanted}).status_code == status
    assert (project.settings.writers, project.settings.lease_minutes) == (3, 5)
    writer.post("answer", json=answer)
    assert "shipped the wrong parts" in owner.get("corpus.jsonl").text


def test_no_answer_is_lost_or_doubled_when_the_server_is_killed():
    script = Path(__file__).parents[2] / "benchmarks" / "annotation.py"
    options = ["--items", "4000", "--people", "6", "--seconds", "3", "--pause", "0.02"]
    done = subprocess.run([sys.executable, script, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert " 0 lost, 0 doubled" in done.stdout
