"""Cue words that negate nothing: idioms, compounds, addresses, titles, names and tags."""

import re
from collections.abc import Iterator

from unnegate.negation.denial.vocabulary import DEFINITE, PREPOSITIONS, TURNS, UNWANTED
from unnegate.negation.inflection import is_base_verb, is_common_word
from unnegate.negation.markup import Plain
from unnegate.negation.table import compile_uses, packaged_rows
from unnegate.negation.tree import QUOTES, Sentence, Word
from unnegate.negation.verbs import AUXILIARIES, BE, HAVE, MODALS, PRONOUNS, bare_verb_after
from unnegate.negation.words import APOSTROPHES, CUE_WORD, word_set
from unnegate.records import Span

_A = f"[{APOSTROPHES}]"
_IDIOM = compile_uses(
    dict.fromkeys(
        use for row in packaged_rows().values() if row.form == "word" for use in row.false
    )
)
_CODE = re.compile(r"(?<![\w`])`[^`\n]+`(?![\w`])|(?<!\S)\S*?(?:://|www\.|\w@\w)\S*")
#: "forget-me-not", "yes/no", "--no-cache", "is_not", "#never", "not.txt", "None()"
_GLUED_BEFORE = re.compile(r"(?:\w[-‐‑/_=\\]|(?<!\S)--?|[#@$/\\])$")
_GLUED_AFTER = re.compile(rf"[-‐‑/_=\\]\w|\.[a-z]{{2,4}}\b|\(\)|{_A}e")
_NO_ONE = re.compile(r"no[-‐‑]one\b", re.IGNORECASE)

#: Words that a title leaves in lower case.
_SMALL = word_set("a an the of for to in on at by and or but with from as is -")
#: Words that "no" does not determine: "said no to the offer".
_NOT_NOUNS = (PRONOUNS | AUXILIARIES) - word_set("one will need dare") | word_set(
    "no not sir but and or because to the a an"
)
_GRAMMAR = PREPOSITIONS | TURNS | DEFINITE | word_set("any some every another either neither")
_MODIFIERS = word_set("such much mere sheer pure")
_STATING = word_set("does did is are was were will has")
_OF_NITRIC_OXIDE = word_set("levels donors molecules radicals concentrations emissions synthase")
_QUANTITIES = word_set("all most many some few several much more every always often")


def code_spans(text: str) -> list[Span]:
    """Return the addresses and the code of a sentence, where no word is a cue."""
    marked = any(mark in text for mark in ("`", "://", "www.", "@"))
    return [match.span() for match in _CODE.finditer(text)] if marked else []


def candidate_cues(sentence: str) -> Iterator[Span]:
    """Yield the cue words of a sentence that its spelling alone does not rule out."""
    plain = Plain(sentence)
    text = plain.text
    ruled_out = [match.span() for match in _IDIOM.finditer(text)] + code_spans(text)
    for match in CUE_WORD.finditer(text):
        start, end = match.span()
        if any(left <= start < right for left, right in ruled_out):
            continue
        glued = _GLUED_AFTER.match(text, end) and not _NO_ONE.match(text, start)
        if not glued and not _GLUED_BEFORE.search(text, max(0, start - 3), start):
            yield plain.span(start, end)


def is_false(word: Word, sentence: Sentence) -> bool:
    """Tell whether a candidate negates nothing, from the words around it."""
    if _is_mentioned(word) or _is_in_title(word, sentence) or _is_symbol(word, sentence):
        return True
    if word.norm == "n't" and word.previous.norm not in AUXILIARIES | {"used", "use"}:
        return True  # "van 't Hoff"
    if word.norm == "n't" and _is_noun(word.previous, sentence):
        return True
    if word.norm == "not" and word.previous.is_punct and word.next.is_punct:
        # "Great. Not!" has nothing to undo.
        return not (word.next.is_opening or word.previous.previous.norm in AUXILIARIES)
    if word.norm in ("not", "n't"):
        return _is_tag(word) or _is_additive(word) or _is_alternative(word, sentence)
    if word.norm == "no":
        return not _determines(word)
    # "a nobody", "a mere nothing"
    return word.norm in ("nobody", "nothing") and word.previous.norm in ("a", "mere")


