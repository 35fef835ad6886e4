"""A corpus's figures arranged as sections of charts, for a terminal or a page to draw."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from unnegate.corpus.agreement import QUESTIONS
from unnegate.corpus.mined import length_bands
from unnegate.corpus.scheme import (
    KNOWN,
    MEANINGS,
    OTHER_ROLE,
    ROLE_EXAMPLES,
    ROLES,
    SCALES,
    SLOT_ANSWERS,
)
from unnegate.corpus.stages import STAGES, WORK
from unnegate.corpus.stats import PAPER

Figures = Mapping[str, Any]
_SCALE_NOTES = {
    "correctness": "Whether the statement is true, given the text. 3 and 4 count as correct.",
    "novelty": "Whether the text already says it. Only correct statements are asked about.",
    "grammaticality": "Whether the statement is good English, be it true or false.",
}
_MERGED = (
    "Each counts once it has all its judges, with the middle of their scores (the lower of two)."
)
_TYPES = "What is negated: a verb (verbal), a noun (nominal), an adjective or something else."


@dataclass(frozen=True, slots=True)
class Bar:
    """A count, its share of a whole, and the paper's share."""

    label: str
    count: int
    share: float
    paper: float | None = None
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    """Bars that are shares of one ``whole``, such as *12 slots*, with a sentence on them."""

    title: str
    note: str
    whole: str
    bars: list[Bar]

    @property
    def caption(self) -> str:
        """What the chart shows, and what its shares are shares of."""
        return f"{self.note} Shares are of {self.whole}."


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of figures that have no common whole. A row's ``share`` is drawn as a bar."""

    title: str
    caption: str
    columns: tuple[str, ...]
    rows: Mapping[str, tuple[str, ...]]
    shares: Mapping[str, float] = field(default_factory=dict)
    hints: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Section:
    """Headline counts and charts about one part of a corpus."""

    title: str
    note: str
    counts: Mapping[str, int]
    charts: list[Chart | Table]


def sections(figures: Figures) -> list[Section]:
    """Arrange the result of ``corpus_stats``, leaving out what has nothing to show."""
    repeated = all(figures["validated"][s] == figures["protocol"]["judgements"][s] for s in SCALES)
    return _shown(
        _whole(figures),
        _progress(figures),
        *_rewritten(figures),
        *_unwritten(figures),
        *([] if repeated else [_validated(figures)]),
        *_judged(figures),
        *([_mining(figures["mining"])] if figures.get("mining") else []),
    )


def work_sections(figures: Figures) -> list[Section]:
    """Arrange the figures of ``Work``, for a project's overview and status."""
    return _shown(_progress(figures), _validated(figures), *_judged(figures))


def _shown(*found: Section) -> list[Section]:
    for section in found:
        section.charts[:] = (
            each
            for each in section.charts
            if (each.rows if isinstance(each, Table) else any(bar.count for bar in each.bars))
        )
    return [section for section in found if section.charts or section.counts]


def _chart(
    title: str,
    note: str,
    counts: Mapping[str, int],
    noun: str,
    paper: Mapping[str, float] | None = None,
    whole: int | None = None,
) -> Chart:
    """``noun`` names one of the things counted, with ``(s)`` where its plural ends."""
    whole = sum(counts.values()) if whole is None else whole
    bars = [
        Bar(name, n, n / (whole or 1), (paper or {}).get(name), MEANINGS.get(name, ""))
        for name, n in counts.items()
    ]
    return Chart(title, note, f"{whole:,} {noun.replace('(s)', '' if whole == 1 else 's')}", bars)


def _whole(figures: Figures) -> Section:
    splits = "Train is to learn from, dev to tune on, and test is kept for the final measurement."
    labels = "Whether people, models or both gave the answers. Unstated: nobody is recorded."
    relations = "How firmly an interpretation follows from its sentence."
    return Section(
        "Whole corpus",
        "Everything in the corpus, whether or not the work on it is finished.",
        {name: figures[name] for name in ("sentences", "negations", "interpretations")},
        [
            _chart("Negations by who labelled them", labels, figures["labels"], "negation(s)"),
            _chart("Negations by split", splits, figures["splits"], "negation(s)"),
            _chart("Negations by type", _TYPES, figures["types"], "negation(s)"),
            _chart(
                "Interpretations by relation", relations, figures["relations"], "interpretation(s)"
            ),
        ],
    )


