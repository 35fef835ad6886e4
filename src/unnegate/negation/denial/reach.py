"""Which words a cue denies, for each direction that a cue can have."""

from itertools import takewhile

from unnegate.negation.denial import vocabulary as v
from unnegate.negation.denial.phrases import Phrase, Words, is_plural
from unnegate.negation.denial.queries import narrows_search
from unnegate.negation.inflection import is_base_verb, word_classes
from unnegate.negation.words import word_set

#: Tokens, from the first to before the last.
Range = tuple[int, int]

_SEPARATORS = frozenset((":", "-", "–", "—", "=", "|", "?"))
_HELPERS = v.FINITE | v.BE | {"remains", "remained", "appears", "seems", "went", "came", "back"}
_PARTICLES = frozenset(("up", "out", "off", "down", "back", "away"))
_LIMITS = frozenset(("only", "just", "merely", "simply", "solely", "because"))
_PLACING = word_set("above below behind beneath beside near over around along inside outside")
_VALUES = word_set("yes no none true false")
_NEVER = word_set("at_point at_time at_stage under_circumstances by_means in_way on_account")
_COMPARISONS = frozenset(("more", "less", "fewer", "later", "earlier", "longer"))


def forward(words: Words, first: int, after: int, to_end: bool = False) -> list[Range]:
    """Return the things named after a cue, which runs from ``first`` to before ``after``."""
    opens = not words.is_word(first - 1) and words[first - 1] != ","
    if words[after] in _SEPARATORS:  # "Excludes: flights, meals"
        return _ranges(words.listing(after + 1))
    if not words.is_word(words.skip(after)):  # "Tobacco: denies"
        return labelled(words, first)
    if words[first] == "no" and _opens_field(words, after) and (label := labelled(words, first)):
        return label  # "Pool: no Spa: yes"
    if words[first] == "no" and f"{words[first - 1]}_{words[after]}" in _NEVER:
        return verb(words, first, words.skip(words.skip(after + 1, v.FINITE), v.SUBJECTS))
    if words[after] in _COMPARISONS and words[after + 1] == "than":
        return [(after, words.name_end(after + 2))]
    if words[after] == "that" and (clause := _reported(words, after + 1)):
        return clause
    if _takes_object(words, after):  # "without paying the bill"
        return verb(words, first, after)
    if words[first] == "zero" and words.is_unwanted(after) and words.is_content(after + 1):
        return [(after, after + 1)]  # "zero sugar cola"
    items = words.items(after, to_end, bare_no=words[first] == "no")
    if words[first] == "missing":  # "Missing shingles and loose flashing" has the flashing.
        items = list(takewhile(lambda item: item is items[0] or not _is_worn(words, item), items))
    if items and items[-1].verb:
        predicate = words.skip(items[-1].stop, _HELPERS, adverbs=True)
        granted = words[first] == "neither" and (len(items) == 1 or words[after] in v.DEFINITE)
        state = words[predicate] in v.STATES and (opens or words[first] == "without")
        if state or (granted and words[predicate] not in v.PRESENT):
            return _predicates(words, predicate)
    return _ranges(items)


def _opens_field(words: Words, at: int) -> bool:
    """Tell whether the next label of a form that is run into one line starts at a token."""
    end = words.name_end(at)
    return words[end] == ":" and (end == at + 1 or words[end + 1] in _VALUES)


def _is_worn(words: Words, item: Phrase) -> bool:
    return words[item.start] in v.STATES or words.is_participle(item.start)


def _takes_object(words: Words, at: int) -> bool:
    gerund = words[at].endswith("ing") and "VERB" in word_classes(words[at])
    objects = v.DEFINITE | v.INDEFINITE | v.OBJECTS
    return gerund and (words[at] in ("having", "being", "using") or words[at + 1] in objects)


