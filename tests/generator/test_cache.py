import errno
import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from unnegate.errors import ModelError
from unnegate.generator.adapter import CARD, CONFIG, PACKAGED, WEIGHTS, prepare
from unnegate.models.cache import cached, entries

BUILD = """
import sys, time
from unnegate.models.cache import cached
def build(folder):
    (folder / "first").touch()
    print("building", flush=True)
    time.sleep(float(sys.argv[1]))
    (folder / "second").touch()
assert (cached("model", build) / "second").exists()
"""


def builder(seconds):
    return subprocess.Popen([sys.executable, "-c", BUILD, str(seconds)], stdout=subprocess.PIPE)


def test_two_processes_build_once(cache):
    both = [builder(0.5), builder(0.5)]
    assert sorted(each.communicate()[0].strip() for each in both) == [b"", b"building"]
    assert [each.returncode for each in both] == [0, 0]


def test_a_killed_build_does_not_count(cache):
    with builder(60) as killed:
        killed.stdout.readline()
        killed.kill()
    assert entries() == []
    folder = cached("model", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_a_full_disk_is_one_line_and_leaves_nothing(cache):
    def build(folder):
        (folder / "half").touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(ModelError, match="No space left"):
        cached("model", build)
    assert not list(cache.rglob("half"))


def test_a_failed_download_is_one_line(cache, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        code = f"from unnegate.generator.adapter import *; prepare(Path({str(PACKAGED)!r}))"
        run = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | hub, capture_output=True
        )
    assert b"ModelError: cannot download google/flan-t5-large" in run.stderr.splitlines()[-1]
    assert entries() == []


def test_clearing_spares_the_users_own_files(cli, cache):
    cached("model", lambda folder: (folder / "weights").write_bytes(b"0"))
    (cache / "mine").mkdir()
    assert "model" in cli("models", "list").stdout
    assert cli("models", "clear").exit_code == 0
    assert cli("models", "list").stdout == ""
    assert (cache / "mine").is_dir()


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="is not a model"):
        prepare(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    shutil.copy(PACKAGED / CONFIG, tmp_path)
    (tmp_path / WEIGHTS).touch()
    (tmp_path / CARD).write_text('{"format": 3}')
    with pytest.raises(ModelError, match="upgrade unnegate"):
        prepare(tmp_path)


def test_a_damaged_adapter_is_refused(cache, tiny_base, tmp_path):
    config = {"base_model_name_or_path": str(tiny_base), "r": 4, "lora_alpha": 4}
    (tmp_path / CONFIG).write_text(json.dumps(config))
    (tmp_path / WEIGHTS).write_bytes(b"damaged")
    with pytest.raises(ModelError, match="not a plain LoRA adapter"):
        prepare(tmp_path)


def test_a_cached_model_needs_no_network_and_no_download_library(unnegator):
    unnegator.interpret("It is not known.")
    code = """
import sys, unnegate
def refuse(event, details):
    assert event not in ("socket.connect", "socket.getaddrinfo"), details
sys.addaudithook(refuse)
assert unnegate.interpret("It is not known.").negations[0].interpretations
assert not {"rattler", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
