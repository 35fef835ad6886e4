"""What each format reads. In these documents, EDIT marks a sentence that is prose, and STAY one
that is code, a comment or a key."""

import pytest

from unnegate import InputError, read_records
from unnegate.documents import format_of

DEEP = "".join(f"{'  ' * depth}- a\n" for depth in range(70))
READ = {
    "markdown": [
        "---\nmy key: STAY\n\nother: STAY\n---\nEDIT",
        "---\n\ntitle: STAY\n---\nEDIT",
        "{{< code >}}\n\nSTAY\n\n{{< /code >}}\nEDIT",
        "{{< mermaid >}}\nSTAY\n{{< /mermaid >}}\n\nEDIT",
        '{{% notice kind="STAY" %}}\nEDIT\n{{% /notice %}}',
        "{{< note >}}EDIT{{< /note >}}",
        '{{< figure caption="STAY" >}}\nEDIT',
        "1. EDIT\n\n   {{< highlight sh >}}\nSTAY\n   {{< /highlight >}}\n\n    EDIT",
        "{% if a %}\nEDIT\n{% endif %}\n{% comment %}\n\nSTAY\n{% endcomment %}",
        ":::{code-block} text\n\nSTAY\n\n:::\nEDIT",
        "::::{note}\n:class: STAY\nEDIT\n:::{math}\nSTAY\n:::\nEDIT\n::::",
        "```{warning}\nEDIT\n```\n\n```\nSTAY\n```\n\nEDIT",
        "````{note} EDIT\n```python\nSTAY\n```\nEDIT\n````\nEDIT",
        "```{admonition} Title\n---\nname: STAY\n---\nEDIT\n```",
        "```{r}\nSTAY\n```",
        "EDIT\n% STAY\n\n(label)=\nEDIT {ref}`STAY`",
        ":::tip\nEDIT\n:::",
        ":::tip\n:fire: EDIT\n:::",
        ":::tip[Title]\nEDIT\n\n```\n:::\nSTAY\n```\n:::",
        "::: {.callout-note}\nEDIT\n:::",
        "/// note\nEDIT\n///",
        '!!! note "Title"\n    EDIT\n\n\n    EDIT\n\n        STAY\n\nEDIT',
        '??? tip\n\n    - EDIT\n\n    ```\n    STAY\n    ```\n\n=== "Tab"\n\n    EDIT',
        "::: my.module\n    options: STAY\n\nEDIT",
        "<div><pre>\na\n\nSTAY\n\n```\n</pre></div>\n\nEDIT",
        "<div>\n    EDIT\n</div>",
        "<details>\n<summary>More</summary>\nEDIT\n\n    STAY\n\n</details>",
        "<table><tr><td>EDIT</td><td><code>STAY</code></td></tr></table>",
        '<Callout title="STAY">\nEDIT\n</Callout>',
        "<X>\n    <Y>\n        EDIT\n\n        ```\n        STAY\n        ```\n    </Y>\n</X>",
        "<CodeBlock>\n\nSTAY\n\n</CodeBlock>\n\nEDIT",
        "EDIT <!-- STAY\n\nSTAY --> EDIT",
        "EDIT `<!--` EDIT `-->`",
        "- a\n\n<!-- end -->\n\n    STAY",
        "\\begin{align}\n\nSTAY\n\n\\end{align}\nEDIT",
        "\\[\nSTAY\n\\]\nEDIT",
        "EDIT %% STAY %% EDIT\n\n%%\n\nSTAY\n\n%%\nEDIT",
        "> [!bug]- Title\n> EDIT\n>\n> EDIT",
        "Term\n: EDIT\n\n    EDIT",
        "[^a]: EDIT\n\n    EDIT",
        "[//]: # (STAY)\nEDIT",
        "Set do_not_track in docs/not-found.md and #not-done. EDIT",
        "EDIT 100%% of $5 and {a} or a < b. EDIT",
        "!!!note\n\n    EDIT\n\n???+tip\n\n    EDIT",
        "> **Note:** EDIT\n\n> ⚠️ __Warning__\n> EDIT",
        '<a id="a"/>\nEDIT\n\n<a name="b">EDIT',
        "Add a <script> tag. EDIT\n\nEDIT\n\n```\n</script> STAY\n```\n\nEDIT",
        "You must\nexport default settings. EDIT",
        "Type \\[ or \\begin{a} here.\n\nEDIT\n\nEnd with \\] or \\end{a} here.",
        "<div><pre> a\n\nSTAY\n</pre></div>\n\nSo: \\begin{align}\n\nSTAY\n\\end{align}\n\nEDIT",
        "::: json\n\nEDIT",
        ":::{figure} a.png\n:alt: STAY\n  STAY\nEDIT\n:::",
        "*[API]: STAY\n\n<% STAY %>\n{::comment}\nSTAY\n{:/}\nEDIT",
    ],
    "mdx": [
        "import A from 'a'\nexport const b = () => {\n  a()\n\n  return <p>STAY</p>\n}\n\nEDIT",
        "export const a = `\n\nSTAY\n\n`\n\nEDIT",
        "EDIT\n\n{/*\n\nSTAY\n\n*/}\n\nEDIT {/* STAY */}",
        '<X\n  b={{ c: () => "STAY" }}\n\n  d="STAY"\n>\n\n      EDIT\n\n</X>',
        '<Tabs>\n  <TabItem value="a">EDIT</TabItem>\n  <TabItem>\n    EDIT\n  </TabItem>\n</Tabs>',
        "import type { A } from 'a' // STAY\n\n# A\nexport type B = 1 // STAY\n\nEDIT",
        'EDIT {"STAY"} <Icon name="STAY" />',
    ],
    "prompt": [
        "<rules>\nEDIT\n</rules>",
        "<rules>\n    - EDIT\n    - EDIT\n</rules>\n<code_of_conduct>EDIT</code_of_conduct>",
        "<code_style>\nEDIT\n</code_style>\n<making_code_changes>EDIT</making_code_changes>",
        "<rules><rule>EDIT</rule><rule>EDIT</rule></rules>",
        "Use <code> tags. EDIT\n\n<code>\nSTAY\n</code>",
        '<?xml version="1.0"?>\n<task id="STAY">\n\tEDIT {{ STAY }}\n</task>',
    ],
    "text": [
        "<rules>\nEDIT\n</rules>",
        "<rules>\n    - EDIT\n    - EDIT\n</rules>",
        "Title\n---\nEDIT\n=====",
        "---\nnote: EDIT\n---",
        "[EDIT]\n\n* EDIT\n\n1) EDIT\n\n% EDIT",
        "    EDIT",
        "!!! Mind! EDIT\n\n::: Mind! EDIT\n\nPay $$ now. EDIT Pay $$. 5%%. EDIT 6%%.",
        "Title\n~~~~~\n\nEDIT\n\nOther\n~~~~~\n\nEDIT",
        "A `quoted' word. EDIT A ``quoted'' word. EDIT A `third' and a ``fourth''.",
        "EDIT\n```\nSTAY\n\nSTAY\n```\nEDIT `STAY`",
    ],
    "rst": [
        "Title\n=====\n\nEDIT Run::\n\n    STAY\n\n    STAY\n\nEDIT",
        "EDIT ``STAY`` :ref:`STAY <a>` `STAY` |not| *EDIT* [1]_",
        ".. STAY\n\n   STAY\n\nEDIT\n\n..\n   STAY",
        ".. code-block:: text\n   :caption: STAY\n\n   STAY\n\nEDIT",
        ".. note:: EDIT\n   EDIT\n\n   .. math::\n\n      STAY\n\n   EDIT",
        ".. warning::\n   :class: STAY\n\n   EDIT",
        ".. versionchanged:: 2.0 EDIT\n\n.. deprecated:: 3\n\tEDIT",
        ".. py:function:: run(a,\n      STAY)\n\n   EDIT\n\n   :param a: EDIT",
        "- EDIT\n\n  #. EDIT\n\nterm\n    EDIT\n\n.. [1] EDIT",
        ".. list-table::\n\n   * - EDIT\n     - .. note:: EDIT",
        "(a) .. code:: py\n\n       STAY\n\n(b) .. note:: EDIT",
        "+--------------+\n| .. code:: py |\n|              |\n|    not a     |\n+--------------+",
        "1.\tEDIT\n\n\tEDIT\n\n.. tabs::\n\n   .. tab:: A\n\n      EDIT {# STAY #}",
        ">>> STAY\nSTAY\n\n.. _a: http://x.org/not\n.. |a| replace:: STAY\n\n\fEDIT\tEDIT",
        "Run::\n\n    .. note:: STAY\n\n    .. other:: STAY\n\n.. include:: /missing\n\nEDIT",
    ],
    "html": [
        '<!DOCTYPE html><p title="STAY">EDIT<p>EDIT<ul><li>EDIT<li>EDIT</ul>',
        "<script>a = '<p>STAY</p>'</script><style>/* STAY */</style>EDIT<!-- STAY -->",
        "<pre><b>STAY</b>\n\nSTAY</pre><p>EDIT <code>STAY</code> <kbd>STAY</kbd></p>",
        '<div class="highlight-sh"><div>a</div>STAY</div><textarea>STAY</textarea>EDIT',
        "<P>\n  A &amp; <B>B</B> &lt; C. EDIT<br>EDIT\n</P><img alt='STAY'>",
        '{# STAY #}<p>{% if a < b %}<p>EDIT</p>{% endif %}<p>EDIT {{ "STAY" }}</p>',
        "{% extends 'a' %}{% block b %}EDIT{% endblock %}",
        "<p><code>a</p><p>EDIT</p>",
        '<html translate="no"><body class="language-en"><a name="top"><p>EDIT',
        "<p>Type <code>{{</code> here. EDIT Then <code>}}</code>.",
        '{% highlight a %}STAY{% endhighlight %}<div class="a sourceCode">STAY</div>EDIT',
    ],
    "gettext": [
        '# STAY\nmsgctxt "STAY"\nmsgid "STAY"\nmsgstr "EDIT"\n\n#~ msgid "a"\n#~ msgstr "STAY"\n',
        'msgid ""\nmsgstr "Language: en_GB\\nNote: STAY\\n"\n\nmsgid "a"\nmsgstr ""\n"EDIT"',
        'msgid "a"\nmsgstr "<!-- STAY --> Type <code> here. EDIT If a < b. EDIT Or c > d."',
        'msgid "STAY"\nmsgid_plural "STAY"\nmsgstr[0] "%(not)s. EDIT"\nmsgstr[1] "EDIT\\nEDIT"',
    ],
    "locale": [
        '{"STAY": "EDIT", "a": {"b": ["EDIT", 1, null]}, "c": "not_found"}',
        '{"a": "😀 \\ud83d\\ude00 \\"Hi\\" {{not}}. EDIT\\nEDIT <0>EDIT</0>"} // STAY',
        '{"a": {"message": "EDIT", "description": "STAY"}, "b": {"message": "EDIT"}}',
        '{"a": {"string": "EDIT", "developer_comment": "STAY"}}',
        '{"a": "{n, plural, =0 {EDIT} other {{g, select, male {# left. EDIT} other {EDIT}}}}"}',
        '{"a": "EDIT", "@a": {"description": "STAY"}, "_comment": "STAY"}',
        '{"a___DESCRIPTION": "STAY", "commentBox": "EDIT"}',
    ],
}
SKIPPED = [
    ("markdown", "{{< custom >}}\n\nSTAY\n\n{{< /custom >}}\n\nEDIT", "shortcode 'custom'"),
    ("markdown", ":::{custom}\nSTAY\n:::\nEDIT", "directive 'custom'"),
    ("markdown", "```{eval-rst}\nSTAY\n```\nEDIT", "directive 'eval-rst'"),
    ("markdown", '{\n  "title": "STAY",\n\n  "b": 1\n}\nEDIT', "braces"),
    ("markdown", f"{DEEP}{'  ' * 70}- STAY\n- EDIT\n\nEDIT", "too deep"),
    ("markdown", "EDIT\n\n<!--\n\nSTAY", "never closed"),
    ("markdown", "EDIT\n\nif a is not None:\n  run()", "may be code"),
    ("markdown", "Title: STAY\nDate: 2020\n\nEDIT", "front matter"),
    ("markdown", "---\nSTAY\n\n---\n\nEDIT", "front matter"),
    ("markdown", "Open with { to start. STAY Close with }.\n\nEDIT", "braces"),
    ("markdown", "A\n\n    <!-- a\n\nSTAY\n\n    -->\n\nEDIT", "leaves a mark open"),
    ("markdown", "1. Run:\n   ```sh\nSTAY\n   ```\n2. EDIT\n\nEDIT", "may be code"),
    ("markdown", "{{< note >}}\nEDIT\n\n    STAY\n{{< /note >}}", "may be code"),
    ("markdown", "A list.\n\n    - STAY", "may be code"),
    ("markdown", '{{% tab lang="sh" %}}\nSTAY\n{{% /tab %}}\nEDIT', "shortcode 'tab'"),
    ("markdown", "{{% code-toggle %}}\nSTAY\n{{% /code-toggle %}}", "shortcode"),
    ("markdown", "{{< a >}}\nSTAY\n{{< a >}}b{{< /a >}}\nSTAY\n{{< /a >}}", "shortcode"),
    ("markdown", "{% raw %}\nSTAY\n{% endraw %}", "shortcode 'raw'"),
    ("markdown", '<div class="mermaid"><div>a</div>\n\nSTAY\n</div>\n\nEDIT', "<div>"),
    ("markdown", "\\begin{itemize}\nSTAY\n\\end{itemize}", "LaTeX"),
    ("mdx", '{\n  /* a */\n  b("STAY")\n}\n\nEDIT {/* c */}', "braces"),
    ("prompt", "<sql>\nSTAY\n</sql>", "<sql>"),
    ("prompt", "EDIT\n\n    STAY", "may be code"),
    ("rst", "Run::\n   STAY\n\nEDIT", "may be code"),
    ("prompt", "<example>\nSTAY\n</example>\nEDIT", "<example>"),
    ("prompt", "<style>STAY</style>", "<style>"),
    ("prompt", '<a xmlns="b">STAY</a>', "no prompt"),
    ("text", "````\na\n\nSTAY\n````\nEDIT", "may be code"),
    ("text", "Run::\n\n  STAY\n\n  STAY\n\nEDIT", "may be code"),
    ("text", "EDIT\n\n    assert it is not safe", "may be code"),
    ("rst", ".. custom::\n\n   STAY\n\nEDIT", "directive 'custom'"),
    ("rst", "+---+\n| STAY |\n+---+\n\nEDIT", "unclear"),
    ("html", "EDIT<!-- STAY", "never closed"),
    ("html", '<p translate="no">STAY</p>EDIT', "literal"),
    ("html", "{% block js %}\n// STAY\nrun();\n{% endblock %}<p>EDIT", "may be code"),
    ("html", '<div class="highlight-box"><p>STAY</p></div>EDIT', "literal"),
    ("locale", '{"a": "Go {n, plural, one {STAY} other {STAY}}", "b": "EDIT"}', "plural"),
    ("locale", '{"a": {"message": "EDIT", "description": "STAY"}, "b": "EDIT"}', "translators"),
    ("locale", '{"text": "STAY"}\n{"text": "STAY"}', "may be data"),
]
LEFT = [
    ("markdown", "<del>\n\nSTAY\n\n</del>\n\nEDIT", "struck"),
    ("markdown", "> [!quote]\n> STAY", "quotation"),
    ("markdown", "!!! quote\n\n    STAY\n\nEDIT", "quotation"),
    ("markdown", ":::tip STAY\nEDIT\n:::", "heading"),
    ("markdown", "!!! note STAY", "heading"),
    ("markdown", "See [[STAY]] EDIT", "link"),
    ("text", "> STAY\nEDIT", "quotation"),
    ("text", "It is **not** safe.", ""),
    ("rst", "STAY\n===============\n\nEDIT", "heading"),
    ("rst", "EDIT\n\n    STAY", "quotation"),
    ("rst", "`STAY <http://x.org>`_", "link"),
    ("rst", "=== ===============\na   STAY\n=== ===============", "table"),
    ("html", "<blockquote><p>STAY</p></blockquote>EDIT", "quotation"),
    ("html", "<h2>STAY</h2>EDIT", "heading"),
    ("html", "It is <b>not</b> safe.", "markup"),
    ("gettext", 'msgid "STAY"\nmsgstr ""', "key"),
    ("gettext", 'msgid ""\nmsgstr "Language: fr\\n"\nmsgid "STAY"\nmsgstr "STAY"', "key"),
    ("gettext", 'msgid ""\nmsgstr "Language: \\n"\nmsgid "STAY"\nmsgstr "No es seguro."', "key"),
    ("text", "He said `STAY' twice.", "quotation"),
    ("locale", '{"a": "It is not {value}."}', "code"),
    ("locale", '{"a": "It is not <color/> safe."}', ""),
    ("locale", '{"a": "It is not\\nsafe."}', ""),
]
SWITCHED = {
    "markdown": "EDIT\n<!-- unnegate off -->\nSTAY\n\n<!--unnegate on-->\nEDIT",
    "mdx": "EDIT {/* unnegate off */} STAY {/* unnegate on */} EDIT",
    "prompt": "% unnegate off\nSTAY\n% unnegate on\nEDIT",
    "text": "EDIT\n\n<!-- unnegate off -->\nSTAY",
    "rst": "EDIT\n\n.. unnegate off\n\nSTAY\n\n.. unnegate on\n\nEDIT",
    "html": "<p>EDIT<!-- unnegate off --><p>STAY{# unnegate on #}<p>EDIT",
    "gettext": '# unnegate off\nmsgid "a"\nmsgstr "STAY"\n# unnegate on\nmsgid "b"\nmsgstr "EDIT"',
    "locale": '{"a": "EDIT",\n// unnegate off\n"b": "STAY", /* unnegate on */ "c": "EDIT"}',
}
LEFT += [(format, document, "unnegate is off") for format, document in SWITCHED.items()]
LEFT += [
    (format, f"EDIT\n\n{comment.replace('§', 'unnegate off')}\n\nSTAY", "unnegate is off")
    for format in ("markdown", "html")
    for comment in ("{% comment %}§{% endcomment %}", "{{/* § */}}", "{{!-- § --}}", "<%# § %>")
]
LEFT += [("mdx", "EDIT\n\n{\n  /* unnegate off */\n}\n\nSTAY", "unnegate is off")]
LEFT += [("rst", ".. unnegate off\n\nSTAY\n\n- a\n  .. unnegate on\n\nEDIT", "unnegate is off")]