def verb(words: Words, first: int, after: int) -> list[Range]:
    """Return what a cue denies of a subject, or the subject if it is said not to be there."""
    cue = words[first]
    if words[after] in _LIMITS:
        return []
    if cue == "not" and words[after] in ("all", "every"):  # "Not all outlets work."
        return [(after, after + 1)]
    if cue in ("none", "nothing", "never") and (label := labelled(words, first)):
        # "Gutters: nothing to report" has its gutters.
        alone = not words.is_word(after) or (cue != "never" and words[after] in v.PRESENT)
        if alone or (cue == "none" and words[after] != "of" and words[after] not in v.FINITE):
            return label
    if cue in ("nobody", "nothing") and words[after] in ("in", "on", "at", "about"):
        after = max(words.phrase(after + 1).stop, after + 1)  # "nothing in the box | works"
    if cue == "none" and words[after] == "of":
        whole = words.phrase(after + 1)
        if words[whole.end] == ":":  # "none of the following:"
            return forward(words, first, whole.end)
        after = max(whole.stop, after + 2)
    at = after + (words[after] == ":" and words[first - 1] in v.FINITE)  # "Do not: smoke"
    if cue in ("nor", "neither", "never") or words[first - 1] in v.FINITE:
        at = words.skip(words.skip(at, v.FINITE - v.HAVING), v.SUBJECTS)  # "nor was she"
    at = _past_helpers(words, at)
    if f"{words[at]}_{words[at + 1]}" in v.PRESENT_PHRASES and (subject := backward(words, first)):
        return subject
    if words[at] in v.PRESENT and words[at + 1] != "to" and _is_passive(words, first, at):
        subject = backward(words, first, granted=words[at] in v.SOUGHT)
        announces = ":" in words.tokens[at:] and all(_announces(words, *each) for each in subject)
        if subject and not announces:
            return subject
        end = words.phrase(at + 2).end if words[at + 1] in v.PREPOSITIONS else at + 1
        if words[end] in _SEPARATORS:  # "Not included in the price: batteries"
            return forward(words, first, end)
    if not words.is_word(at) and v.PRESENT.intersection(words.tokens[:first]):
        return backward(words, first)  # "Towels are provided, but sheets are not."
    return _predicates(words, at, bare=not _is_after_auxiliary(words, first))


def _announces(words: Words, start: int, stop: int) -> bool:
    """Tell a subject that only stands for the list to come: "Items not included: ..."."""
    return words[start] == "following" or words[stop - 1] in v.ANNOUNCING


def _is_after_auxiliary(words: Words, first: int) -> bool:
    return words[first - 1] in v.FINITE | v.BE or words[first] != "not"


def _is_passive(words: Words, first: int, at: int) -> bool:
    """Tell "fever was not reported" from "the nurse has not reported fever"."""
    active = (
        words[first - 1] in ("has", "have", "had", "do", "does", "did") or words[first] == "never"
    )
    if active and not v.BE.intersection(words.tokens[first - 1 : at]):
        return words[at] in ("exist", "exists")
    return words[first] not in ("nothing", "nobody", "none")


def _past_helpers(words: Words, at: int) -> int:
    """Return the first word that says something: "repaired" in "yet been fully repaired"."""
    while True:
        word, after = words[at], words[at + 1]
        perfect = word in ("have", "has", "had") and (
            after in ("been", "had") or after[-2:] == "ed"
        )
        if perfect and after not in ("been", "had") and words.is_content(at + 2):
            perfect = False  # "have heated seats"
        helps = word in v.BE or word in v.FINITE - v.HAVING or word in ("to", '"', "'")
        modifies = words.is_adverb(at) and words.is_word(at + 1) and word not in ("all", "well")
        modifies = modifies and (word, after) != ("far", "from")
        if perfect or helps or (modifies and after not in v.TURNS):
            at += 1
        elif (word in v.SEEMING and after == "to") or (word, after) == ("at", "all"):
            at += 2
        else:
            return at


def _predicates(words: Words, at: int, bare: bool = False) -> list[Range]:
    """Return a predicate and those that "or" adds. A ``bare`` one may be a noun: "not wool"."""
    word = words[at]
    if word in v.BELIEVING and (clause := _reported(words, at + 1)):
        return clause
    pair = (word, words[at + 1])
    if word in v.HAVING or pair in v.HAVING_WITH or pair == ("in", "any"):
        start = at + 2 if pair in v.HAVING_WITH else at + 1
        listed = word.startswith(("report", "endorse", "complain"))
        if words[start] == "to":
            return _predicates(words, _past_helpers(words, start))
        if words[start] not in v.DEFINITE or word not in ("notice", "see", "find", "found", "seen"):
            if words[start] == ":":
                return _ranges(words.listing(start + 1))
            if things := words.items(start, to_end=listed):
                action = things[0].stop + 1
                lets = word in ("allow", "permit") and words[action - 1] == "to"
                if lets and is_base_verb(words[action]):  # "does not allow guests to | smoke"
                    return _predicates(words, action)
                return _ranges(things)
    if word in v.INDEFINITE or word in v.DEFINITE or (bare and words.is_unwanted(at)):
        return _ranges(words.items(at))
    kept: list[Range] = []
    run: list[Range] = []
    link = "or"
    while link in ("or", ",") and (found := _predicate(words, at)):
        run += found[0]
        if link == "or":
            kept, run = kept + run, []
        link, at = words.link(found[1])
        if link == "," and words[at] in v.PRAISE | v.PREPOSITIONS | v.INDEFINITE:
            break
        at = words.skip(at, v.INDEFINITE)
    return kept