def _progress(figures: Figures) -> Section:
    return Section(
        "Progress",
        "An item is waiting until someone answers it, and then partly done until it is finished.",
        {},
        [
            _chart(
                title,
                f"An item is finished when {end}.",
                {name: figures["tasks"][kind][stage] for stage, name in STAGES.items()},
                title.partition(" to ")[0].lower().removesuffix("s") + "(s)",
            )
            for kind, (title, end) in WORK.items()
        ],
    )


def _scales(scores: Figures, noun: str, compare: bool = False) -> Iterator[Chart]:
    for scale, names in SCALES.items():
        labels = {str(point): f"{point} {name.lower()}" for point, name in enumerate(names, 1)}
        counts = {labels[point]: scores[scale][point] for point in reversed(labels)}
        paper = PAPER.get(f"{scale}_shares", {}) if compare else {}
        title = scale.capitalize() + (" (Figure 3)" if paper else "")
        shares = {labels[point]: share for point, share in paper.items()}
        yield _chart(title, _SCALE_NOTES[scale], counts, noun, shares)


def _rewritten(figures: Figures) -> Iterator[Section]:
    finished, unfinished = figures["protocol"], figures["unfinished"]
    if finished["negations"]:
        note = "These negations are finished: they have all their writers and all their judges."
        if unfinished["negations"]:
            note += (
                " Those without an interpretation need no judge and finish first, so the shares"
                " here will move as the partly done ones follow."
            )
        coverage = _chart(
            "Rewritings with an interpretation",
            "How often a writer found anything true to say.",
            {"with an interpretation": finished["rewritings_with_interpretation"]},
            "rewriting(s)",
            {"with an interpretation": PAPER["with_interpretation"] / PAPER["negations"]},
            finished["rewritings"],
        )
        charts = [
            coverage,
            _with_correct(finished, finished["negations"], "finished negation(s)"),
            *_written(finished, compare=True),
            *_scales(finished["judgements"], "score(s), each as one judge gave it", compare=True),
        ]
        yield Section("Through the whole protocol", note, _counts(finished), charts)
    if unfinished["negations"]:
        note = "These negations have a writer, and still lack another writer or a judge."
        yield Section("Partly done", note, _counts(unfinished), [*_written(unfinished)])


def _unwritten(figures: Figures) -> Iterator[Section]:
    if (waiting := figures["waiting"])["negations"]:
        note = "Nobody has rewritten these negations yet."
        yield Section("Waiting for a writer", note, _counts(waiting), [])
    if (outside := figures["interpretations_only"])["negations"]:
        note = (
            "Nobody is asked to rewrite these negations. They have only the interpretations or "
            "system outputs that they came with, so they do not compare with the paper's."
        )
        noun = "negation(s) whose interpretations are all validated"
        charts: list[Chart | Table] = [_with_correct(outside, outside["judged"], noun)]
        yield Section("Outside the protocol", note, _counts(outside), charts)


def _counts(group: Figures) -> dict[str, int]:
    counts = {
        "negations": group["negations"],
        "interpretations": group["interpretations"],
        "written from scratch": group["from_scratch"],
        "assisted": group["assisted"],
        "earlier interpretations, left out here": group["earlier_interpretations"],
    }
    return {label: n for label, n in counts.items() if n}


def _with_correct(group: Figures, whole: int, noun: str) -> Chart:
    note = "How often at least one interpretation was judged probably or clearly true."
    counts = {"with one rated correct": group["with_correct"]}
    return _chart("Negations with a correct interpretation", note, counts, noun, whole=whole)