def short(value):
    return value[:30]


@pytest.fixture(params=[("", "\n"), ("\ufeff", "\r\n")], ids=["lf", "windows"])
def run(request, rewrite):
    def run(format, template):
        template = request.param[0] + template.replace("\n", request.param[1])
        template = template.replace("STAY", "It is not safe.")
        result = rewrite(template.replace("EDIT", "It is not safe."), format=format)
        assert result.text == template.replace("EDIT", "It is unsafe.")
        return result

    return run


@pytest.mark.parametrize(
    ("format", "document"), [(name, each) for name in READ for each in READ[name]], ids=short
)
def test_prose_is_read_and_code_is_not(run, format, document):
    result = run(format, document)
    assert (result.left, result.skipped) == ([], [])


@pytest.mark.parametrize(("format", "document", "reason"), SKIPPED, ids=short)
def test_a_block_that_could_be_either_is_counted(run, format, document, reason):
    result = run(format, document)
    assert ([reason in each.reason for each in result.skipped], result.left) == ([True], [])


@pytest.mark.parametrize(("format", "document", "reason"), LEFT, ids=short)
def test_a_negation_that_must_stay_has_its_reason(run, format, document, reason):
    (left,) = (result := run(format, document)).left
    assert reason in left.reason and result.original[left.start : left.end] == "not"


