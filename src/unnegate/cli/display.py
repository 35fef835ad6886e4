"""Records as a person reads them in a terminal."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from typer import style

from unnegate.cli.streams import harmless
from unnegate.formats.writers import quote
from unnegate.generator.edits import changes
from unnegate.records import Negation, Record, Span

_CUE: dict[str, Any] = {"fg": "red", "bold": True}
_NEW: dict[str, Any] = {"fg": "green", "bold": True}


def printable(text: str) -> str:
    """Return text on one line, and with no character that a terminal would obey."""
    return harmless(re.sub(r"\s+", " ", text))


class Display:
    """Lays out the negations of a record, each under its sentence."""

    def __init__(self, interpreted: bool, colour: bool) -> None:
        self.interpreted, self.colour = interpreted, colour

    def blocks(self, record: Record, show_affirmative: bool) -> Iterator[str]:
        """Yield a block of lines for each negation."""
        if show_affirmative and not record.negations:
            yield f"{printable(record.text)}\n  {self._dim('no negation')}\n"
        sentences = Counter(negation.sentence for negation in record.negations)
        for negation in record.negations:
            start, end = negation.sentence
            cue = [(first - start, last - start) for first, last in negation.cue]
            lines = [self._mark(record.text[start:end], cue, _CUE)]
            if not self.interpreted:
                lines += self._analysis(record.text, negation)
            else:
                if sentences[negation.sentence] > 1:
                    lines[0] += self._dim(f"  [{_cue_in_place(record.text, negation)}]")
                lines += self._answers(record.text[start:end], negation)
            yield "\n  ".join(lines) + "\n"

    def _answers(self, sentence: str, negation: Negation) -> Iterator[str]:
        for each in negation.interpretations:
            new = [span for _, span in changes(sentence, each.text, gap=1)]
            notes = [each.relation, *["generic"] * each.generic]
            notes += [] if each.confidence is None else [f"{each.confidence:.2f}"]
            remark = self._dim(f"({', '.join(notes)})")
            yield f"→ {self._mark(each.text, new, _NEW)}  {remark}"
        if not negation.interpretations:
            yield self._dim(f"no answer: {negation.abstained}")

    def _analysis(self, text: str, negation: Negation) -> Iterator[str]:
        kind = f"{negation.type}{', root' if negation.root else ''}"
        parsed = negation.form == "word"
        rows = [
            ("cue", f"{quote(text, negation.cue)} ({kind if parsed else negation.form})"),
            ("denied", quote(text, negation.denied, "; ")),
            ("scope", quote(text, negation.scope) if parsed else ""),
            ("opposite", negation.counterpart or ""),
            *(("slot", f"{slot.template} ({slot.dep})") for slot in negation.slots),
            ("skipped", negation.abstained or ""),
        ]
        return (f"{self._dim(name.ljust(9))} {printable(value)}" for name, value in rows if value)

    def _mark(self, text: str, spans: Iterable[Span], look: dict[str, Any]) -> str:
        if not self.colour:
            return printable(text)
        pieces, done = [], 0
        for start, end in spans:
            pieces += [printable(text[done:start]), style(printable(text[start:end]), **look)]
            done = end
        return "".join(pieces) + printable(text[done:])

    def _dim(self, text: str) -> str:
        return style(text, dim=True) if self.colour else text


def _cue_in_place(text: str, negation: Negation) -> str:
    """Return the cue's whole word and the next, which tell it from the sentence's other cues."""
    (first, last), (start, end) = negation.sentence, negation.cue[0]
    left = re.split(r"\W", text[max(first, start - 20) : start])[-1]
    right = re.match(r"\s*[\w'’-]*", text[end : min(last, end + 30)])
    return printable(left + text[start:end] + (right[0] if right else "")).strip()