def _written(group: Figures, compare: bool = False) -> Iterator[Chart | Table]:
    slots = {answer: n / sum(PAPER["slots"].values()) for answer, n in PAPER["slots"].items()}
    note = "How often a writer could fill a blank. Each writer's answer counts once."
    if group["merged_only"]:
        note = (
            "How often a blank was filled. This corpus keeps only the merged answer of several "
            "writers, in which known wins, so it does not compare with the paper's."
        )
    paper = slots if compare and not group["merged_only"] else None
    yield _chart("Slots", note, group["slots"], "slot answer(s)", paper)

    roles: dict[str, Counter[str]] = defaultdict(Counter)
    for dep, counts in group["slots_by_dependency"].items():
        roles[ROLES.get(dep, OTHER_ROLE)].update(counts)
    ordered = sorted(roles.items(), key=lambda item: -item[1].total())
    yield Table(
        "Slots by the part that is blanked (Table 6)",
        "Which parts of a sentence can be filled. Brackets show the part in an example. "
        "Shares are of the answers in the same row.",
        ("answers", *SLOT_ANSWERS),
        {
            role: (f"{n.total():,}", *(f"{n[answer] / n.total():.0%}" for answer in SLOT_ANSWERS))
            for role, n in ordered
        },
        {role: n[KNOWN] / n.total() for role, n in ordered},
        ROLE_EXAMPLES,
    )
    yield _chart(
        "Categories (Table 7)",
        "The kind of thing that a writer changed. A text counts once for each of its writers.",
        group["categories"],
        "written interpretation(s)",
        PAPER["category_shares"] if compare else None,
    )


def _validated(figures: Figures) -> Section:
    return Section(
        "Scores of all interpretations",
        f"These were written here or came with the sentences. {_MERGED}",
        {},
        [*_scales(figures["validated"], "interpretation(s) with a final score")],
    )


def _judged(figures: Figures) -> Iterator[Section]:
    for name, each in figures["systems"].items():
        yield Section(
            f"System: {name}",
            f"The outputs of a program, judged without its name. {_MERGED}",
            {"outputs": each["interpretations"]},
            [*_scales(each, "output(s) with a final score")],
        )
    rows = {
        QUESTIONS[each["kind"], each["scale"]][0]: (
            each["level"],
            f"{each['items']:,}",
            "undefined" if each["alpha"] is None else f"{each['alpha']:.3f}",
        )
        for each in figures["agreement"]
    }
    caption = (
        "1 is perfect agreement, and 0 is what chance would give. Ordinal counts a near miss as a "
        "smaller fault, and nominal does not. Alpha is undefined if all answers are the same."
    )
    table = Table("Krippendorff's alpha", caption, ("level", "items", "alpha"), rows)
    yield Section("Agreement", "On the items that two or more labellers answered.", {}, [table])


def _mining(stats: Figures) -> Section:
    filters = {
        each["description"] + ("" if each.get("active", True) else " (off)"): each["remaining"]
        for each in stats["filters"]
    }
    note = "A text was searched for negations, and filters chose the sentences to label."
    if runs := stats.get("runs"):
        note += f" The figures are sums over {len(runs)} runs."
    return Section(
        "Mining",
        note,
        {
            "sentences read": stats["sentences"]["total"],
            "negated sentences": stats["sentences"]["negated"],
            "negations": stats["negations"],
            "selected": stats["selected"]["negations"],
        },
        [
            _chart(
                "Negations in a sentence (Table 2)",
                "How many negations one sentence holds.",
                stats["negations_per_sentence"],
                "negated sentence(s)",
            ),
            _chart(
                "Tokens in a sentence (Table 2)",
                "How long the sentences are. A token is a word or a punctuation mark.",
                length_bands(stats["lengths"]),
                "negated sentence(s)",
            ),
            _chart("Types (Table 3)", _TYPES, stats["types"], "negation(s)"),
            _chart(
                "Slots of a selected negation (Table 5)",
                "How many blanks a writer gets for one negation.",
                stats["slots_per_negation"],
                "selected negation(s)",
            ),
            _chart(
                "Left after each filter (Table 4)",
                "Each row keeps those of the row above that meet its condition. "
                "“At the root” means that the sentence's main verb is negated.",
                filters,
                "negation(s)",
                whole=stats["negations"],
            ),
            _chart(
                "Commonest verbs (Figure 1)",
                "The verbs that are negated most often.",
                {each["verb"]: each["count"] for each in stats["verbs"][:12]},
                "negation(s) of a verb",
                whole=stats["types"].get("verbal"),
            ),
            _chart("Cues", "The word that makes each negation.", stats["cues"], "negation(s)"),
        ],
    )
