"""How long the generator's threads wait for each other before they sleep.

One step of the model is a thousand small operations. Left to itself, GNU OpenMP either sleeps
after each, which nearly halves the speed, or spins for milliseconds, which is ten times as slow
beside another busy program. It takes its settings from the environment, once, as it loads.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

#: Without the policy, the count is cut to 100 wherever there are more threads than cores.
#: LLVM's and Intel's OpenMP would take the policy to mean for ever, so they get their default.
_SETTINGS = {"OMP_WAIT_POLICY": "active", "GOMP_SPINCOUNT": "600", "KMP_BLOCKTIME": "200"}


@contextmanager
def brief_spins() -> Iterator[None]:
    """Surround an import that may load OpenMP. The user's own settings win."""
    ours = _SETTINGS if sys.platform == "linux" and not _SETTINGS.keys() & os.environ.keys() else {}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            os.environ.pop(name, None)