def _is_mentioned(word: Word) -> bool:
    """A word in quotes of its own is talked about, unless they stress it: 'is "not" about'."""
    quoted = word.previous.is_opening and word.next.norm in QUOTES and word.touches_next
    in_clause = word.previous.previous.norm in AUXILIARIES and not word.next.is_clause_end
    return quoted and not (in_clause and word.norm in ("not", "never"))


def _is_noun(stem: Word, sentence: Sentence) -> bool:
    """Tell "pious cant about thrift" from "I cant", by word order: the parser is shown "can't"."""
    before, ending, after = stem.previous, stem.next, stem.next.next
    if (stem.text + ending.text).lower() not in ("cant", "wont"):
        return False
    if before.norm in PRONOUNS or before.tag.startswith("W"):
        return False
    if after.norm in ("about", "of", "is", "was") and after.next.norm != "course":
        return True
    # "The rich can, but the poor cant" leaves its verb out.
    echoes = any(each.norm == stem.norm for each in sentence.words[: stem.i])
    governed = before.is_verb and before.dep not in ("relcl", "acl")
    modified = before.tag.startswith(("JJ", "IN", "POS")) or before.norm in _MODIFIERS
    takes_verb = bare_verb_after(ending) or after.norm in PRONOUNS
    return (governed or modified) and not (echoes or takes_verb)


def _is_symbol(word: Word, sentence: Sentence) -> bool:
    """As in "the NOT gate" and "cells release NO"."""
    if not word.text.isupper() or sentence.is_shouted:
        return False
    if word.next.norm in ("gate", "gates", "operator", "operation", "null"):
        return True
    if word.norm == "no" and not (word.next.text.isupper() or word.next.norm in ("one", "longer")):
        if word.next.norm in _OF_NITRIC_OXIDE:
            return True
        if word.previous.is_punct or word.next.tag == "NNS" or word.next.norm in UNWANTED:
            return False  # "Quiet flat, NO pets"
        return word.previous.norm not in BE | HAVE | {"absolutely", "with", "under", "make", ""}
    return False


def _is_in_title(word: Word, sentence: Sentence) -> bool:
    """As in "No Country for Old Men", "the Know Nothing movement" and "Sen no Rikyu"."""
    if sentence.is_headline:
        return False
    first = word.previous if word.previous.touches_next and not word.previous.is_punct else word
    before = first.previous
    if not first.text.istitle():
        names = before.text.istitle() and word.next.text.istitle()
        return word.text == "no" and names and before.tag.startswith(("NNP", "FW"))
    run = _capitalised_run(word)
    if not before.is_punct and not _opens_post(first):
        if before.i == 0 and before.norm in _STATING:  # "Does Not Fit my car"
            return False
        return bool(run) or (first is word and not _starts_afresh(word))
    if not run or run[0].norm == "i":
        return False
    closer = run[-1].next
    if word.norm == "no" and run[-1].norm in UNWANTED and not before.is_opening:
        return False  # "Two rooms, No Pets"
    if before.norm == "," or (before.is_opening and QUOTES & {closer.norm, closer.next.norm}):
        return True
    # At the start of a sentence, what follows may be a name: "No British ships", "Not Smith".
    common = all(
        is_common_word(each.norm) or each.norm in _SMALL or each.tag.startswith(("PRP", "POS"))
        for each in run
    )
    if word.norm in ("no", "neither", "not"):
        return common and len(run) > 1 and not closer.tag.startswith(("NN", "JJ", "CC"))
    return (common or is_base_verb(run[0].norm)) and not sentence.is_question


def _opens_post(word: Word) -> bool:
    """Tell whether only mentions, tags and links precede a word: "@team Not happy"."""
    before = word.previous
    while before.text.startswith(("@", "http")) or before.previous.text in ("@", "#"):
        before = before.previous
    return before.is_punct


def _starts_afresh(word: Word) -> bool:
    """Tell "great phone Not worth it", which lacks a full stop, from "the No campaign"."""
    before, after = word.previous, word.next
    named = before.text.istitle() and before.i > 0
    if named or before.norm in ("dr", "mr") or before.tag.startswith(("DT", "IN", "PRP$")):
        return False
    if word.norm == "no":
        return after.norm in UNWANTED or (after.is_noun and not before.is_verb)
    return word.norm in ("not", "never") and after.text.islower()


