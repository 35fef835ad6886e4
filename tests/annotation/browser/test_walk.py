"""A seeded random walk over keys, clicks, reloads and restarts.

After every step, the file must hold exactly what the screen said was saved, and an item that
comes back must look as it did when it was left.
"""

import random

import pytest

from unnegate.annotation.tasks import find_task
from unnegate.corpus.scheme import SCALES

STEPS = 110
LISTEN = """
window.said = [];
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if (target.id === "status") said.push(...[...addedNodes].map((node) => node.textContent));
  }
}).observe(document, { childList: true, subtree: true });
"""
READ = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const seen = (selector) => all(selector).filter((node) => node.checkVisibility());
  const written = (row) => {
    const text = all(".result", row)[0].value.replace(/\\s+/g, " ").trim();
    return text ? [text, all("input:checked", row)[0]?.dataset.category ?? null] : null;
  };
  const rows = [
    ...seen("#slots .row").map((row) => all("[aria-pressed=true]", row)[0]?.value ?? written(row)),
    ...seen("#scratch .row").map(written).filter(Boolean),
  ];
  return {
    item: seen("#sentence, #candidate").map((node) => node.textContent).join("|"),
    content: [...rows, ...seen(".scale [aria-pressed=true] span").map((node) => node.textContent)],
    judging: seen("#judging").length > 0,
    saves: said.splice(0).filter((text) => /^(Saved|Corrected)/.test(text)),
  };
}"""
BUTTONS = "button:visible:enabled:not(#discard)"
MOVES = ["Alt+b", "Alt+b", "Alt+n", "Alt+s", "Control+Enter"]


def in_the_file(project, answers):
    """Return each answer as the screen would show it."""
    found = {}
    for answer in answers:
        task = find_task(project, answer["task"])
        rows = [*answer.get("slots", ()), *answer.get("scratch", ())]
        scores = [SCALES[scale][answer[scale] - 1].lower() for scale in SCALES if scale in answer]
        found["|".join(filter(None, (task.record.text, task.text)))] = scores or [
            row if isinstance(row, str) else [row["text"], row["category"]] for row in rows
        ]
    return found


@pytest.mark.parametrize("seed", [1, 2])
def test_the_file_holds_what_the_screen_said(seed, project, buses, answers, server, context, desk):
    buses(20)
    buses(8, "It is late.", first=20, rewrite=False)
    buses(8, "It late is.", first=30, system="system")
    context.add_init_script(LISTEN)
    chance, tab = random.Random(seed), desk()
    page, restarts = tab.page, chance.sample(range(STEPS), 2)
    saved, left, before = {}, {}, page.evaluate(READ)
    for step in range(STEPS):
        draw = chance.random()
        if step in restarts:
            server.stop()
            tab.press(chance.choice(MOVES))
            server.restart()
        elif draw < 0.07:
            page.reload()
        elif draw < 0.12:
            chance.choice(page.locator("[data-tab]").all()).click()
        elif draw < 0.25:
            chance.choice(page.locator(BUTTONS).all()).click()
        elif draw < 0.4:
            page.keyboard.press(chance.choice(MOVES))
        elif before["judging"]:
            page.keyboard.press(chance.choice([*"1234123", "Backspace"]))
        elif draw < 0.6 and page.locator("textarea:focus").count():
            page.keyboard.type(chance.choice(["late", "slow.", " off", "no"]))
        elif page.locator("input:focus").count():
            page.keyboard.press(chance.choice("12345678"))
        else:
            page.keyboard.press(chance.choice(["Enter"] * 4 + ["Shift+Enter"]))
        tab.ready()
        after = page.evaluate(READ)

        left[before["item"]] = before["content"]
        for message in after["saves"]:
            scores = message.partition(". ")[0].partition(": ")[2]
            saved[before["item"]] = scores.split(", ") if scores else before["content"]
            left[before["item"]] = [each.capitalize() for each in scores.split(", ") if scores]
            left[before["item"]] = left[before["item"]] or before["content"]
        assert in_the_file(project, answers()) == saved, step
        came_back = after["item"] != before["item"] or (draw < 0.07 and step not in restarts)
        if came_back and after["item"] in left:
            assert after["content"] == left[after["item"]], step
        before = after
    assert len(saved) >= 5
