"""The routes of a person at work. The gate has put the person into the request."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request, Response

from unnegate.annotation import history, queue
from unnegate.annotation.answers import save_answer, saved_answer
from unnegate.annotation.checks import objection
from unnegate.annotation.labellers import Labeller
from unnegate.annotation.project import Project, Stale
from unnegate.annotation.tasks import KINDS, Task, find_task
from unnegate.annotation.web.pages import page
from unnegate.corpus.scheme import CATEGORIES, MEANINGS, OTHER_ROLE, ROLES, SCALES
from unnegate.errors import InputError
from unnegate.records import RELATIONS
from unnegate.web.pages import reply


async def _labeller(request: Request) -> Labeller:
    return request.state.labeller


Kind = Literal["rewrite", "validate", "rate"]
Posted = Annotated[dict[str, Any], Body()]
Who = Annotated[Labeller, Depends(_labeller)]


def desk_routes(project: Project, suggest: Callable[[Task], list[dict[str, Any]]]) -> APIRouter:
    """Return the routes under a person's own path.

    A post names its ``task``, and the ``drafts`` that the browser holds: the keys of the tasks
    with unsaved work, the latest first.
    """
    router = APIRouter()

    def item(who: Labeller, kind: str, task: Task | None) -> dict[str, Any]:
        """Return all that the desk shows of a task, or of the lack of one."""
        found = {"kind": kind, "task": task and task.shown()}
        found |= history.place_of(project, who, kind, task)._asdict()
        if task:
            found |= saved_answer(project, who, task)._asdict()
        return found | {"final": bool(task and queue.is_final(project, who, task))}

    def upcoming(who: Labeller, kind: str, drafts: list[str]) -> Response:
        with project.transaction():
            seconds = project.settings.lease_minutes * 60
            begun = drafts and queue.resume(project, who, kind, seconds, drafts)
            keys = [begun] if begun else queue.reserve(project, who, kind, seconds, 1, drafts)
            return reply(item(who, kind, find_task(project, keys[0]) if keys else None))

    def rewriting(posted: dict[str, Any]) -> Task:
        task = find_task(project, posted.get("task"))
        if task.kind != "rewrite":
            raise InputError("this task is not a rewriting")
        return task

    @router.get("/")
    def desk(who: Who) -> Response:
        return page(
            "desk.html",
            project=project.path.stem,
            project_id=project.get("id"),
            who=who,
            suggestions=project.settings.suggestions,
            categories=CATEGORIES,
            relations=RELATIONS,
            meanings=MEANINGS,
            roles={**ROLES, "": OTHER_ROLE},
            scales=SCALES,
        )

    @router.get("/counts")
    def counts(who: Who, drafts: Annotated[str, Query()] = "") -> Response:
        return reply(
            {
                kind: {
                    "waiting": queue.waiting(project, who, kind, drafts.split(",")),
                    "done": queue.count_answered(project, who, kind),
                    "skipped": queue.count_skipped(project, who, kind),
                }
                for kind in KINDS
            }
        )

    @router.post("/next/{kind}")
    def next_item(who: Who, kind: Kind, posted: Posted) -> Response:
        if "leaving" in posted:
            queue.release(project, who, find_task(project, posted["leaving"]))
        return upcoming(who, kind, _drafts(posted))

    @router.post("/open")
    def open_item(who: Who, posted: Posted) -> Response:
        with project.transaction():
            task = find_task(project, posted.get("task"))
            queue.show(project, who, [task.id])
            return reply(item(who, task.kind, task))

    @router.post("/answer")
    def answer(who: Who, posted: Posted) -> Response:
        # The answer and the next reservation reach the disk together, before the reply leaves.
        with project.transaction():
            task = find_task(project, posted.get("task"))
            save_answer(project, who, task, posted, posted.get("version") or 0)
            return upcoming(who, task.kind, _drafts(posted))

    @router.post("/skip")
    def skip(who: Who, posted: Posted) -> Response:
        with project.transaction():
            task = find_task(project, posted.get("task"))
            if saved_answer(project, who, task).version:
                raise Stale("this item has been saved elsewhere since you opened it")
            queue.mark(project, who, task, "skipped")
            return upcoming(who, task.kind, _drafts(posted))

    @router.post("/unskip/{kind}")
    def unskip(who: Who, kind: Kind, posted: Posted) -> Response:
        with project.transaction():
            task = find_task(project, posted["task"]) if "task" in posted else None
            queue.unskip(project, who, kind, task)
            return upcoming(who, kind, [task.key, *_drafts(posted)] if task else _drafts(posted))

    @router.post("/check")
    def check(posted: Posted) -> Response:
        task, slot = rewriting(posted), posted.get("slot")
        if slot is not None and (type(slot) is not int or not 0 <= slot < len(task.negation.slots)):
            raise InputError("this task has no such slot")
        return reply({"objection": objection(task, str(posted.get("text")), slot)})

    @router.post("/suggest")
    def suggestions(posted: Posted) -> Response:
        if not project.settings.suggestions:
            raise InputError("suggestions are off in this project")
        return reply({"suggestions": suggest(rewriting(posted))})

    @router.post("/assisted")
    def assisted(who: Who, posted: Posted) -> Response:
        """The page reports that suggestions came into view, which only it can know."""
        queue.mark(project, who, rewriting(posted), "assisted")
        return reply({})

    return router


def _drafts(posted: dict[str, Any]) -> list[str]:
    drafts = posted.get("drafts", [])
    if not isinstance(drafts, list) or not all(isinstance(each, str) for each in drafts):
        raise InputError("'drafts' must be a list of task keys")
    return drafts
