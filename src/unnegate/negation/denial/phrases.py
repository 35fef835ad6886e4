"""The words of a sentence, and the noun phrases and lists that they make."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from unnegate.negation.denial import vocabulary as v
from unnegate.negation.denial.queries import narrows_search
from unnegate.negation.inflection import word_classes

_QUOTES = ('"', "'", "*")
_LINKS = {"or": "or", "nor": "or", "/": "or", "and": "and", "&": "and", "+": "and", ",": ","}
_CLOSED = v.FINITE | v.SUBJECTS | v.TURNS | v.PREPOSITIONS | v.DEFINITE | v.INDEFINITE | v.OBJECTS


def is_plural(word: str) -> bool:
    return (
        word[-1:] == "s" and word[-2:] not in ("ss", "us", "is", "'s") and word not in v.MODIFIERS
    )


class Phrase(NamedTuple):
    """A noun phrase. The words from ``start`` to ``stop`` name the thing."""

    start: int
    stop: int
    end: int
    """Where the phrases that place it and describe it end."""
    place: str = ""
    """The first word of its place, if that is left out: "the" in "cracks in the wall"."""
    verb: bool = False
    """A verb or another predicate follows."""

    @property
    def is_one_word(self) -> bool:
        return self.stop - self.start == 1


class Words:
    """The tokens of a sentence in lower case. Outside it, every token is the empty string."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.cues: set[int] = set()
        """The tokens of every cue but affixes. A phrase ends at one."""
        self.is_query = all(token[:1].isalnum() for token in tokens) and v.FINITE.isdisjoint(tokens)
        """It has neither a mark nor a verb such as "is"."""

    def __getitem__(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def is_word(self, at: int) -> bool:
        return self[at][:1].isalnum() or self[at] in ("'s", "%", "$", "£", "€")

    def is_content(self, at: int) -> bool:
        """Tell a noun, adjective or full verb from marks, cues and the words of grammar."""
        word = self[at]
        if word == "such" and self[at + 1] == "as":
            return False
        return self.is_word(at) and not (word in _CLOSED or word in _LINKS or at in self.cues)

    def is_adverb(self, at: int) -> bool:
        word = self[at]
        if word.endswith("ly") and word not in v.NOT_ADVERBS:
            return word_classes(word) <= {"ADV"} and not word.endswith("megaly")
        return word in v.ADVERBS

    def is_adjective(self, at: int) -> bool:
        classes = word_classes(self[at])
        unlisted = not classes and self[at].endswith(("al", "ic", "ary", "ous", "ar", "ive"))
        return unlisted or ("ADJ" in classes and "NOUN" not in classes)

    def is_participle(self, at: int) -> bool:
        return self[at].endswith("ed") and "NOUN" not in word_classes(self[at])

    def is_modifier(self, at: int) -> bool:
        return self.is_content(at) and (self.is_participle(at) or self.is_adjective(at))

    def is_symptom(self, at: int) -> bool:
        return self[at] in v.SYMPTOMS or self[at].endswith(v.SYMPTOM_ENDINGS)

    def is_unwanted(self, at: int) -> bool:
        return self[at] in v.UNWANTED or self.is_symptom(at)

    def is_predicate(self, at: int) -> bool:
        """Tell whether a word after a noun says something of it, or goes on naming it."""
        word, before = self[at], self[at - 1]
        if word in v.FINITE:
            return True
        if not self.is_content(at) or self.is_adverb(at - 1) or self.is_adjective(at - 1):
            return False
        last = not self.is_content(at + 1) or self.is_adverb(at + 1)
        if word in v.PREDICATES or word in v.STATES:
            return last or word in v.PRESENT
        if word in v.MOSTLY_VERBS and "ADJ" not in word_classes(before):
            noun = self[at + 1] in v.FINITE or self[at + 1] in v.PRESENT or self[at + 1] == "of"
            return (self.is_word(at + 1) and not noun) or word in ("came", "went")
        classes = word_classes(word)
        if "VERB" not in classes or self.is_unwanted(at):
            return False
        if self[at + 1] in v.DEFINITE | v.OBJECTS | {"a", "an"} and self[at + 1] != "that":
            return self[at + 2] not in ("morning", "week", "year", "time", "day", "month")
        plural = is_plural(before)
        if word.endswith("ing"):
            return plural
        if self.is_participle(at):  # but "stress induced chest pain"
            return last or plural
        if word.endswith("s"):
            return classes == {"VERB"} and "ADJ" not in word_classes(before)
        return (plural and not last) or (classes == {"VERB"} and "ADJ" not in word_classes(before))

    def skip(self, at: int, words: frozenset[str] = frozenset(), adverbs: bool = False) -> int:
        """Return the next token that is no quotation mark, none of these words and no adverb."""
        while self[at] in words or self[at] in _QUOTES or (adverbs and self.is_adverb(at)):
            at += 1
        return at

    def name_end(self, start: int) -> int:
        """Return the end of a run of modifiers and nouns."""
        at = start
        while self.is_content(at) or self._is_inside_name(at, start):
            if at > start and (self.is_predicate(at) or self._starts_another(at)):
                break
            if self.is_adverb(at) and (self[at] in v.ADVERBS or not self.is_content(at + 1)):
                if at > start or not self.is_content(at + 1):
                    break
            elif at > start and self[at] in v.SUGGESTING and self[at - 1] in v.EVIDENCE:
                break
            at += 1
        return at

    def _starts_another(self, at: int) -> bool:
        """Tell where one name ends in a query with no marks: "no onions | extra pickles"."""
        word, before = self[at], self[at - 1]
        if not self.is_content(at) or not self.is_content(at - 1) or self.is_unwanted(at):
            return False
        if self.is_query and narrows_search(self, at):
            return True
        if "ADJ" in word_classes(before) or before in v.MODIFIERS:
            return False
        if word in v.PRAISE - {"soft", "free", "normal", "regular"}:
            return True
        counts = (
            word[0].isdigit() and not word.isdigit() and word[-2:] not in ("st", "nd", "rd", "th")
        )
        trails = self.is_adjective(at) and word_classes(word) and not self.is_content(at + 1)
        return bool(counts or trails or (is_plural(before) and "NOUN" in word_classes(before)))

    def _is_inside_name(self, at: int, start: int) -> bool:
        word = self[at]
        if word in ("or", "and", "/") and at > start:  # "pericardial or pleural effusions"
            shares = self.is_modifier(at - 1 - (self[at - 1] == ",")) and self.is_content(at + 1)
            return shares and self.is_content(at + 2) and not self.is_predicate(at + 2)
        if word == "," and at > start:  # "enlarged, tender or fixed nodes"
            after = self.link(at)[1]
            modifiers = self.is_modifier(at - 1) and self.is_modifier(after)
            return modifiers and (self.is_content(after + 1) or self[after + 1] in ("or", ","))
        if word == ".":  # "H. pylori"
            return at > start and len(self[at - 1]) == 1 and self.is_content(at + 1)
        if word == "status" or (word == "secondary" and self[at + 1] != "to"):
            return self[at + 1] != "post"
        modifies = word in v.STATES or word in ("inside", "outside", "near", "absent")
        return modifies and at == start and self.is_content(at + 1)

    def phrase(self, at: int) -> Phrase:
        """Read the noun phrase that starts at a token."""
        start = self.skip(at, v.INDEFINITE | v.DEFINITE)
        stop = self.name_end(start)
        if stop == start:
            return Phrase(start, start, start)
        while (further := self._complement(stop)) > stop:
            stop = further
        end, place = self.skip(stop), ""
        verb = self.is_predicate(self.skip(end, adverbs=True)) or self.is_predicate(end)
        while True:
            after = end + 1 if self[end] in v.PRESENT else end
            if self[after] == "(" and ")" in self.tokens[after : after + 12]:
                end = self.tokens.index(")", after) + 1
            elif self[after] in v.PREPOSITIONS and after not in self.cues:
                inner = self.skip(after + 1, v.INDEFINITE | v.DEFINITE)
                end = self.name_end(inner)
                if not place and self._is_site(inner, end) and self[after] not in v.SETTING:
                    stop = end = self._further_sites(end)
                else:
                    place = place or self[after + 1]
            else:
                return Phrase(start, stop, end, place, verb or self[end] in v.FINITE)

    def _further_sites(self, end: int) -> int:
        """Return the end of "or right hip" in "fractures in the pelvis or right hip"."""
        while self[end] in ("or", "and"):
            start = self.skip(end + 1, v.DEFINITE)
            further = self.name_end(start)
            if not self._is_site(start, further) or self.is_predicate(further):
                break
            end = further
        return end

    def _is_site(self, start: int, end: int) -> bool:
        last = end - 2 if self[end - 1] in ("region", "area", "joint") else end - 1
        return last >= start and self[last] in v.SITES

    def _complement(self, at: int) -> int:
        """Return the end of "of breath" or "to suggest a tumour", which belong to the name."""
        head, after = self[at - 1], at + 1
        if head in v.CHANGES:
            return at
        if head in v.EVIDENCE:
            after = self.skip(at, v.SUGGESTING | {"of", "for", "to", "with"})
            if after == at or (self[at] in ("to", "with") and after == at + 1):
                return at
        elif self[at] != "of" or self[after] in v.DEFINITE:
            return at
        start = self.skip(after, v.INDEFINITE | v.DEFINITE)
        return end if (end := self.name_end(start)) > start else at

    def link(self, at: int) -> tuple[str, int]:
        """Return "or", "and" or a comma if one of them is here, and where the next item starts."""
        links = []
        while self[at] in _LINKS:
            links.append(_LINKS[self[at]])
            at += 1
        return next((link for link in ("or", "and", ",") if link in links), ""), at

    def items(self, at: int, to_end: bool = False, bare_no: bool = False) -> list[Phrase]:
        """Return the items of the list that starts at a token, as far as a negation covers it.

        "Or" closes any list. ``to_end`` says that commas alone continue this one, and ``bare_no``
        that its cue is "no", after which "and" and commas mostly add what is there.
        """
        first = self.phrase(self.skip(at, v.INDEFINITE | {"of"}))
        if self[first.start] == "following" and self[first.end] == ":":
            return self.listing(first.end + 1)
        first = self.phrase(at)
        if first.start == first.stop:
            return []
        if examples := self._examples(first.end) or self._examples(first.stop):
            return [first, *self.items(examples, to_end=True)]
        to_end = to_end or any(word in v.EVIDENCE for word in self.tokens[at : first.stop - 1])
        opens = not self.is_word(at - 2) and self[at - 2] != ","
        to_end = to_end or (opens and self.is_symptom(first.stop - 1))
        bare_no = bare_no and not to_end
        kept, closed = [first], False
        run: list[Phrase] = []
        for link, item in self._candidates(first, at < first.start, to_end, opens):
            if closed and link == "and" and not to_end:
                break
            run.append(item)
            joins = link == "and" and not closed and self[item.start] not in v.DEGREES
            if link == "or" or (joins and (not bare_no or (run == [item] and item.is_one_word))):
                kept, run, closed = kept + run, [], True
        # "No onions, pickles, mayo" is a list, and "no pets, balcony" is two remarks.
        terse = (opens or not bare_no) and len(run) > 1 and all(item.is_one_word for item in run)
        for item in run:
            alike = item.is_one_word and is_plural(self[item.start]) and not bare_no
            listed = ((to_end or terse or alike) and not closed) or self.is_unwanted(item.stop - 1)
            qualified = self[item.start] in v.DEGREES or item.place
            if not listed or (qualified and (self[at - 1] == "no" or not to_end)):
                break
            kept.append(item)
        return kept

    def _examples(self, at: int) -> int:
        """Return where the list starts in "no allergens, such as nuts or soy", or else 0."""
        at += self[at] == ","
        if self[at] == "to" and self[at + 1] in v.SUGGESTING:
            return at + 2
        if self[at] == "including" or (self[at], self[at + 1]) == ("such", "as"):
            return at + 1 + (self[at] == "such")
        return 0

    def listing(self, at: int) -> list[Phrase]:
        """Return every item of a list that a heading announces: "Excludes: meals, extra bags"."""
        found: list[Phrase] = []
        link = ","
        while link and (item := self.phrase(at)).start < item.stop and self[item.stop] != ":":
            if found and self[item.stop] in v.FINITE:
                break
            found.append(item)
            link, at = self.link(item.end)
        return found

    def _candidates(
        self, last: Phrase, articles: bool, to_end: bool, opens: bool
    ) -> Iterator[tuple[str, Phrase]]:
        """Yield the noun phrases that follow a first one, each with the link before it."""
        place = last.place
        while not last.verb:
            link, at = self.link(last.end)
            before, last = last, self.phrase(at)
            if not link and self.is_content(at) and is_plural(self[before.end - 1]):
                # Dictated lists lack their commas: "no onions tomatoes or olives".
                link = "," if self[last.end] == "or" or (to_end and last.is_one_word) else ""
            if not link or last.start == last.stop:
                return
            if link != "or":
                determined = at < last.start and self[at] != "any" and not (articles or to_end)
                another = at < last.start and self[last.stop] == "with"  # "and a dog with a bone"
                if determined or another or self._is_clause(last, opens and link != ","):
                    return
                if self[last.start] in v.WELL if to_end else self._is_feature(last, articles):
                    return
            # "No cracks in the walls or ceiling" lists places.
            own = last.place or self[at] == "any" or self.is_unwanted(last.stop - 1)
            if own or not place or (to_end and place not in v.DEFINITE):
                place = last.place
                yield link, last

    def _is_clause(self, item: Phrase, subject: bool) -> bool:
        """Tell whether what follows a comma or "and" makes a statement of its own."""
        first, unwanted = self[item.start], self.is_unwanted(item.stop - 1)
        if item.verb:  # but "No cracks and leaks were found"
            return not (subject and unwanted)
        if self.is_adjective(item.stop) and self.is_content(item.stop):  # "membranes moist"
            return True
        if item.end in self.cues and self[item.end] not in ("nor", "except", "other"):
            return True
        words = self.tokens[item.start : item.stop + 1]
        if any(word.isdigit() or word.startswith("non") for word in words):
            return True  # "strength 5/5", "nontender"
        if any(word.endswith("free") for word in words[first == "free" :]):
            return True
        if first in v.HAVING or first in v.STATING or first in v.PREDICATES - v.WELL:
            return not item.is_one_word or first in v.PREDICATES
        manner = self[item.stop] == "well" or self[item.stop].endswith("ly")
        if item.is_one_word and manner and "VERB" in word_classes(first) and not unwanted:
            return True  # "walks well"
        describes = self.is_adjective(item.start) or first.endswith("ed")
        return item.is_one_word and describes and not unwanted

    def _is_feature(self, item: Phrase, articles: bool) -> bool:
        """Tell "new tyres" and "sleeps four", which are there, from a further item."""
        first, unwanted = self[item.start], self.is_unwanted(item.stop - 1)
        if first[0].isdigit() or first in v.PRAISE or self.is_adverb(item.start):
            counted = articles and first in ("one", "two", "three")
            return not (counted or (unwanted and first in ("new", "free", "soft", "extra")))
        verb = word_classes(first) == {"VERB"} and not first.endswith(("ed", "ing"))
        return verb and not unwanted
