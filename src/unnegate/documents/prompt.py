"""A prompt for a language model: Markdown among XML-like tags, whose content may be indented."""

import re
from collections.abc import Iterator

from unnegate.documents import markdown
from unnegate.documents.parts import Part, Skipped

_VOCABULARY = re.compile(r"\s*+(?:<\?xml[^<>]*+>\s*+)?<(?:!DOCTYPE|\w[^<>]*\sxmlns\b)")


def parts(text: str) -> Iterator[Part]:
    """Yield the instructions, and leave out examples and code."""
    if _VOCABULARY.match(text):
        return iter([Skipped(0, len(text), "XML with a vocabulary of its own, which is no prompt")])
    return markdown.parts(text, in_doubt=True)
