"""Asking a writer about each edit."""

import sys
from dataclasses import replace

from unnegate import documents
from unnegate.cli import findings, streams
from unnegate.errors import InputError
from unnegate.rewriting import Change, Rewrite
from unnegate.rewriting.files import File


class Review:
    """Asks on standard error, and reads the answers from standard input."""

    def __init__(self) -> None:
        self.over = False
        self.stop: KeyboardInterrupt | None = None

    def choose(self, file: File, result: Rewrite) -> list[Change]:
        """Return the edits that the writer accepts. Those before quitting or Ctrl-C count."""
        accepted = []
        try:
            for change in result.changes:
                colour = streams.wants_colour(sys.stderr)
                sys.stderr.write(findings.in_context(file.name, result.original, change, colour))
                if chosen := self._decide(file, result, change):
                    accepted.append(chosen)
        except (EOFError, KeyboardInterrupt) as end:
            self.over, self.stop = True, end if isinstance(end, KeyboardInterrupt) else None
        return accepted

    def _decide(self, file: File, result: Rewrite, change: Change) -> Change | None:
        while True:
            answer = _ask("Apply? [y]es, [n]o, [e]dit, [q]uit: ").lower()
            if answer in ("y", "yes", "n", "no"):
                return change if answer[0] == "y" else None
            if answer in ("q", "quit"):
                raise EOFError
            if answer in ("e", "edit") and (words := _ask("Your words for the marked ones: ")):
                own = replace(change, new=words, confidence=None)
                try:
                    words.encode(file.source.encoding)
                    documents.read(result.apply([own]), file.format, file.name)
                except (InputError, UnicodeError) as error:
                    streams.note(f"Those words would break the file: {error}")
                else:
                    return own


def _ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        print(file=sys.stderr)
    if not line:
        raise EOFError
    return line.strip()
