"""Wikitext as paragraphs of prose, in linear time.

Nothing that may carry meaning vanishes: what cannot be rendered leaves a hole, and the sentence
round a hole is dropped later.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5

from unnegate.errors import InputError
from unnegate.mining import templates

# Unicode noncharacters, which are set aside for a program's own use.
TEMPLATE_HOLE, MARKUP_HOLE = "\ufdd0", "\ufdd1"
#: Stands where a footnote or image was, so that the markup on its two sides stays apart.
_GONE = "\ufdd2"
#: MediaWiki itself stops expanding templates at a depth of this order.
MAX_DEPTH = 40

_OPAQUE = (
    "ref|references|nowiki|math|chem|ce|code|tt|kbd|samp|pre|source|syntaxhighlight|gallery|poem"
    "|imagemap|timeline|score|graph|hiero|mapframe|maplink|inputbox|categorytree|templatedata"
    "|includeonly|s|del|strike|ul|ol|dl|center|figure|figcaption|script|style|h[1-6]"
)
_OPENER = re.compile(
    rf"<!--|<({_OPAQUE}|div(?=[^<>]*caption))(?![\w-])[^<>]*+>", re.IGNORECASE | re.ASCII
)
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*+)[^<>]*+>")
_TAG_TEXT = {
    **dict.fromkeys(("b", "i", "u", "em", "strong", "span", "small", "big", "font", "abbr"), _GONE),
    **dict.fromkeys(("var", "dfn", "cite", "ins", "mark", "bdi", "wbr", "time", "section"), _GONE),
    **dict.fromkeys(("noinclude", "onlyinclude"), _GONE),
    **dict.fromkeys(("p", "div", "blockquote", "hr"), f"\n\n{_GONE}"),
    "br": f"{_GONE} ",
    "q": '"',
}
_SCRIPT = re.compile(r"<(su[bp])>(?:([-−+\d]++)|(st|nd|rd|th))</\1>", re.IGNORECASE | re.ASCII)
_SCRIPTS = {
    "sup": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]++ *+([^\[\]\n]*+)\]")
_BRACKET = re.compile(r"(\{\{|\}\}|\[\[|\]\]|\|)")
_OPENERS = {"}}": "{{", "]]": "[["}
_FLOATING = re.compile(r"\s*(?:thumb(?:nail)?|frame[d]?|left|right|cent(?:er|re))\b", re.IGNORECASE)
#: MediaWiki wants the semicolon, where a browser would find "&reg" in "Smith&regan".
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|(\w{1,32};))")
_SWITCH = re.compile(r"__[A-Z]++__")
_QUOTES = re.compile(r"''+")
#: A footnote is often all that parts two sentences, or has a space before it and a stop after.
_GLUED_SENTENCES = re.compile(rf"{_GONE}(?<=[a-z]{{2}}[.!?]{_GONE}){_GONE}*+(?=[A-Z][a-z ])")
_GAP_BEFORE_MARK = re.compile(rf" (?<![ {_GONE}] )(?:{_GONE} ?)++(?=[.,;:](?:[ {_GONE}]|$))")
#: Not "Notes" or "Sources", which are also prose about music or a river.
_APPENDIX = re.compile(
    r"(?:references?|footnotes?|citations|bibliography|works cited|further reading"
    r"|notes and references|see also|related pages|external links?|other websites)",
    re.IGNORECASE,
)
_BLANKS = f" \t{_GONE}"
_INVISIBLE = dict.fromkeys(map(ord, f"{_GONE}\u00ad\u200b\u200e\u200f\u2060\ufeff"))


class UnparsableError(InputError):
    """A page's brackets nest too deeply, or too many are never closed."""


def paragraphs(wikitext: str) -> list[str]:
    """Return a page's paragraphs. An empty one marks a heading, list or table between two."""
    text = "".join(_outside_opaque_tags(wikitext.replace("\r\n", "\n")))
    text = _SCRIPT.sub(lambda m: m[3] or m[2].translate(_SCRIPTS[m[1].lower()]), text)
    text = _SWITCH.sub(_GONE, _TAG.sub(_tag, text))
    text = _EXTERNAL_LINK.sub(_external_link, text)
    return list(map(_paragraph, _blocks(_expand(text))))


def _paragraph(lines: list[str]) -> str:
    text = " ".join(map(_unquote, lines))
    text = _GAP_BEFORE_MARK.sub("", _GLUED_SENTENCES.sub(" ", text))
    return " ".join(_ENTITY.sub(_entity, text).translate(_INVISIBLE).split())


def _entity(found: re.Match[str]) -> str:
    return html5.get(found[1], found[0]) if found[1] else html.unescape(found[0])


def _external_link(link: re.Match[str]) -> str:
    """Return the label. With none, a link is a footnote unless it stands where a word would."""
    before = link.string[max(link.start() - 2, 0) : link.start()]
    return link[1] or (MARKUP_HOLE if before[:1].isalnum() and before[1:] == " " else _GONE)


