"""``unnegate annotate``: projects, labellers, the web app, and work done offline."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from unnegate.annotation.project import MAX_LABELLERS, MAX_MINUTES, Project, new_project
from unnegate.cli.corpus import AsJson, Output, mining_of, records_of, writing
from unnegate.cli.corpus import export as export_corpus
from unnegate.cli.streams import count, note, on_terminal
from unnegate.errors import InputError
from unnegate.formats.targets import DATABASES, check_extension, check_output
from unnegate.formats.writers import write_rows


class _ServeByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else "-"
        # A bare word that names no file is a mistyped command, and gets that error.
        is_path = not first.isalpha() or Path(first).is_file()
        if is_path and first not in (*self.commands, *ctx.help_option_names):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_ServeByDefault,
    help="Write and rate interpretations in a web app.\n\n"
    "'unnegate annotate PROJECT' serves a project, and 'unnegate annotate' alone a demo.",
)

File = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's SQLite file.")]
Records = Annotated[
    list[Path],
    typer.Argument(
        metavar="RECORDS...", help="A mined folder, a corpus, or the JSON of analyze or interpret."
    ),
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The labeller.")]
Rewrite = Annotated[bool, typer.Option(help="Ask for rewritings, not only for ratings.")]
System = Annotated[
    str | None, typer.Option(help="Rate each first interpretation as this system's output.")
]
Writers = Annotated[
    int | None, typer.Option(min=1, max=MAX_LABELLERS, help="Labellers for each negation.")
]
Judges = Annotated[
    int | None, typer.Option(min=1, max=MAX_LABELLERS, help="Labellers for each rating.")
]
Minutes = Annotated[
    int | None, typer.Option(min=1, max=MAX_MINUTES, help="How long an opened item stays reserved.")
]
Suggestions = Annotated[
    bool | None,
    typer.Option(
        "--suggestions/--no-suggestions", help="Let writers ask for the generator's answers."
    ),
]


class Kind(StrEnum):
    """The kinds of task."""

    rewrite = "rewrite"
    validate = "validate"
    rate = "rate"


@app.command()
def serve(
    path: Annotated[
        Path | None, typer.Argument(metavar="[PROJECT]", help="Default: a demo.")
    ] = None,
    host: Annotated[str, typer.Option(help="The interface to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8765,
    url: Annotated[str | None, typer.Option(help="The address that other people use.")] = None,
) -> None:
    """Start the web app. The word 'serve' may be left out."""
    from unnegate.annotation.demo import demo_project, guest_link
    from unnegate.annotation.web import server

    def ready(address: str, owner_link: str) -> None:
        note(f"Serving {project.path}. Ctrl-C stops it, and every answer is kept.")
        if path is None:
            link = address + guest_link(project)
            print(f"Try the demo:         {link}")
            if on_terminal():
                typer.launch(link)
        print(f"Progress and people:  {owner_link}", flush=True)

    with Project(path or demo_project()) as project:
        server.serve(project, host, port, url, ready)


@app.command()
def create(
    path: File,
    records: Records,
    writers: Writers = 1,
    judges: Judges = 1,
    lease_minutes: Minutes = 30,
    suggestions: Suggestions = False,
    rewrite: Rewrite = True,
    system: System = None,
) -> None:
    """Make a project from records."""
    if not path.exists():
        check_output(path)
        check_extension(path, DATABASES, "an SQLite database, named .db")
    with new_project(path) as project:
        project.configure(
            writers=writers, judges=judges, lease_minutes=lease_minutes, suggestions=suggestions
        )
        if not _add(project, records, rewrite, system):
            raise InputError("the records hold nothing to rewrite or rate, so no project was made")
    note(f"Start the app with: unnegate annotate {path}")


@app.command()
def add(path: File, records: Records, rewrite: Rewrite = True, system: System = None) -> None:
    """Add records, or a system's outputs, to a project."""
    with Project(path) as project:
        _add(project, records, rewrite, system)


@app.command()
def configure(
    path: File,
    writers: Writers = None,
    judges: Judges = None,
    lease_minutes: Minutes = None,
    suggestions: Suggestions = None,
) -> None:
    """Change a project's settings, and show them."""
    from dataclasses import asdict

    from unnegate.annotation.progress import warnings

    with Project(path) as project:
        project.configure(
            writers=writers, judges=judges, lease_minutes=lease_minutes, suggestions=suggestions
        )
        for name, value in asdict(project.settings).items():
            print(f"{name.replace('_', '-'):14} {value}")
        for warning in warnings(project):
            note(warning)


