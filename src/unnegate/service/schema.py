"""What the service takes and returns. Requests are checked against it, and OpenAPI shows it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from unnegate.records import Form, NegationType, Relation

Span = Annotated[tuple[int, int], Field(description="[start, end) in Unicode code points of text")]


class Limits(BaseModel):
    """What the service takes. Past a limit, it refuses at once."""

    bytes: int = Field(default=1_000_000, description="In the body of a request")
    seconds: int = Field(default=60, description="For the body of a request to arrive")
    records: int = Field(default=1000, description="In a list")
    cues: int = Field(default=2000, description="Negation words in all the texts of a request")
    requests: int = Field(
        default=64, description="In hand at once: so many for the generator, and so many to analyze"
    )


class Input(BaseModel):
    """A text. Any other field is returned as it came."""

    model_config = ConfigDict(extra="allow", strict=True)

    text: str | None = Field(examples=["The seller didn't ship the right parts."])
    before: str | None = Field(default=None, description="The text that comes before it")
    after: str | None = Field(default=None, description="The text that comes after it")


class Slot(BaseModel):
    """The counterpart with one dependent of the negated verb blanked."""

    dep: str
    span: Span
    template: str


class Interpretation(BaseModel):
    """A true statement that stands for the sentence, without one of its negations."""

    text: str
    relation: Relation
    focus: Span | None
    slot: int | None
    generic: bool
    confidence: float | None = Field(description="The probability of being correct")


class Negation(BaseModel):
    """One negation."""

    sentence: Span
    cue: list[Span]
    form: Form
    type: NegationType
    root: bool
    scope: list[Span]
    denied: list[Span]
    counterpart: str | None = Field(description="The negation undone: it says the OPPOSITE")
    slots: list[Slot]
    interpretations: list[Interpretation]
    abstained: str | None = Field(description="Why there is no interpretation")


class Record(Input):
    """The input with its negations, as --json writes it."""

    negations: list[Negation]


class Place(BaseModel):
    """A stretch of the original, in code points. Lines and columns count from 1, offsets from 0."""

    line: int
    column: int
    end_line: int
    end_column: int = Field(description="The column just after the stretch")
    start: int
    end: int


class Change(Place):
    """An edit. Edits never overlap, so each can be applied without the others."""

    old: str
    new: str
    confidence: float | None


class Left(Place):
    """A negation that stays, and why."""

    cue: str
    reason: str
    kept: bool = Field(description="It is meant to stay, as in a quotation")


class Skipped(BaseModel):
    """A block that holds a negation word and may be prose, but was not read."""

    line: int
    column: int
    reason: str


class Rewrite(BaseModel):
    """A document in affirmative prose, with the input's other fields."""

    model_config = ConfigDict(extra="allow")

    text: str = Field(description="The new document")
    changes: list[Change]
    left: list[Left]
    skipped: list[Skipped]


class Health(BaseModel):
    """The service is up, and its models are loaded."""

    status: Literal["ok"]
    version: str
    limits: Limits
    requests: dict[str, int] = Field(description="How many are in hand, for each queue")


class Error(BaseModel):
    """Why a request was refused."""

    error: str
