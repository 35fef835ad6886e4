"""The generator's answers, for writers who ask for them."""

import threading
from dataclasses import replace
from typing import Any

from unnegate import generator
from unnegate.annotation.tasks import Task

#: Lower than elsewhere, because a writer and then a judge check every suggestion.
_MIN_CONFIDENCE = 0.5


class Suggester:
    """Loads the generator on first use, and serves one request at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._interpreter: Any = None

    def __call__(self, task: Task) -> list[dict[str, Any]]:
        """Return the text and relation of each interpretation that is more likely true than not."""
        from unnegate.interpretation.interpreter import Interpreter

        with self._lock:
            self._interpreter = self._interpreter or Interpreter(generator.load())
            (record,) = self._interpreter.interpret(
                [replace(task.record, negations=(task.negation,))], _MIN_CONFIDENCE
            )
        found = record.negations[0].interpretations
        return [{"text": each.text, "relation": each.relation} for each in found]
