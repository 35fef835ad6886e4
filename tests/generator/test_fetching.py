"""The downloads of a first run, from a server on loopback that fails or stalls."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from unnegate.errors import ModelError
from unnegate.models import parser


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        if name not in self.server.files:
            return self.send_error(404)
        faults = self.server.faults.get((self.command, name))
        fault = faults.pop(0) if faults else None
        if fault == "stall":
            return self.server.done.wait()
        if fault:
            return self.send_error(fault)
        data = self.server.files[name]
        self.send_response(200)
        self.send_header("Content-Length", len(data))
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return self.wfile.write(data if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.done = {}, {}, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


PACKAGE = f"spacy-model-{parser.PARSER}-{parser.VERSION}-0.tar.bz2"


@pytest.fixture
def channel(server, cache, monkeypatch):
    """A conda channel whose parser is one empty file."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        folder = f"site-packages/{parser.PARSER}/{parser.PARSER}-{parser.VERSION}"
        archive.addfile(tarfile.TarInfo(f"{folder}/config.cfg"))
    record = {
        "name": f"spacy-model-{parser.PARSER}",
        "version": parser.VERSION,
        "build": "0",
        "build_number": 0,
        "sha256": hashlib.sha256(packed.getvalue()).hexdigest(),
    }
    index = json.dumps({"packages": {PACKAGE: record}}).encode()
    server.files = {"repodata.json": index, PACKAGE: packed.getvalue()}
    monkeypatch.setattr(parser, "CHANNEL", f"{server.url}/channel")
    return server


@pytest.mark.parametrize("fault", [503, "stall"])
def test_the_parser_arrives_despite_a_passing_fault(channel, fault, monkeypatch):
    if fault == "stall":
        monkeypatch.setattr(parser, "TIMEOUT", 1)
    channel.faults = {("GET", name): [fault] for name in channel.files}
    assert (parser.fetch_parser() / "config.cfg").is_file()
    assert not any(channel.faults.values())


def test_a_server_that_never_answers_ends_the_fetch(channel, monkeypatch):
    monkeypatch.setattr(parser, "RETRIES", 0)
    monkeypatch.setattr(parser, "TIMEOUT", 1)
    channel.faults = {("GET", PACKAGE): ["stall"] * 9}
    with pytest.raises(ModelError, match="cannot download the parser"):
        parser.fetch_parser()


def test_the_base_model_arrives_despite_passing_faults(server, tmp_path):
    server.files = {"config.json": b"{}", "spiece.model": b"words", "model.safetensors": b"weights"}
    server.faults = {
        ("HEAD", "config.json"): [503],
        ("HEAD", "spiece.model"): ["stall"],
        ("GET", "config.json"): [503],
        ("GET", "model.safetensors"): ["stall"],
    }
    hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hub")}
    hub |= {"HF_HUB_ETAG_TIMEOUT": "1", "HF_HUB_DOWNLOAD_TIMEOUT": "1"}
    code = "from unnegate.generator.base import *; base_folder('some/model', None, Path('base'))"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | hub, check=True)
    assert {name: (tmp_path / "base" / name).read_bytes() for name in server.files} == server.files
    assert not any(server.faults.values())
