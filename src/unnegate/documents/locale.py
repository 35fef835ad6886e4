"""A JSON locale file, as i18next, FormatJS, Flutter and browser extensions have them."""

import re
from collections.abc import Iterator

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from unnegate.documents.messages import message
from unnegate.documents.parts import Comment, Malformed, Part, Skipped

_MESSAGES = {b'"message"', b'"defaultMessage"', b'"translation"'}
_DESCRIBING = {b'"description"', b'"placeholders"', b'"id"', b'"context"', b'"meaning"'}
#: Keys under which a file describes itself, as ``@title`` and ``title___DESCRIPTION`` do.
_METADATA = re.compile(rb'"(?:[@$]|//|_++comment|.*__(?:description|comment)"$)', re.IGNORECASE)


def parts(text: str) -> Iterator[Part]:
    """Yield each string value. Keys are left out, and so are notes for translators."""
    # One byte for each character, so that the parser's offsets are those of the text.
    tree = Parser(Language(tree_sitter_json.language())).parse(text.encode("ascii", "replace"))
    waiting = [tree.root_node]
    if tree.root_node.has_error:
        line = text.count("\n", 0, _fault(tree.root_node).start_byte) + 1
        raise Malformed(line, "this is not valid JSON")
    values = [each.type for each in tree.root_node.named_children if each.type != "comment"]
    if values not in ([], ["object"]):
        yield Skipped(0, len(text), "JSON that is not one object, and so may be data")
        return
    while waiting:
        node = waiting.pop()
        if node.type == "string":
            yield from message(text, node.start_byte + 1, node.end_byte - 1)
        elif node.type == "comment":
            yield Comment(node.start_byte, node.end_byte)
        else:
            waiting += _content(node)


def _content(node: Node) -> list[Node]:
    """Return the children to read. Beside a ``message``, strings describe that message."""
    children = node.named_children
    if node.type == "pair":
        return [] if _METADATA.match(_key(node)) else children[1:]
    keys = {_key(each) for each in children if each.type == "pair"}
    only = keys & _MESSAGES if keys - _MESSAGES <= _DESCRIBING else None
    return [each for each in children if not only or each.type != "pair" or _key(each) in only]


def _key(pair: Node) -> bytes:
    return pair.children[0].text or b""


def _fault(node: Node) -> Node:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    return node
