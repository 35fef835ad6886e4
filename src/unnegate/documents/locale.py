"""A JSON locale file, as i18next, FormatJS, Flutter and browser extensions have them."""

import re
from collections.abc import Iterator

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from unnegate.documents.messages import message
from unnegate.documents.parts import Comment, Malformed, Part, Skipped
from unnegate.tokens import word_set

_MESSAGES = word_set("message defaultMessage translation string")
_DESCRIBING = word_set("""
    description placeholders id context meaning comment comments developer_comment note notes
    character_limit tags file start end line col""")
#: Keys under which a file describes itself, as ``@title`` and ``title___DESCRIPTION`` do.
_METADATA = re.compile(r"[@$][^\d\s]|//|_++comment|.*__(?:description|comment)$", re.IGNORECASE)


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
    # Elsewhere, as in {"error": {"message": …, "description": …}}, users may see both strings.
    entries = (pair for top in tree.root_node.named_children for pair in _pairs(top))
    all_have_notes = all(_is_message(pair.children[-1]) for pair in entries)
    while waiting:
        node = waiting.pop()
        if node.type == "string":
            yield from message(text, node.start_byte + 1, node.end_byte - 1)
        elif node.type == "comment":
            yield Comment(node.start_byte, node.end_byte)
        elif node.type == "pair":
            waiting += [] if _METADATA.match(_key(node)) else node.named_children[1:]
        else:
            notes = _notes(node)
            waiting += (each for each in node.named_children if each not in notes)
            for note in () if all_have_notes else notes:
                yield Skipped(note.start_byte, note.end_byte, "what may be a note for translators")


def _pairs(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type == "pair"]


def _is_message(node: Node) -> bool:
    """Tell an object that holds one message, and perhaps strings that describe it."""
    keys = set(map(_key, _pairs(node)))
    return bool(keys & _MESSAGES) and keys - _MESSAGES <= _DESCRIBING


def _notes(node: Node) -> list[Node]:
    pairs = _pairs(node) if _is_message(node) else []
    return [each for each in pairs if _key(each) not in _MESSAGES]


def _key(pair: Node) -> str:
    return (pair.children[0].text or b"").decode()[1:-1]


def _fault(node: Node) -> Node:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    return node
