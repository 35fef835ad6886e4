"""MDX: Markdown with components, in which an indent never makes code."""

from collections.abc import Iterator

from unnegate.documents import markdown
from unnegate.documents.parts import Part


def parts(text: str) -> Iterator[Part]:
    """Yield the prose, and leave out imports, exports and expressions too."""
    return markdown.parts(text, indented_code=False)