def _capitalised_run(cue: Word) -> list[Word]:
    """Return the words after a cue that are written as a title is."""
    run: list[Word] = []
    for word in cue.following():
        small = word.norm in _SMALL and (run or word.norm in ("a", "the"))
        clitic = word.previous.touches_next and not word.is_punct
        if not (word.text.istitle() or small or clitic):
            break
        run.append(word)
    while run and not run[-1].text.istitle():
        run.pop()
    return run


def _is_tag(word: Word) -> bool:
    """As in "You locked it, didn't you?" and "It is odd, is it not?"."""
    if word.norm == "n't":
        auxiliary, subject, after = word.previous, word.next, word.next.next
    else:
        auxiliary, subject, after = word.previous.previous, word.previous, word.next
    if auxiliary.norm not in AUXILIARIES or subject.norm not in PRONOUNS:
        return False
    before = auxiliary.previous
    if auxiliary.i < 2 or before.tag.startswith(("W", "CC")) or before.norm in QUOTES:
        return False
    if after.norm in ("think", "agree") and before.norm == ",":
        after = after.next
    if after.norm in ("?", ""):
        return True
    return before.is_punct and (after.is_punct or after.norm in ("though", "now", "then"))


def _is_additive(word: Word) -> bool:
    """Both halves of "not just bread but soup" are asserted."""
    if word.norm == "n't" and word.next.norm == "only":
        return True
    limits = word.next.norm in ("only", "just", "merely", "simply", "solely")
    # "You can't just leave, but you may call" denies the leaving.
    links = ("also", "too") if word.previous.norm in MODALS else ("but", "also", "too")
    return limits and any(each.norm in links for each in word.following())


def _is_alternative(word: Word, sentence: Sentence) -> bool:
    """As in "check whether it fits or not first" and "most, if not all"."""
    before, after = word.previous, word.next
    if before.norm == "or":
        asks = any(each.norm in ("whether", "if") for each in sentence.words[: word.i])
        return asks and not after.tag.startswith(("JJ", "VBN", "VBG", "TO"))
    if before.norm != "if" or after.is_punct or after.tag in ("VBN", "VBD", "VBG"):
        return False
    left = before.previous.previous if before.previous.is_punct else before.previous
    return (
        after.norm in _QUANTITIES
        or left.norm in _QUANTITIES
        or (after.tag[:2] == left.tag[:2] and after.tag[:2] in ("JJ", "NN", "RB", "CD"))
        or (left.tag.startswith("JJ") and after.tag in ("DT", "RB"))
    )


def _determines(word: Word) -> bool:
    """Tell "no tickets" and "no better" from "No, thanks", "said no to it" and "No 10"."""
    after, beyond = word.next, word.next.next
    if after.is_punct:
        no_one = after.norm == "-" and beyond.norm == "one" and word.touches_next
        return no_one or after.is_opening or (after.norm == "(" and not word.previous.is_punct)
    if after.norm.isdigit():  # but "no 24-hour shop", "no 2 people"
        counted = beyond.tag == "NNS" or (word.text == "no" and beyond.is_noun)
        return beyond.norm == "-" or (counted and beyond.text.islower())
    if after.norm == "doubt":
        return _denies_doubt(word)
    if after.norm in _NOT_NOUNS:
        return after.text == "IT" or (after.norm, beyond.norm) == ("a", "/")  # "no A/C"
    # The tagger takes some unknown nouns, such as "bluetooth", for words of grammar.
    closed = after.tag in ("IN", "WRB", "PRP$", "DT") and after.norm in _GRAMMAR
    return not closed or is_common_word(after.norm) or beyond.norm == "-"


def _denies_doubt(no: Word) -> bool:
    """Tell "I have no doubt that" from "you have no doubt heard"."""
    before, after = no.previous, no.next.next
    if after.tag in ("VBN", "VBG", "VBD", "JJ", "DT") and after.norm != "that":
        return False
    if before.norm in BE:
        return "there" in (before.previous.norm, before.previous.previous.norm)
    return before.norm in HAVE | {"be", "leave", "leaves", "left", "in"}
