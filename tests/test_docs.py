"""Runs the examples in README.md and docs/.

A page's examples run in order, in one empty folder.

- ``console`` block: each ``$ command`` runs in bash and must succeed. The lines below it are
  what it prints, standard error included. Spacing is ignored, ``...`` stands for any text, a
  decimal from 0 to 1 may be 0.05 off (confidences differ between processors), and a command
  with no lines below may print anything.
- ``python`` block: runs, sharing its names with the page's other blocks.
- ``pycon`` block: runs as a doctest, with the same names and the same matching.
- Any other block, ``sh`` among them, is not run: use one for installation, servers, big data
  and long training. To keep a Python block from running, open it with ``python no-run``.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

CHANCE = re.compile(r"(?<![\d.])(0\.\d+|1\.0+)(?!\.?\d)")


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags=0):
        want, got = (" ".join(text.split()) for text in (want, got))
        parts = (".*?".join(map(re.escape, part.split("..."))) for part in CHANCE.split(want)[::2])
        found = re.fullmatch(CHANCE.pattern.join(parts), got)
        return bool(found) and all(
            abs(float(shown) - float(printed)) <= 0.05
            for shown, printed in zip(CHANCE.findall(want), found.groups(), strict=True)
        )


def examples(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [t for t in tokens if t.type == "fence" and t.info in ("console", "python", "pycon")]


def run_console(block, place):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, shown in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, f"{place}: {command}\n{done.stdout}"
        matches = not shown.strip() or Checker().check_output(shown, done.stdout)
        assert matches, f"{place}: {command}\nshown:\n{shown}\nprinted:\n{done.stdout}"


def run_doctest(block, place, names):
    test = doctest.DocTestParser().get_doctest(block, names, place, place, 0)
    report = []
    results = doctest.DocTestRunner(Checker(), verbose=False).run(
        test, out=report.append, clear_globs=False
    )
    assert not results.failed, "".join(report)
    names.update(test.globs)


@pytest.fixture(scope="module", autouse=True)
def models(cli):
    """Fetch the models first, so that no example prints the notes of a first run."""
    assert cli("models", "fetch").exit_code == 0


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_do_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in examples(page):
        place = f"{page.name}:{block.map[0] + 1}"
        if block.info == "console":
            run_console(block.content, place)
        elif block.info == "pycon":
            run_doctest(block.content, place, names)
        else:
            exec(compile(block.content, place, "exec"), names)


@pytest.mark.parametrize("command", ["interpret", "analyze", "rewrite", "check", "serve"])
def test_the_reference_names_every_option(cli, command):
    pages = "".join(
        (ROOT / "docs" / name).read_text("utf-8") for name in ("cli.md", "rewrite.md", "serve.md")
    )
    options = set(re.findall(r"--[a-z-]+", cli(command, "--help").stdout))
    assert {option for option in options if f"`{option}" not in pages} == set()


@pytest.mark.parametrize(
    ("printed", "matches"),
    [("a 0.97 b 2.5", True), ("a 0.80 b 2.5", False), ("a 0.99 b 2.6", False)],
)
def test_a_figure_on_a_page_must_be_near_the_real_one(printed, matches):
    assert Checker().check_output("a  0.99 ... 2.5\n", printed) == matches