def _predicate(words: Words, start: int) -> tuple[list[Range], int] | None:
    """Read a verb or adjective with what completes it, or a phrase such as "in stock"."""
    at = start
    if words[at] in v.PREPOSITIONS and at not in words.cues:
        stop = words.phrase(at + 1).stop
        return ([(start, stop)], stop) if words.is_word(stop - 1) and stop > at + 1 else None
    if not (words.is_content(at) or words[at] in v.HAVING or words[at] == "like"):
        return None
    at += 1 + (words[at + 1] in _PARTICLES)
    named = words[start - 1] == "not" and not _is_verb_form(words, start)
    if words[start] in v.GRANTING or (named and words.is_query and narrows_search(words, at)):
        return [(start, at)], at  # "not fix | the leak", "not samsung | 55 inch"
    while words[at] == "to" and is_base_verb(words[at + 1]) and words.is_content(at + 1):
        at += 2  # "want to leave"
        if words[at - 1] in v.GRANTING:
            return [(start, at)], at
    at += words[at] in v.OBJECTS
    bare = at
    if words[at].endswith("ed") and _is_relative(words, start):  # "who did not vote | stayed"
        return [(start, at)], at
    if words[at] in v.PREPOSITIONS and at not in words.cues and words[at] not in v.SETTING:
        if words[at + 1] in v.DEFINITE:  # "does not work in the kitchen"
            return [(start, at)], words.phrase(at + 1).end
        at += 1
    thing = words.phrase(at)
    if thing.start == thing.stop or (
        words[at] in ("this", "that") and words[at + 1] not in v.SITES
    ):
        return [(start, bare)], bare
    if is_base_verb(words[words.link(thing.end)[1]]) and not words.is_unwanted(thing.stop - 1):
        return [(start, thing.stop)], thing.end
    first, *others = words.items(at)
    return [(start, first.stop), *_ranges(others)], [first, *others][-1].end


def _is_verb_form(words: Words, at: int) -> bool:
    return "VERB" in word_classes(words[at]) and not words.is_unwanted(at)


def _is_relative(words: Words, verb: int) -> bool:
    return any(words[at] in ("who", "that", "which") for at in range(verb - 3, verb - 1))


def _reported(words: Words, at: int) -> list[Range]:
    """Return what a clause says of its subject: "late" in "don't think the bus is late"."""
    at = words.skip(at, frozenset({"that"}))
    pronoun = words[at] in v.SUBJECTS or (words[at] == "this" and words[at + 1].endswith("s"))
    end = at + 1 if pronoun else words.phrase(at).end
    if end == at or not (pronoun or words[end] in v.FINITE):
        return []
    return _predicates(words, _past_helpers(words, end))


def labelled(words: Words, first: int) -> list[Range]:
    """Return the label of the field whose value starts at a token: "Pool" in "Pool: no"."""
    end = first - 1
    if words[end] not in _SEPARATORS:
        return []
    last = words[end - 1]
    state = last in v.STATES or last in v.PREDICATES or words.is_participle(end - 1)
    if state and last not in v.PRESENT and words.is_content(end - 1):
        return [(end - 1, end)]  # "Alarm working: no" has the alarm.
    found = backward(words, first)
    if words[end] == "?" and found:  # "Any pets? No", but not "Is the roof sound? No"
        start = found[0][0]
        return found if not start or words[start - 1] in ("any", "have") else []
    return found


