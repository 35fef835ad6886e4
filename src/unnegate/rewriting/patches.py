"""A rewrite as a unified diff."""

import io
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from unnegate.rewriting.results import Rewrite

log = logging.getLogger(__name__)
_CONTEXT = 3


def patch(path: Path | None, result: Rewrite) -> Iterator[str]:
    """Yield the lines of a diff that ``patch -p0`` applies.

    A rewrite keeps every line break, so lines pair off by number. To ``patch``, only a line feed
    ends a line.
    """
    old, new = (list(io.StringIO(text, newline="\n")) for text in (result.original, result.text))
    hunks: list[list[int]] = []
    for number in (n for n, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]):
        start, end = max(number - _CONTEXT, 0), min(number + 1 + _CONTEXT, len(old))
        if hunks and start <= hunks[-1][1]:
            hunks[-1][1] = end
        else:
            hunks.append([start, end])
    if hunks:
        name = _name(path) if path else "-"
        yield from (f"--- {name}\n", f"+++ {name}\n")
    for start, end in hunks:
        yield f"@@ -{start + 1},{end - start} +{start + 1},{end - start} @@\n"
        for was, now in zip(old[start:end], new[start:end], strict=True):
            for line in [f" {was}"] if was == now else [f"-{was}", f"+{now}"]:
                yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _name(path: Path) -> str:
    """``patch`` takes no link, nor a name that leads out of its folder."""
    target, here = path.resolve(), Path.cwd().resolve()
    if not target.is_relative_to(here):
        here = Path(target.anchor)
        log.info("%s is outside this folder: apply its diff with patch -p0 -d %s", path, here)
    name = target.relative_to(here).as_posix()
    if re.search(r'[\x00-\x1f"\\\udc80-\udcff]|^ | $', name):
        return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(name)) + '"'
    return name + "\t" * (" " in name)
