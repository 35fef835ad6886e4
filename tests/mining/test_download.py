"""Downloads, from a server on loopback that can hang up."""

import hashlib
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from unnegate.errors import InputError
from unnegate.mining import download

DATA = bytes(range(250)) * 4


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.agents.append(self.headers["User-Agent"])
        if server.waits:
            self.send_response(429)
            self.send_header("Retry-After", server.waits.pop(0))
            return self.end_headers()
        data = server.files.get(self.path.partition("?")[0])
        if data is None:
            return self.send_error(404)
        etag, start = f'"{hashlib.sha256(data).hexdigest()}"', 0
        if self.headers["If-None-Match"] == etag:
            return self.send_error(304)
        if server.ranges and self.headers["If-Range"] == etag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        server.starts.append(start)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", len(data) - start)
        self.send_header("ETag", etag)
        self.end_headers()
        return self.wfile.write(data[start : server.cuts.pop(0) if server.cuts else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0,))
    monkeypatch.delenv("UNNEGATE_CONTACT", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.starts, server.cuts, server.ranges = {"/w.xml": DATA}, [], [], True
        server.agents, server.waits = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    return lambda path="/w.xml": [
        each.read_bytes() for each in download.fetch(server.url + path, tmp_path, lambda *_: None)
    ]


def test_a_dropped_connection_goes_on_from_where_it_stopped(server, fetch):
    server.cuts = [100, 200, 700]
    assert fetch() == [DATA]
    assert server.starts == [0, 100, 200, 700]


@pytest.mark.parametrize(
    ("data", "ranges", "start"), [(DATA, True, 300), (DATA[::-1], True, 0), (DATA, False, 0)]
)
def test_a_later_run_resumes_only_the_same_file(server, fetch, data, ranges, start):
    server.cuts = [300, 300]
    with pytest.raises(InputError, match="byte 300 of 1,000; run again to resume"):
        fetch()
    server.files["/w.xml"], server.ranges = data, ranges
    assert fetch() == [data]
    assert server.starts[-1] == start


def test_a_finished_download_is_fetched_again_only_if_it_changed(server, fetch):
    assert fetch() == fetch() == [DATA]
    assert server.starts == [0]
    server.files["/w.xml"] = b"new"
    assert fetch() == [b"new"]
    del server.files["/w.xml"]
    assert fetch() == [b"new"]


def test_an_error_gives_the_status_and_no_token(server, fetch, tmp_path):
    with pytest.raises(InputError, match="404") as missing:
        fetch("/gone.xml?token=secret")
    with pytest.raises(InputError, match="password") as refused:
        download.fetch(server.url.replace("//", "//me:secret@") + "/w.xml", tmp_path, print)
    assert "secret" not in f"{missing.value} {refused.value}"


def test_a_checksum_list_gives_its_files_verified(server, fetch):
    parts = {"a.xml.bz2": b"one", "b.xml.bz2": b"two"}
    listing = "".join(f"{hashlib.sha256(x).hexdigest()}  {name}\n" for name, x in parts.items())
    server.files = {f"/d/{n}": x for n, x in (parts | {"SHA256SUMS": listing.encode()}).items()}
    assert fetch("/d/SHA256SUMS") == [b"one", b"two"]
    server.files["/d/b.xml.bz2"] = b"bad"
    with pytest.raises(InputError, match="does not match its checksum"):
        fetch("/d/SHA256SUMS")
    server.files["/d/SHA256SUMS"] = b"0" * 64 + b"  ../w.xml\n"
    with pytest.raises(InputError, match="outside its folder"):
        fetch("/d/SHA256SUMS")


def test_the_pause_that_a_server_asks_for_is_kept(server, fetch, monkeypatch):
    pauses = []
    monkeypatch.setattr(download, "PAUSES", (1, 1, 1))
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=pauses.append))
    server.waits = ["7200"]
    with pytest.raises(InputError, match=r"429.*pause of 7,200 s"):
        fetch()
    server.waits = ["30", formatdate(time.time() + 500, usegmt=True), "soon"]
    assert fetch() == [DATA]
    assert pauses == [30, pytest.approx(450, abs=50), 1]


def test_wikimedia_is_asked_only_with_contact_details(server, wiki, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "WIKIMEDIA", ("127.0.0.1",))
    server.files["/w.xml"] = wiki
    mine = ("mine", f"{server.url}/w.xml", "-o", tmp_path / "out", "--workers", 1)
    assert "--contact" in cli(*mine).stderr
    assert "one line" in cli(*mine, "--contact", "a\nb").stderr
    assert not server.agents and not (tmp_path / "out").exists()
    cli(*mine, "--contact", "me@example.org")
    cli(*mine, env={"UNNEGATE_CONTACT": "you@example.org"})
    assert [agent.split()[1] for agent in server.agents] == [
        "(me@example.org)",
        "(you@example.org)",
    ]


@pytest.mark.parametrize("path", ["/2026-08-01/", "/latest", "/w.xml.bz2"])
def test_a_web_page_is_no_source(server, fetch, path):
    server.files[path] = b"<html><title>Index</title>It is not a dump.</html>"
    with pytest.raises(InputError, match="listing or another web page"):
        fetch(path)


def test_the_command_mines_a_url(server, wiki, cli, rows, tmp_path):
    server.files["/w.xml"], server.cuts = wiki, [400]
    assert cli("mine", f"{server.url}/w.xml", "-o", tmp_path, "--workers", 1).exit_code == 0
    assert len(rows(tmp_path / "all.jsonl")) == 8
