"""Whole runs with the real parser: results, resuming, and the two engines."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
from functools import partial
from operator import call

import pytest
from filelock import FileLock

from unnegate import runner
from unnegate.errors import InputError, ModelError
from unnegate.mining import run, shards
from unnegate.mining.signature import Toolchain
from unnegate.records import Record

#: With shards this small, each page is one.
mine = partial(run.mine, shard_size=1)


@pytest.fixture
def source(tmp_path, wiki):
    (tmp_path / "wiki.xml").write_bytes(wiki)
    return tmp_path / "wiki.xml"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="module")
def expected(tmp_path_factory, wiki, results):
    folder = tmp_path_factory.mktemp("expected")
    (folder / "wiki.xml").write_bytes(wiki)
    mine([folder / "wiki.xml"], folder / "out")
    return results(folder / "out")


@pytest.fixture
def mined(monkeypatch):
    """The titles of the pages that this process mines."""
    titles = []

    def spy(parser, tools, shard):
        titles.extend(page.title for page in shard.pages)
        return shards.mine_shard(parser, tools, shard)

    monkeypatch.setattr(run, "mine_shard", spy)
    return titles


def test_a_record_has_its_origin_context_and_analysis(expected):
    row = json.loads(expected["all.jsonl"].splitlines()[0])
    assert (row["title"], row["page_id"], row["tokens"]) == ("Baker", "1", 7)
    assert (row["before"], row["after"]) == ("The baker lives here.", "It is wet.")
    assert row["text"] == "The baker does not like rain."
    (negation,) = Record.from_dict(row).negations
    assert (negation.cue, negation.type, negation.root) == (((15, 18),), "verbal", True)
    assert negation.counterpart == "The baker likes rain."
    assert [slot.template for slot in negation.slots] == ["___ likes rain.", "The baker likes ___."]


def test_verbs_are_counted_across_shards(expected):
    assert expected["selected.jsonl"] == expected["all.jsonl"]
    stats = json.loads(expected["stats.json"])
    assert stats["verbs"] == [{"verb": "like", "count": 8}]
    assert stats["slots_per_negation"] == {"2": 8}
    assert stats["signature"]["text"] in expected["summary.txt"].decode()


def test_the_command_counts_what_it_keeps_and_drops(cli, dump_of, rows, source, out):
    text = (
        "The team didn’t win the game. The team cannot win the cup. It has no coach. "
        "It is {{x}} safe. Why did the team not win the game? It rained. "
        "The team did not win because it rained. They did not win and they did not lose."
    )
    source.write_bytes(dump_of(("A", text), ("B", "#REDIRECT [[A]]"), ("C", "{{a|" * 99)))
    result = cli("mine", source, "-o", out, "--workers", 1, "--min-verb-count", 2)
    assert result.stdout == (out / "summary.txt").read_text()
    stats = json.loads((out / "stats.json").read_text())
    assert stats["pages"] == {"read": 3, "mined": 1, "skipped": {"redirect": 1, "unparsable": 1}}
    assert stats["sentences"] == {"total": 7, "negated": 6, "dropped": {"unknown template": 1}}
    assert stats["negations_per_sentence"] == {"1": 5, "2": 1}
    assert stats["types"] == {"verbal": 6, "nominal": 1, "adjectival": 0, "other": 0}
    assert [step["remaining"] for step in stats["filters"]] == [7, 6, 5, 5, 5, 5, 5, 4, 3, 2]
    assert [row["text"] for row in rows(out / "selected.jsonl")] == [
        "The team didn’t win the game.",
        "The team cannot win the cup.",
    ]


def test_a_report_never_replaces_the_statistics_that_it_reads(cli, expected, out, results):
    out.mkdir()
    for name, data in expected.items():
        (out / name).write_bytes(data)
    (copy := out.parent / "copy.jsonl").write_bytes(expected["all.jsonl"])
    stats = out / "stats.json"
    for given in ([out], [out / "all.jsonl"], [copy, "--mining", out], [copy, "--mining", stats]):
        assert "would overwrite" in cli("corpus", "stats", *given, "-o", stats).stderr
    assert results(out) == expected
    assert "26 or more" in cli("corpus", "stats", out).stdout


def test_selecting_again_parses_nothing(cli, source, out, mined, rows):
    first = mine([source], out)
    mined.clear()
    second = mine([source], out, run.Filters(max_per_verb=3))
    assert len(rows(out / "selected.jsonl")) == 3
    assert first["signature"]["text"] != second["signature"]["text"]
    source.unlink()
    assert cli("mine", "-o", out, "--exclude-words", "Baker, sailor").exit_code == 0
    assert len(rows(out / "selected.jsonl")) == 6
    assert mined == []


def test_a_killed_run_redoes_only_unfinished_shards(source, out, mined, expected, results):
    script = (
        "import os, sys; from unnegate.mining.run import mine\n"
        "from unnegate.mining.workspace import Workspace\n"
        "save = Workspace.save\n"
        "Workspace.save = lambda s, m: os.kill(os.getpid(), 9) if 'Doctor' in m.lines[0] "
        "else save(s, m)\n"
        "mine([sys.argv[1]], sys.argv[2], shard_size=1)"
    )
    assert subprocess.run([sys.executable, "-c", script, source, out]).returncode == -signal.SIGKILL
    assert results(out) == {}
    mine([source], out)
    assert mined == ["Doctor", "Painter", "Driver", "Singer"]
    assert results(out) == expected


def test_a_cut_dump_keeps_its_work_and_never_looks_complete(
    source, out, wiki, mined, expected, results
):
    source.write_bytes(wiki[: wiki.index(b"Singer")])
    with pytest.raises(InputError, match="after the page 'Driver'"):
        mine([source], out)
    assert results(out) == {}
    with pytest.raises(InputError, match="no finished run"):
        run.reselect(out)
    mined.clear()
    source.write_bytes(wiki)
    mine([source], out)
    assert (mined, results(out)) == (["Singer"], expected)


def test_a_failed_update_sets_the_earlier_results_aside(source, out, wiki, expected, results):
    mine([source], out)
    source.write_bytes(wiki[:-20])
    with pytest.raises(InputError):
        mine([source], out)
    assert results(out) == {f"{name}.previous": data for name, data in expected.items()}


def test_changed_input_is_noticed_at_the_same_size_and_time(source, out, wiki, mined, rows):
    mine([source], out)
    mined.clear()
    status = source.stat()
    source.write_bytes(wiki.replace(b"baker", b"miner"))
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    mine([source], out)
    assert mined == ["Baker"]
    assert rows(out / "all.jsonl")[0]["text"] == "The miner does not like rain."
    assert len(list(out.glob(".work/shards/*/*"))) == 8


def test_a_source_that_changes_during_the_run_is_an_error(source, out):
    def touch(task, *_):
        if task == "Mining":
            os.utime(source, (0, 0))

    with pytest.raises(InputError, match="changed during the run"):
        mine([source], out, progress=touch)


def test_half_a_surrogate_pair_costs_only_its_sentence(tmp_path, out, rows):
    row = {"title": "Cut \ud83d", "text": "It is not \ud83d here. It is not wet."}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    mine([tmp_path / "a.jsonl"], out)
    assert [(r["title"], r["text"]) for r in rows(out / "all.jsonl")] == [
        ("Cut \ud83d", "It is not wet.")
    ]


def test_another_parser_redoes_everything(source, out, mined, monkeypatch):
    mine([source], out)
    for module in (run, shards):
        monkeypatch.setattr(module, "toolchain", lambda _: Toolchain("0", "other"))
    assert mine([source], out)["signature"]["parser"] == "other"
    assert len(mined) == 16


def test_a_worker_with_other_tools_is_refused():
    with pytest.raises(ModelError, match=r"the run began with unnegate 0\.0"):
        shards.mine_shard(None, Toolchain("0.0", "other"), shards.Shard("key", []))


def test_a_damaged_shard_is_redone(source, out, mined, expected, results):
    mine([source], out)
    next(out.glob(".work/shards/*/*")).write_bytes(b"")
    mine([source], out)
    assert (len(mined), results(out)) == (9, expected)


def test_nothing_is_overwritten_unasked(source, out, tmp_path, results, rows):
    out.mkdir()
    (out / "all.jsonl").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        mine([source], out)
    assert results(out) == {"all.jsonl": b"mine"}
    mine([source], out, overwrite=True)
    other = tmp_path / "other.txt"
    other.write_text("It is not safe.")
    with pytest.raises(InputError, match="different input"):
        mine([other], out)
    with pytest.raises(InputError, match="would be overwritten"):
        mine([out / "all.jsonl"], out, overwrite=True)
    mine([other], out, overwrite=True)
    assert [row["title"] for row in rows(out / "all.jsonl")] == ["other.txt"]


def test_an_unfinished_run_is_not_discarded_unasked(source, out, wiki, tmp_path):
    (other := tmp_path / "other.txt").write_text("It is not safe.")
    source.write_bytes(wiki[: wiki.index(b"Singer")])
    with pytest.raises(InputError, match="after the page"):
        mine([source], out)
    with pytest.raises(InputError, match=r"wiki\.xml is not among"):
        mine([other], out)
    assert len(list(out.glob(".work/shards/*/*"))) == 7


def test_a_run_that_mined_nothing_is_in_nobodys_way(source, out, tmp_path):
    (broken := tmp_path / "broken.jsonl").write_text("{")
    with pytest.raises(InputError, match="line 1"):
        mine([broken], out)
    assert mine([source], out)["negations"] == 8


def test_a_shared_name_or_part_is_not_the_same_input(out, tmp_path):
    first, second = tmp_path / "a/data.txt", tmp_path / "b/data.txt"
    for path in (first, second):
        path.parent.mkdir()
        path.write_text(f"Plan {path.parent.name} is not safe.")
    mine([first], out)
    with pytest.raises(InputError, match="different input"):
        mine([second], out)
    mine([first, second], out)
    with pytest.raises(InputError, match="different input"):
        mine([first], out)
    moved = first.parent.rename(tmp_path / "c") / "data.txt"
    mine([moved, second], out)
    moved.write_text("It is not hot. It is not cold.")
    assert mine([moved, second], out)["negations"] == 3


def test_a_busy_or_newer_folder_is_refused(source, out):
    mine([source], out)
    with FileLock(out / ".work/lock"), pytest.raises(InputError, match="another run"):
        mine([source], out)
    (out / ".work/manifest.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer unnegate"):
        mine([source], out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.xml"], "does not exist"),
        ([], "no finished run"),
        (["wiki.xml", "--parser", "nonesuch"], "cannot load the parser"),
        (["wiki.xml", "--min-tokens", 40], "no sentence has"),
    ],
)
def test_a_bad_command_is_one_line_and_writes_nothing(
    cli, source, out, monkeypatch, arguments, message
):
    monkeypatch.chdir(source.parent)
    result = cli("mine", *arguments, "-o", out)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr
    assert not out.exists()


def test_a_corpus_without_negation_gives_empty_results(tmp_path, out):
    (tmp_path / "a.txt").write_text("All is well.")
    assert mine([tmp_path / "a.txt"], out)["negations"] == 0
    assert (out / "selected.jsonl").read_bytes() == b""


def test_a_small_input_is_told_which_option_selects_it(cli, tmp_path, out):
    (tmp_path / "a.txt").write_text("The baker does not like rain.")
    result = cli("mine", tmp_path / "a.txt", "-o", out, "--workers", 1)
    assert result.exit_code == 0
    assert "--min-verb-count 0" in result.stderr
    assert "Nothing is selected" not in cli("mine", "-o", out, "--min-verb-count", 0).stderr
    assert "The baker" in (out / "selected.jsonl").read_text()


def test_a_process_pool_gives_the_same_bytes(source, out, expected, results):
    mine([source], out, workers=2)
    assert results(out) == expected


def test_dask_gives_the_same_bytes_and_outlives_a_worker(source, out, expected, results, tmp_path):
    from distributed import LocalCluster

    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=2,
        silence_logs=logging.CRITICAL,
        **loopback,
    ) as cluster:
        address = cluster.scheduler_address
        script = f"mkdir '{tmp_path}/died' && kill -9 $PPID; printf done"
        kill_once = partial(subprocess.check_output, ["sh", "-c", script])
        assert list(runner.map_shards(call, [kill_once], scheduler=address)) == [b"done"]
        cluster.wait_for_workers(2, 300)  # Closing it while it starts a worker can time out.
        mine([source], out, scheduler=address)
        assert results(out) == expected
        with pytest.raises(ValueError, match="'x'"):
            list(runner.map_shards(int, ["x"], scheduler=address))


def test_a_cluster_without_workers_or_scheduler_does_not_hang(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(runner, "NO_WORKER_SECONDS", 0)
    with (
        LocalCluster(host="127.0.0.1", n_workers=0, dashboard_address="127.0.0.1:0") as cluster,
        pytest.raises(runner.WorkerError, match="no worker"),
    ):
        list(runner.map_shards(abs, [1], scheduler=cluster.scheduler_address))
    monkeypatch.setattr(runner, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(runner.WorkerError, match="cannot reach"):
        deaf.bind(("127.0.0.1", 0))
        list(runner.map_shards(abs, [1], scheduler=f"127.0.0.1:{deaf.getsockname()[1]}"))
