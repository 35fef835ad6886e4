/** The screen for two scales, one after the other. Its draft is the scores given so far. */
const judging = {
  second: () => (desk.item.kind === "rate" ? "grammaticality" : "novelty"),

  draftOf: (task, answer) => ({ ...answer }),
  content: ({ correctness, novelty, grammaticality }) => ({ correctness, novelty, grammaticality }),
  answerOf: (draft) => draft,
  isEmpty: () => false,

  summary(draft) {
    const names = $$(".scale").map((set) => $(`[value="${draft[set.dataset.scale]}"] span`, set));
    return names.filter(Boolean).map((name) => name.textContent.toLowerCase()).join(", ");
  },

  open(task) {
    const [start, changed, end] = between(task.interpretation, task.text, task.text);
    $("#candidate").replaceChildren(start, element("ins", changed), end);
    $("#candidate").focus({ preventScroll: true });
    this.draw();
  },

  /** Novelty is asked only of what is true. */
  secondApplies() {
    return desk.draft.correctness >= (this.second() === "novelty" ? 3 : 1);
  },

  /** The scale that a digit answers. A reload keeps it, and so does a save that failed. */
  current() {
    const open = !desk.draft[this.second()] || desk.unsaved;
    return this.secondApplies() && open ? this.second() : "correctness";
  },

  draw() {
    for (const set of $$(".scale")) {
      const { scale } = set.dataset;
      set.hidden = scale !== "correctness" && scale !== this.second();
      set.disabled = scale !== "correctness" && !this.secondApplies();
      set.classList.toggle("current", scale === this.current());
      for (const button of $$("button", set)) button.ariaPressed = Number(button.value) === desk.draft[scale];
    }
  },

  /** A new correctness asks the second question anew. The last answer that applies saves. */
  choose(scale, score) {
    delete desk.draft[this.second()];
    desk.draft[scale] = score;
    this.draw();
    desk.edited();
    if (score && (scale !== "correctness" || !this.secondApplies())) desk.save();
  },

  key(event) {
    if (event.key !== "Backspace") $(`.scale.current button[value="${digit(event)}"]`)?.click();
    else if (this.current() === "correctness") $("#back").click();
    else this.choose("correctness", undefined);
  },
};
