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
    highlight syntaxhighlighter highlighter prism raw verbatim comment literal literalinclude
    include mermaid graphviz digraph graph plantuml uml goat chart doctest testcode testoutput
    testsetup ipython jupyter terminal console shell bash sql json yaml xml python javascript js
    css schema toctree autosummary index meta image productionlist programlisting screen""")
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
    grid steps step tabs tab-set tab-item column columns sidebar margin topic container div only
    figure table list-table glossary hlist compound rst-class versionadded versionchanged
    versionremoved deprecated grid-item grid-item-card quote blockquote epigraph pull-quote
    function class method attribute property data exception module decorator classmethod
    staticmethod type member macro option cmdoption confval envvar describe object setting
    autofunction autoclass automethod autoattribute automodule autodata autoexception""")


def holds_code(name: str) -> bool:
    """Tell a name such as ``pre``, ``code-block`` or ``CodeGroup``, but not ``code_style``."""
    words = _words(name)
    rest = [word for word in words if word not in _KINDS_OF_BLOCK]
    return len(rest) == 1 and rest[0] in _CODE


def holds_sample(name: str) -> bool:
    """Tell a name such as ``example`` or ``expected_output``, whose words may be data."""
    words = [word for word in _words(name) if not word.isdigit()]
    return bool(words) and (words[-1] in _SAMPLES | {"code"} or words[0] in ("example", "sample"))


def holds_prose(name: str) -> bool:
    """Tell a directive or shortcode that is known to hold paragraphs."""
    return name.lower().rpartition(":")[2].rpartition("/")[2] in _PROSE


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]
