import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import pytest

EASY = {"text": "The cause is not known."}
TOKEN = "a-token-for-the-tests"
LINES = {"Accept": "application/x-ndjson"}
ROWS = [
    {"id": 7, "text": "😀 The cause is not known. It came without a lid.", "tags": [{"a": None}]},
    {"text": "The roof is not red.", "after": "It is green."},
    {"text": None},
    "All is well. \ud83d",
]


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_closed(client):
    try:
        client.get("/health")
    except httpx.TransportError:
        return True
    return False


def in_hand(service):
    return service.client.get("/health").json()["requests"]["generator"]


@pytest.mark.parametrize("job", ["analyze", "interpret"])
def test_results_are_the_command_lines(service, cli, job):
    printed = cli(job, "--json", input=json.dumps(ROWS)).stdout
    expected = [json.loads(line) for line in printed.splitlines()]
    assert expected[0]["negations"]
    assert service.client.post(f"/v1/{job}", content=json.dumps(ROWS)).json() == expected
    assert service.client.post(f"/v1/{job}", json=ROWS[0]).json() == expected[0]
    assert service.client.post(f"/v1/{job}", json=[]).json() == []


def test_rewrite_gives_the_document_and_its_edits(service):
    text = 'The cause is not known.\r\n\r\n`x is not y`. She said, "I am not sure."'
    result = service.client.post("/v1/rewrite", json={"text": text, "left": "mine"}).json()
    assert result["text"] == text.replace("not known", "unknown")
    assert [(each["old"], each["new"]) for each in result["changes"]] == [("not known", "unknown")]
    assert [each["reason"] for each in result["left"]] == ["it is in a quotation"]
    assert result["input_left"] == "mine"


def test_concurrent_requests_get_the_answers_of_one_batch(service, unnegator):
    texts = [
        "He never calls.",
        "The survey of the northern parishes, begun in the spring, was not finished until June.",
        "The lid is not tight, and the pump is not quiet.",
        "Not all of the guests stayed for the speeches.",
    ]
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda t: service.client.post("/v1/interpret", json={"text": t}), texts)
    expected = json.dumps([record.to_dict() for record in unnegator.pipe(texts)])
    assert [reply.json() for reply in replies] == json.loads(expected)


def test_a_baseline_writes_for_the_service(start):
    writer = SimpleNamespace(
        search=lambda many, _: [[("The cause is unclear.", 0.0)] for _ in many]
    )
    reply = start(writer=writer).client.post("/v1/interpret?min_confidence=0", json=EASY).json()
    assert reply["negations"][0]["interpretations"][0]["text"] == "The cause is unclear."


def test_a_threshold_holds_for_its_own_request_alone(service):
    strict = service.client.post("/v1/interpret?min_confidence=1", json=EASY).json()
    assert strict["negations"][0]["abstained"]
    usual = service.client.post("/v1/interpret", json=EASY).json()
    assert usual["negations"][0]["interpretations"][0]["text"] == "The cause is unknown."


def test_requests_share_a_batch_and_analyze_answers_past_a_full_queue(start):
    service = start(requests=5)
    post = service.client.post
    service.valve.hold()
    with ThreadPoolExecutor(5) as pool:
        replies = [pool.submit(post, "/v1/interpret", json={"id": 0, **EASY})]
        service.valve.reached.acquire()
        replies += [pool.submit(post, "/v1/interpret", json={"id": n, **EASY}) for n in range(1, 5)]
        until(lambda: len(service.models.generator._calls) == 4)
        assert in_hand(service) == 5
        refused = post("/v1/rewrite", json=EASY)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert post("/v1/analyze", json=EASY).json()["negations"][0]["cue"] == [[13, 16]]
        service.valve.release()
    assert [reply.result().json()["id"] for reply in replies] == [0, 1, 2, 3, 4]
    assert service.valve.batches[0] == 1 and 4 in service.valve.batches[1:3]
    assert in_hand(service) == 0


