"""The side on which a limit lies: *not less than five* is a floor, and *at most five* a ceiling."""

import re

#: A denial of one of these sets a ceiling or a floor.
_DENIED = re.compile(
    r"\b(?:(?P<ceiling>(?:more|greater|higher|longer|later|larger|bigger|faster|heavier)"
    r"(?: \w+)? than|exceed\w*|(?:over|above|beyond|older than)(?= \W?\d))"
    r"|(?P<floor>(?:less|fewer|lower|shorter|earlier|sooner|smaller|younger|slower|lighter)"
    r"(?: \w+)? than|below|before|under(?= \W?\d)))\b"
)
_STATED = {
    "ceiling": re.compile(
        r"\b(?:at (?:the )?(?:most(?! as)|latest)|up to|maximum|(?:on|at) or (?:before|below)"
        r"|or (?:less|fewer|lower|earlier|sooner|younger)(?! than)"
        r"|by(?= \d| the \w+ (?:quarter|of)))\b"
    ),
    "floor": re.compile(
        r"\b(?:at (?:the )?(?:least(?! as)|earliest)|minimum|(?:on|at) or (?:after|above)"
        r"|or (?:more|higher|greater|later|older)(?! than))\b"
    ),
}
#: The later the day, the shorter the notice: "no later than a week before" is "at least a week".
_COUNTS_BACK = re.compile(
    r"(?:later|earlier|sooner) than (?:\S+ ){2,5}(?:before|prior|in advance|ahead|ago)"
)


def flips_bound(text: str, cue_end: int, edited: str) -> bool:
    """Tell whether a rewrite makes a floor of the ceiling that a negation sets, or the reverse."""
    text, edited = text.lower(), edited.lower()
    clause = re.split(r"[;:(]|, |\b(?:but|if|when|because)\b", text[cue_end:])[0]
    if not (denied := _DENIED.search(clause)):
        return False
    is_ceiling = bool(denied["ceiling"]) != bool(_COUNTS_BACK.match(clause, denied.start()))
    gained = {
        side
        for side, words in _STATED.items()
        if len(words.findall(edited)) > len(words.findall(text))
    }
    return gained == {"floor" if is_ceiling else "ceiling"}