def backward(words: Words, first: int, granted: bool = False) -> list[Range]:
    """Return the things named before a cue. ``granted`` leaves out those with "the"."""
    end = first
    while words[end - 1] in _HELPERS | _SEPARATORS | {'"'} or words.is_adverb(end - 1):
        end -= 1
        if words[end] == "be" and words[end - 1] == "to":  # "was found to be absent"
            end -= 2
    if words[end - 1] == "," and end == first and not words.is_word(first + 1):
        end -= 1  # "obstruction, resolved"
    if words[end - 1] == ")" and "(" in words.tokens[:end]:
        end -= words.tokens[end - 1 :: -1].index("(") + 1
    elif words[end - 1] == "(":
        end -= 1
    plural = not {"is", "was", "has"}.intersection(words.tokens[end:first])
    apart = any(word in v.FINITE or word == ":" for word in words.tokens[end:first])
    found: list[Range] = []
    listed = False
    while (start := _item_start(words, end, apart)) < end:
        item = _subject(words, start, end)
        if apart and len(found) == 1 and _places_both(words, item, found[0][0]):
            return [(item.start, item.stop)]
        remark = found and (item.verb or words[item.start] in v.PRAISE or item.place)
        if item.start == item.stop or remark or (granted and words[start] in v.DEFINITE):
            break
        if found and words[start - 1] in v.FINITE | v.PREPOSITIONS:  # "has a lid and ..."
            break
        if found and not plural and words.link(end)[0] != "or":
            break
        found.insert(0, (item.start, min(item.stop, end)))
        end = start
        while words.link(end - 1)[1] == start and words.link(end - 1)[0]:
            end -= 1
        link = words.link(end)[0]
        listed = listed or link in ("and", "or")
        if not (link and listed):
            break
    return found


def _places_both(words: Words, item: Phrase, last: int) -> bool:
    """Tell whether the last noun is a second place, as in "caulk at the tub and sink is gone"."""
    joined = words[last - 1] in ("and", "or") and not is_plural(words[last])
    opens = not words.is_word(item.start - 1 - (words[item.start - 1] == "the"))
    return joined and opens and item.place in v.DEFINITE and not words.is_predicate(item.stop)


def _item_start(words: Words, end: int, apart: bool) -> int:
    """Return where the phrase that ends at a token starts, its places included.

    A verb or colon sets the cue ``apart``: "the room with a bath is unavailable" denies the room,
    and "a room with the bath missing" the bath.
    """
    at = end
    inside = v.INDEFINITE | v.DEFINITE - {"that"} | {"of", "in", "on", "at", "for", "to", "under"}
    inside |= _PLACING | {"with", "from", "between"} if apart else _PLACING
    while (words.is_content(at - 1) and words[at - 1] not in _VALUES) or words[at - 1] in inside:
        at -= 1
        opens = words[at] in v.INDEFINITE or words[at] in v.DEFINITE
        if opens and words[at - 1] not in inside:
            break
    while at < end and (words[at] in v.PREPOSITIONS or words.is_adverb(at)):
        at += 1
    if words[at - 1] in v.SUBJECTS - {"there"}:  # "we found damp absent"
        at += 1
    return at


def _subject(words: Words, start: int, end: int) -> Phrase:
    """Read a subject. That of "the test for flu was negative" is the flu."""
    item = words.phrase(start)
    if words[item.stop - 1] in v.TESTS and words[item.stop] == "for" and item.stop + 1 < end:
        return words.phrase(item.stop + 1)
    verb = words.is_predicate(item.stop) and words[item.stop] not in v.PREDICATES
    if verb and item.stop + 1 < end:
        return words.phrase(item.stop + 1)  # "exam shows reflexes absent"
    return item._replace(verb=item.verb and item.stop < end)


def tested(words: Words, found: list[Range]) -> list[Range]:
    """Return what negative tests were for: a negative scan was still made, and of something."""
    kept = []
    for start, stop in found:
        if stop - start == 1 and words[start] in v.SITES:  # "Lungs: negative"
            continue
        if words[stop - 1] not in v.TESTS and words[start] not in v.TESTS:
            kept.append((start, stop))
        elif words[stop - 1].startswith(("test", "screen", "pcr", "swab")) and stop - start > 1:
            kept += [] if words[stop - 2] in ("blood", "urine", "stress") else [(start, stop - 1)]
    return kept


def _ranges(items: list[Phrase]) -> list[Range]:
    return [(item.start, item.stop) for item in items]