@pytest.mark.parametrize(
    ("format", "document", "expected"),
    [
        ("gettext", 'msgid "a"\nmsgstr "It is not "\n"safe now."', 'It is unsafe "\n"now."'),
        ("locale", '{"a": "It doesn\\u2019t matter."}', 'It is anyone\\u2019s choice."}'),
        ("locale", '{"a": "File %s is not valid"}', 'File %s is invalid"}'),
        ("locale", '{"a": "No new mail"}', '"Your new mail is absent"}'),
        ("markdown", "**No new mail**", "**Your new mail is absent**"),
        ("html", "It doesn&rsquo;t matter.", "It is anyone&rsquo;s choice."),
        ("rst", ".. note:: It is not\n   safe now.", "It is unsafe\n   now."),
    ],
)
def test_an_edit_is_written_in_the_way_of_its_source(rewrite, format, document, expected):
    assert rewrite(document, format=format).text.endswith(expected)


def test_a_comment_in_code_switches_nothing_off(rewrite):
    shown = "`{0}`\n\n```\n{0}\n```\n\n    {0}\n\n".format("<!-- unnegate off -->")
    assert rewrite(f"{shown}It is not safe.").text == f"{shown}It is unsafe."


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_the_words_next_to_a_condition_are_read(rewrite, format):
    document = "{% if a %}Read on{% else %}No new mail{% endif %}"
    assert "{% else %}Your new mail is absent{% endif %}" in rewrite(document, format=format).text
    document = "It is {% if a %}not{% endif %} safe."
    assert [each.cue for each in rewrite(document, format=format).left] == ["not"]


