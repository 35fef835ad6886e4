"""How far a project has come, who has done what, and whether its team can finish."""

import time
from typing import Any

from unnegate.annotation.project import Project
from unnegate.annotation.results import project_records
from unnegate.annotation.tasks import KINDS
from unnegate.corpus.stats import Work

#: What is counted for each labeller. A score is withdrawn when its text leaves the corpus.
COLUMNS = (*KINDS, "withdrawn", "reserved", "skipped")


def progress(project: Project) -> dict[str, Any]:
    """Return the figures of the work and of the team."""
    return work_figures(project) | {"labellers": team(project), "warnings": warnings(project)}


def work_figures(project: Project) -> dict[str, Any]:
    """Return the stages, scores and agreement, counted from the corpus as the report does."""
    work = Work()
    for record in project_records(project):
        for negation in record.negations:
            work.add(negation)
    return work.figures()


def revision(project: Project) -> tuple[Any, ...]:
    """Return a value that is quick to get, and changes whenever the figures of the work may."""
    (row,) = project.rows(
        """SELECT (SELECT sum(version) FROM answers), (SELECT max(id) FROM tasks),
        (SELECT max(id) FROM sources)"""
    )
    return (*row, project.settings)


def team(project: Project) -> list[dict[str, Any]]:
    """Return each labeller's counts, and whether they have an open link."""
    with project.transaction(write=False):
        people = {
            number: {"name": name, "kind": kind, "link": bool(link)} | dict.fromkeys(COLUMNS, 0)
            for number, name, kind, link in project.rows(
                "SELECT id, name, kind, link_hash FROM labellers ORDER BY id"
            )
        }
        for labeller, what, number in project.rows(
            """SELECT a.labeller, iif(t.live AND s.id IS NULL, a.kind, 'withdrawn'), count(*)
            FROM answers a JOIN tasks t ON t.id = a.task
            LEFT JOIN sources s ON s.task = a.task AND s.labeller = a.labeller GROUP BY 1, 2
            UNION ALL SELECT labeller, 'reserved', count(*) FROM leases WHERE expires > ? GROUP BY 1
            UNION ALL SELECT labeller, mark, count(*) FROM marks
            WHERE mark = 'skipped' GROUP BY 1""",
            time.time(),
        ):
            people[labeller][what] = number
    return list(people.values())


def access(who: dict[str, Any]) -> str:
    """Say in words how a member of ``team`` can reach the project."""
    return "model" if who["kind"] == "model" else "link open" if who["link"] else "no access"


def warnings(project: Project) -> list[str]:
    """Say why the labellers who have access cannot finish."""
    return _too_few(project) or _stranded(project)


def _too_few(project: Project) -> list[str]:
    settings = project.settings
    ((able, rewriting, unfinished),) = project.rows(
        """SELECT (SELECT count(*) FROM labellers WHERE link_hash NOT NULL OR kind = 'model'),
        EXISTS (SELECT 1 FROM tasks WHERE kind = 'rewrite'),
        EXISTS (SELECT 1 FROM tasks WHERE live AND missing > 0)"""
    )
    writers, judges = settings.writers, settings.judges
    if not (able and unfinished):
        return []
    advice = f"and the project has {able} with access. Invite more, or ask for fewer."
    if not rewriting:
        short = able < judges
        return [f"The work cannot finish: {judges} judges are wanted, {advice}"] if short else []
    if able < writers:
        return [f"The work cannot finish: {writers} writers are wanted, {advice}"]
    if able <= judges:
        cause = f"nobody judges their own text, so it takes {judges + 1} labellers"
        return [f"The work cannot finish: {cause}, {advice}"]
    if able < writers + judges:
        cause = f"where all writers give the same text, it takes {writers + judges} labellers"
        return [f"The work may not finish: {cause}, {advice}"]
    return []


def _stranded(project: Project) -> list[str]:
    """Warn of tasks that the team could have done, had it not judged their texts first."""
    ((count,),) = project.rows(
        """SELECT count(*) FROM tasks t WHERE kind = 'rewrite' AND live AND missing > 0
        AND negation IN (SELECT negation FROM shown) AND missing > (
            SELECT count(*) FROM labellers o WHERE (link_hash NOT NULL OR o.kind = 'model')
            AND NOT EXISTS (SELECT 1 FROM answers WHERE task = t.id AND labeller = o.id)
            AND NOT EXISTS (SELECT 1 FROM shown WHERE negation = t.negation AND labeller = o.id))"""
    )
    cause = f"a writer who has seen no other answer is wanted for {count} of the negations"
    return [f"The work cannot finish: {cause}. Invite another labeller."] if count else []
