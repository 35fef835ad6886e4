"""The routes of the project's owner: progress, people, settings and results."""

from collections.abc import Iterator
from functools import lru_cache
from io import StringIO
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi.responses import HTMLResponse

from unnegate.annotation import labellers, progress, queue
from unnegate.annotation.project import MAX_LABELLERS, MAX_MINUTES, Project, Stale
from unnegate.annotation.results import project_records
from unnegate.annotation.web.pages import page, render
from unnegate.corpus.charts import work_sections
from unnegate.corpus.report import as_html
from unnegate.corpus.stats import corpus_stats
from unnegate.corpus.store import corpus_rows
from unnegate.errors import InputError
from unnegate.formats.writers import write_rows
from unnegate.records import Record
from unnegate.web.pages import reply

Name = Annotated[str, Body(embed=True)]
Values = Annotated[dict[str, Any], Body()]
#: The settings that are numbers: what the form calls each, and its highest value.
_NUMBERS = {
    "writers": ("Writers for each negation", MAX_LABELLERS),
    "judges": ("Judges for each interpretation", MAX_LABELLERS),
    "lease_minutes": ("Minutes an item stays reserved", MAX_MINUTES),
}


def owner_routes(project: Project, url: str) -> APIRouter:
    """Return the owner's routes. Long reads open the file anew, so that saves go on meanwhile."""
    router = APIRouter()

    def records() -> Iterator[Record]:
        with Project(project.path) as reader:
            yield from project_records(reader)

    def link(who: labellers.Labeller) -> Response:
        with project.transaction():
            address = url + labellers.new_link(project, who)
            serial = labellers.open_links(project)[who.name]
        return reply({"name": who.name, "link": address, "serial": serial})

    def chosen() -> dict[str, Any]:
        settings = project.settings
        return {name: getattr(settings, name) for name in (*_NUMBERS, "suggestions")}

    @router.get("/")
    def overview() -> Response:
        return page(
            "owner.html", project=project.path.stem, project_id=project.get("id"), numbers=_NUMBERS
        )

    @router.get("/team")
    def team() -> Response:
        with Project(project.path) as reader:
            members, warnings = progress.team(reader), progress.warnings(reader)
        html = render("team.html", team=members, columns=progress.COLUMNS, access=progress.access)
        links = labellers.open_links(project)
        return reply({"html": html, "warnings": warnings, "links": links, "settings": chosen()})

    @lru_cache(maxsize=1)
    def charts(_revision: object) -> str:
        with Project(project.path) as reader:
            return render("figures.html", sections=work_sections(progress.work_figures(reader)))

    @router.get("/figures")
    def figures() -> Response:
        return reply({"html": charts(progress.revision(project))})

    @router.get("/report")
    def report() -> Response:
        figures: dict[str, Any] = corpus_stats(records()) | {"mining": project.get("mining")}
        return HTMLResponse(as_html(figures, project.path.stem).encode(errors="replace"))

    @router.get("/corpus.jsonl")
    def corpus() -> Response:
        text = StringIO()
        write_rows(corpus_rows(records()), text)
        body, headers = text.getvalue(), {"Content-Disposition": "attachment"}
        return Response(body.encode(errors="backslashreplace"), 200, headers, "application/jsonl")

    @router.post("/invite")
    def invite(name: Name) -> Response:
        with project.transaction():
            known = labellers.all_labellers(project)
            who = labellers.add_labeller(project, name)
            if who in known:
                raise InputError(f"{who.name} is in the project already: use “New link”")
            return link(who)

    @router.post("/renew")
    def renew(name: Name) -> Response:
        return link(labellers.find_labeller(project, name))

    @router.post("/revoke")
    def revoke(name: Name) -> Response:
        labellers.revoke(project, labellers.find_labeller(project, name))
        return reply({})

    @router.post("/release")
    def release(name: Name) -> Response:
        return reply({"released": queue.release(project, labellers.find_labeller(project, name))})

    @router.post("/settings")
    def configure(seen: Values, wanted: Values) -> Response:
        """Change the settings, if they still are as the form showed them."""
        for name, (label, most) in _NUMBERS.items():
            if type(wanted.get(name)) is not int or not 1 <= wanted[name] <= most:
                raise InputError(f"“{label}” must be a whole number from 1 to {most:,}")
        changes = {name: wanted[name] for name in _NUMBERS}
        changes["suggestions"] = wanted.get("suggestions") is True
        with project.transaction():
            if chosen() not in (seen, changes):
                raise Stale("the settings were changed elsewhere: check them, and save again")
            project.configure(**changes)
        return reply({})

    return router