def test_progress_is_streamed_and_work_ends_when_the_client_leaves(service, monkeypatch):
    tickets, borrow = [], service.models.borrow
    monkeypatch.setattr(service.models, "borrow", lambda t, *a: tickets.append(t) or borrow(t, *a))
    service.valve.silence()
    service.valve.hold()
    service.valve.release(1)
    body = {"text": "It is not known. " * 64}
    with service.client.stream("POST", "/v1/interpret", json=body, headers=LINES) as reply:
        assert {"done": 16, "total": 64} in map(json.loads, reply.iter_lines())
        until(lambda: len(service.valve.batches) == 2)
    until(lambda: tickets[0].cancelled)
    assert in_hand(service) == 1
    service.valve.release()
    until(lambda: in_hand(service) == 0)
    assert service.valve.batches == [16, 16]


def test_work_ends_when_a_client_leaves_with_a_second_request_waiting(service, monkeypatch):
    tickets, borrow = [], service.models.borrow
    monkeypatch.setattr(service.models, "borrow", lambda t, *a: tickets.append(t) or borrow(t, *a))
    service.valve.hold()
    body, address = json.dumps(EASY), httpx.URL(service.url)
    head = f"POST /v1/interpret HTTP/1.1\r\nHost: {address.host}:{address.port}\r\n"
    with socket.create_connection((address.host, address.port)) as connection:
        connection.sendall(2 * f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        until(lambda: service.valve.batches)
    until(lambda: tickets[0].cancelled)
    service.valve.release()
    service.stop()
    assert len(tickets) == len(service.valve.batches) == 1


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("It is not JSON.", 400, "line 1, column 1"),
        ("", 400, "must be a JSON object"),
        ('{"text": "café"}'.encode("cp1252"), 400, "not UTF-8"),
        ("[" * 1500, 400, "too deep"),
        ('"It is not an object."', 422, "must be a JSON object"),
        ('{"review": "Not good."}', 422, "field 'text'"),
        ('[{"text": ""}, {"text": "", "after": 3}]', 422, "item 2 needs a string"),
        (json.dumps({"text": "a" * 2000}), 413, "2,000 bytes"),
        (iter([b'{"text": "', b"a" * 2000, b'"}']), 413, "2,000 bytes"),
        (json.dumps(["a"] * 4), 422, "3 records"),
        (json.dumps(["No. " * 3, "A non-stick pan without a lid."]), 413, "4 negation words"),
        (json.dumps(["It isn&#39;t. " * 3, r"It isn\u2019t. " * 2]), 413, "4 negation words"),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str | int) else "bytes",
)
def test_a_bad_request_is_told_why(start, body, status, words):
    client = start(bytes=2000, records=3, cues=4, requests=1).client
    reply = client.post("/v1/analyze", content=body)
    assert reply.status_code == status and words in reply.json()["error"]
    assert client.post("/v1/analyze", json=EASY).status_code == 200


def test_a_body_that_stalls_gives_up_its_place(start):
    service = start(seconds=1, requests=1)
    with closing(HTTPConnection(service.url.removeprefix("http://"), timeout=300)) as stalled:
        stalled.request("POST", "/v1/analyze", b'{"te', {"Content-Length": "20"})
        assert stalled.getresponse().status == 408
    assert service.client.post("/v1/analyze", json=EASY).status_code == 200


def test_headers_have_a_limit_that_bodies_do_not_count_toward(start):
    client = start(bytes=3_000_000).client
    assert client.post("/v1/analyze", json={"text": "", "id": "a" * 2_000_000}).status_code == 200
    with pytest.raises(httpx.TransportError):
        client.get("/health", headers={"Cookie": "a" * 2_000_000})