def test_a_comment_in_a_literal_block_switches_nothing_off(run):
    run("rst", "Write::\n\n   .. unnegate off\n\nEDIT")


@pytest.mark.parametrize(
    ("format", "document"), [("locale", '{"a":\n"b" "c"}'), ("gettext", 'msgid "a"\nmsgstr "b')]
)
def test_a_malformed_document_is_refused_with_its_line(rewrite, format, document):
    with pytest.raises(InputError, match="line 2"):
        rewrite(document, format=format)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("A.MD", "markdown"),
        ("_sources/a.rst.txt", "rst"),
        ("en-GB.json", "locale"),
        ("locales/en/common.json", "locale"),
        ("i18n/app.json", "locale"),
        ("lib/app_en.arb", "locale"),
        ("lib/app_de.arb", None),
        ("locales/fr.json", None),
        ("_locales/de/messages.json", None),
        ("locales/es-419.json", None),
        ("locales/fil.json", None),
        ("i18n/app.pt_BR.json", None),
        ("i18n/en/theme/navbar.json", "locale"),
        ("src/strings.json", "locale"),
        ("docs/en/package.json", None),
        ("prompts/agent.xml", "prompt"),
        ("pom.xml", None),
    ],
)
def test_a_name_shows_the_format(tmp_path, name, format):
    assert format_of(tmp_path / name) == format


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>It isn&#39;t <b>so</b>.</p><pre>if x is not None</pre><p><code>not</code>"),
        ("a.rst", "It isn't *so*.\n\n.. code:: python\n\n   if x is not None\n\n``is not``"),
        ("a.po", 'msgid "It isn\'t so."\nmsgstr ""\nmsgid "a"\nmsgstr "{not a}"'),
        ("en.json", '{"a": "It isn\'t so.", "b": "{not a}"}'),
    ],
)
def test_records_are_read_through_the_same_formats(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert [each.text for each in read_records(tmp_path / name)] == ["It isn't so.", "X1"]


def test_json_records_are_no_locale_file_whatever_their_name(tmp_path):
    (tmp_path / "en.json").write_text('{"text": "Not so.", "title": "A b"}')
    assert [each.text for each in read_records(tmp_path / "en.json")] == ["Not so."]


@pytest.mark.parametrize(
    "command", ["analyze -i", "interpret -i", "rewrite -i", "check", "mine -o m"]
)
@pytest.mark.parametrize(
    ("name", "what"),
    [("a.docx", "Word"), ("a.pdf", "PDF"), ("a.rtf", "Rich"), ("a.srt", "subtitles")],
)
def test_a_format_that_cannot_be_read_is_refused_by_name(cli, asked, tmp_path, command, name, what):
    (tmp_path / name).write_text("It is not safe.")
    result = cli(*command.split(), name)
    assert result.exit_code == 2 and what in result.stderr