def _outside_opaque_tags(text: str) -> Iterator[str]:
    """Replace comments and the tags whose content is not prose, before any bracket is read."""
    at, never_closed = 0, set()
    while opener := _OPENER.search(text, at):
        yield text[at : opener.start()]
        name, at = (opener[1] or "").lower(), opener.end()
        if name and opener[0].endswith("/>"):
            yield _GONE
            continue
        closing = re.compile(rf"</{name}\s*>" if name else r"-->|\Z", re.IGNORECASE)
        closer = None if name in never_closed else closing.search(text, at)
        if closer is None:
            never_closed.add(name)
            at = end if (end := text.find("\n", at)) >= 0 else len(text)
            yield MARKUP_HOLE
            continue
        content, at = text[at : closer.start()], closer.end()
        if name == "nowiki":
            yield re.sub(r"[^\w\s&;]", lambda mark: f"&#{ord(mark[0])};", content) or _GONE
        else:
            yield _GONE if name in ("", "ref") else MARKUP_HOLE
    yield text[at:]


def _tag(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name == "table":
        return "\n|}\n" if tag[1] else "\n{|\n"
    return _TAG_TEXT.get(name, MARKUP_HOLE)


@dataclass(slots=True)
class _Frame:
    """An open template or link: the pieces of each of its parts so far."""

    opener: str
    parts: list[list[str]] = field(default_factory=lambda: [[]])

    def close(self) -> str:
        parts = ["".join(pieces) for pieces in self.parts]
        parts[0] = parts[0].replace(_GONE, "").strip()
        if self.opener == "[[":
            return _link(parts)
        text = templates.render(parts)
        return TEMPLATE_HOLE if text is None else _GONE + text

    def abandon(self) -> str:
        """Give up the paragraph in which a bracket is left open: it may be a caption."""
        _, gap, rest = "|".join(map("".join, self.parts)).partition("\n\n")
        return MARKUP_HOLE + gap + rest


def _expand(text: str) -> str:
    """Render templates and links, innermost first."""
    stack = [_Frame("")]

    def pop(closed: bool) -> None:
        frame = stack.pop()
        stack[-1].parts[-1].append(frame.close() if closed else frame.abandon())

    for token in _BRACKET.split(text):
        if token == "|" and len(stack) > 1:
            stack[-1].parts.append([])
        elif token in ("{{", "[["):
            if len(stack) > MAX_DEPTH:
                raise UnparsableError(f"more than {MAX_DEPTH} brackets are open at once")
            stack.append(_Frame(token))
        elif token in _OPENERS and stack[-1].opener == _OPENERS[token]:
            pop(closed=True)
        elif token == "}}" and any(frame.opener == "{{" for frame in stack):
            while stack[-1].opener == "[[":
                pop(closed=False)
            pop(closed=True)
        else:
            stack[-1].parts[-1].append(token)
    while len(stack) > 1:
        pop(closed=False)
    return "".join(stack[0].parts[0])


def _link(parts: list[str]) -> str:
    target, labels = parts[0], parts[1:]
    prefix, colon, rest = target.partition(":")
    namespace = prefix.strip().lower() if colon else None
    if namespace in ("file", "image"):
        # An image in the run of the text is a symbol that the sentence needs.
        return _GONE if any(map(_FLOATING.match, labels)) else MARKUP_HOLE
    if namespace == "category":
        return _GONE
    if any(labels):
        return _GONE + "|".join(labels)
    if "#" in target or "\n" in target or (colon and rest[:1] != " " and not prefix[-1:].isdigit()):
        return MARKUP_HOLE
    return _GONE + target.replace("_", " ")


def _blocks(text: str) -> Iterator[list[str]]:
    """Yield the lines of each paragraph, and no lines for whatever else stands between them."""
    lines: list[str] = []
    tables = appendix = 0
    for raw in text.split("\n"):
        line = raw.strip(_BLANKS)
        level = len(line) - len(line.lstrip("="))
        if level:
            # Some tables are closed by a template, but none runs past a heading.
            tables = 0
            if not appendix or level <= appendix:
                appendix = level if _APPENDIX.fullmatch(line.strip(f"={_BLANKS}")) else 0
        elif line.lstrip(f":{_BLANKS}").startswith("{|") or (not tables and line[:2] == "|-"):
            tables += 1
        elif line.startswith("|}"):
            tables = max(tables - 1, 0)
        # Templates on a line of their own are boxes, unless they interrupt a sentence.
        unfinished = bool(lines) and lines[-1].rstrip(f"\"'”’){_BLANKS}")[-1:] not in ".!?:"
        box = not unfinished and not line.strip(TEMPLATE_HOLE + MARKUP_HOLE + _BLANKS)
        other = tables or appendix or raw[:1] == " " or line.startswith((*"=*#:;|!", "----"))
        if line and not box and not other:
            lines.append(line)
        elif line or not unfinished or _GONE not in raw:
            if lines:
                yield lines
                lines = []
            if line:
                yield []
    if lines:
        yield lines


def _unquote(line: str) -> str:
    """Remove the apostrophes that mark italics and bold, and keep the others."""
    runs = [len(run) for run in _QUOTES.findall(line)]
    italics, bolds = sum(n == 2 or n > 4 for n in runs), sum(n > 2 for n in runs)
    if italics % 2 and bolds % 2:
        # As in: ''Titanic'''s captain
        line = re.sub(r"(?<=[^\s'])'''(?=\w)", "&#39;''", line, count=1)
    return _QUOTES.sub(lambda run: "'" if len(run[0]) in (4, 6) else "", line)