def test_bodies_as_other_tools_write_them(service):
    for body in ('{"text": "No café.", "n": NaN}', '{"text": "No café.", "n": 1e999}'):
        for encoding in ("utf-8-sig", "utf-16"):
            result = service.client.post("/v1/analyze", content=body.encode(encoding)).json()
            assert (result["text"], result["n"]) == ("No café.", None)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9", "Origin": "http://[::1]:9"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.example", "Origin": "http://localhost.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(service, headers, status):
    assert service.client.post("/v1/analyze", json=EASY, headers=headers).status_code == status
    assert service.client.get("/health", headers=headers).status_code == status


def test_a_token_admits_under_any_name(start):
    client, right = start(TOKEN).client, {"Authorization": f"Bearer {TOKEN}"}
    for headers, status in [
        ({}, 401),
        ({"Authorization": f"Bearer {TOKEN}x"}, 401),
        ({"Authorization": "Bearer é".encode("latin-1")}, 401),
        (right, 200),
        (right | {"Host": "nlp.example", "Origin": "https://nlp.example"}, 200),
        (right | {"Origin": "https://other.example"}, 403),
    ]:
        assert client.post("/v1/analyze", json=EASY, headers=headers).status_code == status
    assert "HTTPBearer" in client.get("/openapi.json").json()["components"]["securitySchemes"]


def test_a_failure_logs_no_text(service, caplog):
    def fail(*_):
        raise ValueError(EASY["text"])

    service.valve.work = fail
    reply = service.client.post("/v1/interpret", json=EASY)
    assert reply.status_code == 500
    assert "ValueError" in caplog.text and EASY["text"] not in caplog.text


def test_the_description_holds_under_schemathesis(service, tmp_path):
    # Its example sentence comes many times over.
    real, answers = service.valve.work, {}

    def once(shape, row):
        key = shape, str(row)
        return answers.get(key) or answers.setdefault(key, *real(shape, [row]))

    service.valve.work = lambda shape, rows: [once(shape, row) for row in rows]
    # No schema can say that a text must be a sound catalogue when its format is gettext.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path = "/v1/rewrite"\n'
        'checks.positive_data_acceptance.expected-statuses = ["200", "422"]\n'
    )
    options = ["--max-examples", "25", "--seed", "1", "--generation-database", "none"]
    options += ["--request-timeout", "300"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    assert "Tested: 4" in done.stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--host", "0.0.0.0"], "needs a token"), (["--token", "short"], "16 or more")],
)
def test_the_command_refuses_to_start_unguarded(cli, options, words):
    result = cli("serve", *options, env={"UNNEGATE_TOKEN": ""})
    assert result.exit_code == 2 and words in result.stderr


def test_a_port_in_use_is_named(cli, service):
    result = cli("serve", "--port", service.url.rpartition(":")[2])
    assert result.exit_code == 2 and "try another --port" in result.stderr


def test_the_command_serves_quietly_until_ctrl_c():
    command = [sys.executable, "-m", "unnegate", "serve", "--port", "0", "--form", "lexical"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"UNNEGATE_TOKEN": TOKEN}, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            headers = {"Authorization": f"Bearer {TOKEN}"}
            client = httpx.Client(base_url=url, headers=headers, timeout=300, trust_env=False)
            reply = client.post("/v1/analyze", json={"text": "No pets, and without a lift."})
            long = {"text": "The lift is not known. " * 200}
            with client.stream("POST", "/v1/interpret", json=long, headers=LINES) as stream:
                lines = stream.iter_lines()
                next(lines)
                process.send_signal(signal.SIGINT)
                until(lambda: is_closed(client))  # Two signals at once would arrive as one.
                process.send_signal(signal.SIGINT)
                *_, line = lines
            printed = "".join(process.communicate())
        finally:
            process.kill()
    assert json.loads(line) == {"error": "the service is stopping"}
    assert url.startswith("http://127.0.0.1:")
    assert {each["form"] for each in reply.json()["negations"]} == {"lexical"}
    assert "lift" not in printed and "Traceback" not in printed