@app.command()
def invite(
    path: File,
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    model: Annotated[bool, typer.Option("--model", help="A model, which gets no link.")] = False,
) -> None:
    """Add labellers and print each person's private link. A new link ends the old one."""
    from unnegate.annotation.labellers import add_labeller, new_link

    lines = []
    with Project(path) as project, project.transaction():
        for name in names:
            who = add_labeller(project, name, "model" if model else "person")
            link = "model" if model else project.settings.url + new_link(project, who)
            lines.append(f"{who.name}\t{link}")
    print("\n".join(lines))


@app.command()
def revoke(path: File, name: Name) -> None:
    """End a person's link. Their answers stay."""
    from unnegate.annotation import labellers

    with Project(path) as project:
        labellers.revoke(project, labellers.find_labeller(project, name))
    note(f"The link of {name} is closed.")


@app.command()
def status(path: File, as_json: AsJson = False) -> None:
    """Show the progress, the scores, the agreement and each labeller's counts."""
    from unnegate.annotation.progress import COLUMNS, access, progress
    from unnegate.cli.display import printable
    from unnegate.corpus.charts import work_sections
    from unnegate.corpus.report import section_lines

    with Project(path) as project:
        state = progress(project)
    if as_json:
        print(json.dumps(state, indent=2))
        return
    print("".join(f"{name:>10}" for name in COLUMNS))
    for who in state["labellers"]:
        print("".join(f"{who[name]:10,}" for name in COLUMNS), f" {who['name']} ({access(who)})")
    for line in section_lines(work_sections(state)):
        print(printable(line))
    for warning in state["warnings"]:
        note(warning)


@app.command()
def tasks(
    path: File,
    name: Name,
    kind: Annotated[Kind, typer.Option(case_sensitive=False)] = Kind.rewrite,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Default: all that are open.")
    ] = None,
    days: Annotated[int, typer.Option(min=0, max=365, help="How long to reserve them.")] = 7,
    output: Output = None,
) -> None:
    """Reserve tasks for a labeller, and write them as JSON Lines."""
    from unnegate.annotation.labellers import find_labeller
    from unnegate.annotation.offline import export_tasks

    with Project(path) as project, writing(output, path) as stream:
        who = find_labeller(project, name)
        written = write_rows(export_tasks(project, who, kind.value, limit, days), stream, output)
    note(f"Wrote {count(written, f'{kind} task')} for {who.name}.")


@app.command("import")
def import_(
    path: File,
    files: Annotated[list[Path], typer.Argument(metavar="ANSWERS...", help="JSON Lines.")],
    labeller: Annotated[str | None, typer.Option(help="Who answered, if no line says.")] = None,
) -> None:
    """Save answers given offline. Refused lines are listed, and the others are kept."""
    from unnegate.annotation.labellers import find_labeller
    from unnegate.annotation.offline import import_answers
    from unnegate.cli.display import printable

    refused = 0
    with Project(path) as project:
        who = find_labeller(project, labeller) if labeller else None
        for file in files:
            result = import_answers(project, file, who)
            for message in result.refused:
                note(printable(message))
            refused += len(result.refused)
            note(f"{file}: {result.saved:,} saved, {result.unchanged:,} already there.")
    if refused:
        raise InputError(f"{count(refused, 'answer')} refused: mend the lines and import again")


@app.command()
def release(path: File, name: Name) -> None:
    """Return a labeller's reserved tasks to the queue."""
    from unnegate.annotation import queue
    from unnegate.annotation.labellers import find_labeller

    with Project(path) as project:
        note(f"Returned {count(queue.release(project, find_labeller(project, name)), 'task')}.")


@app.command()
def answers(path: File, output: Output = None) -> None:
    """Write each labeller's answers, as import reads them."""
    from unnegate.annotation.offline import export_answers

    with Project(path) as project, writing(output, path) as stream:
        written = write_rows(export_answers(project), stream, output)
    note(f"Wrote {count(written, 'answer')}.")


@app.command()
def export(path: File, output: Output = None) -> None:
    """Write the project as a corpus."""
    with Project(path):
        export_corpus(path, output)


def _add(project: Project, sources: list[Path], rewrite: bool, system: str | None) -> int:
    from unnegate.annotation.intake import add_records
    from unnegate.corpus.mined import sum_mining

    if system is not None and not system.strip():
        raise InputError("--system needs a name")
    if any(source.exists() and source.samefile(project.path) for source in sources):
        raise InputError("a project cannot be added to itself")
    with project.transaction():
        records = (record for source in sources for record in records_of(source))
        added = add_records(project, records, rewrite, system)
        project.put("mining", sum_mining([project.get("mining"), *map(mining_of, sources)]))
    note("New tasks: " + ", ".join(f"{n:,} to {kind}" for kind, n in added.items()) + ".")
    return sum(added.values())
