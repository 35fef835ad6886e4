"""Finding whole sentences without a parser, in time linear in the text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from unnegate.negation.words import word_set
from unnegate.records import Span

#: Abbreviations that lead into what follows them: "Dr. No", "e.g. Paris".
_LEADING = word_set("""
    mr mrs ms mx dr prof rev fr gen col lt capt cpt sgt maj cmdr adm gov sen rep pres hon messrs
    sts mme mlle mt e.g i.e cf viz vs v approx ca incl excl esp lit pron transl a.k.a aka""")
#: Abbreviations only before a number: "No. 5", "Fig. 2".
_NUMBERED = word_set("""
    no nos nr fig figs eq eqs vol vols p pp ch chap sec sect art para op opp ref tab ext tel est
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun
    rs max min fl""")
#: Abbreviations that can also close a sentence: "at Acme Inc. The firm...".
_TRAILING = word_set("""
    etc al inc ltd co corp bros jr sr esq st ave rd blvd dept univ assn govt ft lb lbs oz sq mi
    hr hrs yr yrs ed eds sp spp var subsp ibid misc resp calif fla pvt pty appt apt tbsp tsp pt
    pts wk wks mfg intl natl""")
#: Words that take a capital only at the start of a sentence.
_OPENERS = word_set("""
    the a an he she it we they you this that these those there here his her its our their my your
    but and or so yet however then now if when while although though because since as after
    before in on at by for with from to of what why how who where which no not never nobody
    nothing none neither nor do don does doesn did didn is isn are aren was wasn were can cannot
    could would should please let some many most all each every both also instead later thus
    therefore despite during such other several unlike until once today only""")
#: Words that a lone capital completes, so that it is no initial: "vitamin D", "Elizabeth I".
_LETTERED = word_set("""
    war vitamin vitamins hepatitis influenza type class grade group plan part phase stage section
    appendix annex exhibit schedule figure table option category level size model series block
    building wing gate terminal platform zone room unit row lot apartment suite tier factor
    protein complex chapter volume book act title division medicare generation gen letter point
    line route drive column version team strep os malcolm exit pier deck choice scenario""")
_REIGNING = word_set("""
    elizabeth charles james napoleon francis richard edward henry william george mary peter
    alexander nicholas constantine darius philip louis frederick ferdinand leopold otto paul pius
    malcolm wilhelm catherine isabella""")
#: Words after which a line is plainly unfinished.
_UNFINISHED = word_set("""
    the a an of and or but nor than as its their our your my from with by into between at for to
    whose which whether because if""")
_AUXILIARIES = word_set("""
    is are was were am be been has have had do does did will would can could shall should may
    must not no never cannot t""")
_CONTINUING = _AUXILIARIES - {"no", "do", "never"} | word_set(
    "of and or than to in on at by for with from that which who because"
)

_BLANK = r"[^\S\n\r\v\f\x85\u2028\u2029]"
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_MARGIN = re.compile(rf"(?:{_BLANK}|[>\ufeff])*")
_MARKER = re.compile(
    rf"(?:#{{1,6}}|[-*+–•◦▪‣·]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{2,4}})\)|\d{{1,2}}(?:\.\d{{1,2}})*\.)"
    rf"{_BLANK}+(?:\[[ xX]\]{_BLANK}+)?"
)
_LATER_NUMBER = re.compile(r"\(?(?![1ai][.)])\w")
_RULE = re.compile(r"[-=_*~`]{3}")
_STOP = re.compile(
    r"(?<![.!?…])(?P<stop>[.!?…]++(?: \.(?!\w))*+)"
    r"(?P<closers>(?:[\"'”’»)\]*_]| ''| [)”])*+)(?:\[\d{1,3}\])*+(?=\s)"
)
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]*$")
_FIRST_WORD = re.compile(r"[\s>]*+(?P<marks>[^\w]{0,6})(?P<word>\w*)(?P<dot>\.?)")
_SPEAKER = re.compile(
    r"\s+(?:[A-Z][\w.]*\s+){1,3}(?:said|says|asked|asks|cried|shouted|replied|wrote|whispered)[.,]"
)
#: A line of a form: "pets: no"
_FIELD = re.compile(r"\w+(?: \w+){0,2}: ")
#: A line that ends one list and heads the next: "Excludes:"
_HEADING = re.compile(r"\S+(?: \S+){0,3}:[*_]*\s*")
#: "Matt. 24:15"
_VERSE = re.compile(r"\s+\d+:\d")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'”’»)\]*_ ]*$")


def split_sentences(text: str) -> list[Span]:
    """Return the span of each sentence, without the space, bullet or heading mark around it."""
    return [
        sentence
        for block in _blocks(text)
        for start, end in _runs(text, block)
        for sentence in _split_at_stops(text, start, end)
    ]


def _blocks(text: str) -> Iterator[list[Span]]:
    """Yield the lines of each paragraph, list item, heading and table row."""
    block: list[Span] = []
    last, in_list = 0, False
    for line in _LINE.finditer(text):
        start = _skip(_MARGIN, text, line.start())
        end = line.start() + len(line[0].rstrip())
        if _RULE.match(text, start) and not any(map(str.isalnum, line[0])):
            end = start
        gap = text[last : min(last + 3, line.start())]
        alone = text.startswith(("#", "|"), start)
        parted = alone or start >= end or gap not in ("\n", "\r\n", "\r")
        if in_list and block and _HEADING.fullmatch(line[0]):
            parted = parted or _last_word(text, block[-1][1]) not in _UNFINISHED | _AUXILIARIES
        content = _skip(_MARKER, text, start)
        # As in Markdown, only a first number can break into prose: "aged\n12. He left".
        in_prose = block and not (parted or in_list) and text[block[-1][1] - 1] not in ".:;!?"
        if in_prose and _LATER_NUMBER.match(text, start):
            content = start
        if parted or content > start:
            if block:
                yield block
            block, in_list = [], content > start
        if content < end:
            block.append((content, end))
        last = line.end()
        if alone and block:
            yield block
            block = []
    if block:
        yield block


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


class _Layout(NamedTuple):
    """What the lines of one block say about each other."""

    width: int
    punctuated: bool
    """The block ends in a stop."""
    cased: bool
    """Its sentences start with capitals."""
    filled: bool
    """It is plainly hard-wrapped, since one of its lines starts in mid-sentence."""


def _runs(text: str, block: list[Span]) -> Iterator[Span]:
    """Join the lines of a block where they are only wrapped."""
    start = block[0][0]
    if len(block) > 1:
        lines = [text[slice(*line)] for line in block]
        punctuated = _ends_in_stop(lines[-1]) or lines[-1].endswith(":")
        cased = punctuated or not lines[0][0].islower()
        lower = sum(line[0].islower() for line in lines[1:])
        layout = _Layout(max(map(len, lines)), punctuated, cased, cased and 3 * lower >= len(lines))
        for (above, below), (one, two) in zip(pairwise(block), pairwise(lines), strict=True):
            if not _is_wrapped(one, two, layout):
                yield start, above[1]
                start = below[0]
    yield start, block[-1][1]


def _is_wrapped(above: str, below: str, layout: _Layout) -> bool:
    """Tell a wrapped line from a heading, or from a sentence that lacks its full stop."""
    last, first = _last_word(above, len(above)), _first_word(below, 0)["word"]
    if _ends_in_stop(above) or above[-1] in ",;(–—-":
        return True  # the rules for stops decide
    if _FIELD.match(above) and _FIELD.match(below):
        return False
    if first.islower():
        return layout.cased or last in _UNFINISHED | _AUXILIARIES or first in _CONTINUING
    # A wrapped line is one on which the next word had no room.
    needed = len(above) + 1 + len(below.split(None, 1)[0])
    if layout.filled and needed > layout.width:
        return True
    if above[-1] == ":":
        return layout.punctuated and needed > layout.width and " " in above
    if last.lower() in _UNFINISHED and last != "A":
        return layout.punctuated or not _is_opener(first)
    if _is_opener(first) and below[0].isalpha():
        return False
    return layout.punctuated and (needed > 0.8 * layout.width or last in _AUXILIARIES)


def _ends_in_stop(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line[-12:]))


def _is_opener(word: str) -> bool:
    return word.istitle() and word.lower() in _OPENERS


def _last_word(text: str, end: int) -> str:
    match = _LAST_WORD.search(text[max(0, end - 24) : end])
    return match[0] if match else ""


def _first_word(text: str, start: int) -> re.Match[str]:
    match = _FIRST_WORD.match(text, start)
    assert match  # every part of the pattern is optional
    return match


def _split_at_stops(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _STOP.finditer(text, start, end):
        following = _first_word(text, stop.end())
        if stop.start() > start and _is_boundary(text, start, stop, following):
            yield start, stop.end()
            start = following.start("marks")
    if start < end:
        yield start, end


def _is_boundary(text: str, start: int, stop: re.Match[str], following: re.Match[str]) -> bool:
    first, marks = following["word"], following["marks"]
    if marks.startswith((",", ";", ":")):
        return False
    lower_case_text = text[start].islower()
    if stop["stop"] != ".":
        if first.islower():  # '"Why not?" she asked', "Yahoo! is"
            return lower_case_text and not stop["closers"] and stop["stop"][0] in "?!"
        if stop["stop"][-1] in ".…":
            return _is_opener(first)
        if marks.startswith("(") and first.isdigit():  # "Help! (1965)"
            return False
        return not (stop["closers"] and _SPEAKER.match(text, stop.end()))
    word = _last_word(text, stop.start())
    key = word.lower()
    if stop["closers"]:
        return not first.islower() or lower_case_text
    if key in _LEADING and word not in ("V", "CA", "MS", "ms"):
        return False
    if key in _NUMBERED and (first[:1].isdigit() or (key != "no" and first.islower())):
        return False
    if word.istitle() and len(word) <= 5 and _VERSE.match(text, stop.end()):
        return False
    dotted = "." in key and all(0 < len(part) < 3 and part.isalpha() for part in key.split("."))
    if key in _TRAILING or dotted or (len(word) == 1 and word.isalpha()):
        if following["dot"] and len(first) == 1:  # "J. A. Smith"
            return False
        if len(word) == 1 and word.isupper() and first[:1].isupper():
            label = _last_word(text, stop.start() - 2).lower()
            # "Charles I. Farmers", but "Paul V. McNutt" and "George I. Smith"
            common = first.endswith(("ers", "ment", "ly", "ing", "ed", "ple", "ts", "ies", "tion"))
            if label in _LETTERED or (
                label in _REIGNING and (word == "I" or (word in "VX" and common))
            ):
                return True
            if word == "I" and label in _AUXILIARIES | {"than", "and"}:  # "So did I."
                return True
            if label in ("in", "or", "and", "than", "a", "an") and common:  # "written in C."
                return True
        return _is_opener(first) or (first == "I" and key != "st")
    if first.islower() and not lower_case_text:  # an abbreviation that no list has
        return word.islower() and len(word) > 3
    return True
