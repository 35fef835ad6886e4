"""What the name of an element, directive or shortcode says about its content."""

import re

from unnegate.documents.parts import HEADING, LINK, QUOTATION, STRUCK
from unnegate.tokens import word_set

#: HTML elements that lie within a paragraph, and those that hold none or several.
INLINE = word_set("""
    a abbr b bdi bdo big br cite data del dfn em font i img ins mark nobr q s small span strike
    strong sub sup time u wbr""")
BLOCK = word_set("""
    address article aside blockquote body caption center dd details div dl dt figcaption figure
    footer h1 h2 h3 h4 h5 h6 head header hr html li main nav ol p section summary table tbody td
    tfoot th thead tr ul""")
#: Elements whose words must stay as they are.
LOCKS = {
    "a": LINK,
    **dict.fromkeys(("q", "cite", "blockquote", "quote", "epigraph", "pull-quote"), QUOTATION),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "title"), HEADING),
}
_CODE = word_set("""
    code codeblock sourcecode pre kbd samp tt var script style textarea svg math latex katex
    highlight syntaxhighlighter highlighter prism literalinclude mermaid graphviz digraph plantuml
    uml goat doctest testcode testoutput testsetup ipython jupyter toctree autosummary
    productionlist programlisting""")
#: A directive of such a name holds no prose, but a prompt's <sql> may hold advice on SQL.
_CODE_OR_TOPIC = _CODE | word_set("""
    raw rawhtml verbatim comment literal include graph chart terminal console shell bash sql json
    yaml xml python javascript js css schema index meta image screen""")
_MARKED_AS_CODE = re.compile(
    r"""\s(?: translate=["']?no | class(?:Name)?=["']?(?:[\w-]++[ ]++)*?
        (?:(?:highlight|language)-[\w+-]++|code|codehilite|sourceCode|hljs|mermaid|math|sig
        |programlisting) )["'\s>]""",
    re.VERBOSE,
)
_WHOLE_PAGE = re.compile(r"<(?:html|body|main)\b", re.IGNORECASE)
_KINDS_OF_BLOCK = word_set("""
    block group cell tab tabs snippet example sample source inline live parsed display diagram
    execute syntax editor""")
_SAMPLES = word_set("""
    example examples sample samples input output document documents source snippet log logs
    transcript template sandpack playground""")
#: Boxes whose first line is already their content.
NOTES = word_set("""
    note tip hint info important warning caution danger error attention seealso todo""")
_PROSE = NOTES | word_set("""
    admonition alert notice callout aside box panel details dropdown expand toggle card cards
    grid steps step tab tabs tab-set tab-item group-tab column columns sidebar margin topic
    container div only figure table list-table glossary hlist compound rst-class versionadded
    versionchanged versionremoved deprecated grid-item grid-item-card quote blockquote epigraph
    pull-quote function class method attribute property data exception module decorator
    classmethod staticmethod type member macro option cmdoption confval envvar describe object
    setting autofunction autoclass automethod autoattribute automodule autodata autoexception""")


def holds_code(name: str) -> bool:
    """Tell a name such as ``pre``, ``code-block`` or ``CodeGroup``, but not ``code_style``."""
    return _core(name) in _CODE_OR_TOPIC


def is_code(name: str) -> bool:
    """Tell, among the names that hold code, one that has no other use."""
    return _core(name) in _CODE


def hints_at_code(name: str) -> bool:
    """Tell a name with any word for code in it, such as ``code-toggle``."""
    return not _CODE_OR_TOPIC.isdisjoint(_words(name))


def marks_code(tag: str) -> bool:
    """Tell an opening tag whose attributes show literal text, as ``<div class="mermaid">`` does."""
    return bool(_MARKED_AS_CODE.search(tag)) and not _WHOLE_PAGE.match(tag)


def lock_of(name: str, tag: str) -> str | None:
    """Return why the words after an opening tag must stay. ``<a name="top">`` is no link."""
    is_empty = tag.endswith("/>") or (name == "a" and re.search(r"(?i)\A<a\s++(?:name|id)=", tag))
    return None if is_empty and "href" not in tag.lower() else LOCKS.get(name)


def holds_sample(name: str) -> bool:
    """Tell a name such as ``example`` or ``expected_output``, whose words may be data."""
    words = [word for word in _words(name) if not word.isdigit()]
    return bool(words) and (words[-1] in _SAMPLES | {"code"} or words[0] in ("example", "sample"))


def holds_prose(name: str) -> bool:
    """Tell a directive or shortcode that is known to hold paragraphs."""
    return name.lower().rpartition(":")[2].rpartition("/")[2] in _PROSE


def _core(name: str) -> str:
    return " ".join(word for word in _words(name) if word not in _KINDS_OF_BLOCK)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]
