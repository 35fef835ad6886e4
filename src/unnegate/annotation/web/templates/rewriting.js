const MAX_SCRATCH = 20;

/** The screen for rewriting. Its draft has a row of data for each slot and each further text. */
const rewriting = {
  draftOf(task, answer) {
    const slots = task.slots.map(({ template }, index) => {
      const saved = answer?.slots[index] ?? null;
      const mark = typeof saved === "string" ? saved : null;
      const row = { ...this.row(mark ? null : saved), mark, fill: saved?.fill ?? "", ...frameOf(template) };
      return { ...row, ...decompose(row, template) };
    });
    return { slots, scratch: (answer?.scratch ?? []).map(this.row), assisted: false };
  },

  row(saved) {
    const { text = "", category = null, subcategory = "", relation = "implied" } = saved ?? {};
    return { text, category, subcategory, relation };
  },

  /** Return what a draft says. Two drafts that say the same are the same answer. */
  content({ slots, scratch }) {
    const written = (row) => ({ ...this.row(row), text: tidy(row.text) });
    return {
      slots: slots.map((row) => (isWritten(row) ? written(row) : row.mark)),
      scratch: scratch.filter(isWritten).map(written),
    };
  },

  answerOf(draft) {
    const answer = { ...this.content(draft), assisted: draft.assisted };
    answer.slots.forEach((slot, index) => slot?.text && (slot.fill = draft.slots[index].fill.trim() || null));
    return answer;
  },

  summary(draft) {
    const { slots, scratch } = this.content(draft);
    return [...slots, ...scratch].map((each) => (each?.text ? `“${each.text}”` : each)).join(", ") || "nothing to say";
  },

  /** An item without slots can be saved untouched, so that takes a step of its own. */
  isEmpty: ({ slots, scratch }) => !slots.length && !scratch.some(isWritten),

  open(task, draft) {
    this.slots = task.slots.map((slot, index) => new SlotRow(slot, index, draft.slots[index]));
    this.scratch = draft.scratch.map((data, index) => new ScratchRow(index, data));
    $("#slots").replaceChildren(...this.slots.map((row) => row.node));
    $("#scratch").replaceChildren(...this.scratch.map((row) => row.node));
    $("#suggested")?.replaceChildren();
    this.grow();
    this.rows()[0].input.focus({ preventScroll: true });
  },

  rows() {
    return [...this.slots, ...this.scratch];
  },

  /** Keep one empty box for a further interpretation. */
  grow() {
    const { scratch } = desk.draft;
    if (scratch.length >= MAX_SCRATCH || (scratch.length && !isWritten(scratch.at(-1)))) return;
    scratch.push(this.row());
    this.scratch.push(new ScratchRow(scratch.length - 1, scratch.at(-1)));
    $("#scratch").append(this.scratch.at(-1).node);
  },

  advance(row) {
    const next = this.rows()[this.rows().indexOf(row) + 1];
    if (next) next.input.focus();
    else if (this.isEmpty(desk.draft)) $("#save").focus();
    else desk.save();
  },

  /** Show a refusal at its row. The server numbers only the boxes that have text. */
  refuse(place, reason) {
    const [kind, number] = place.split(" ");
    const row = (kind === "slot" ? this.slots : this.scratch.filter(({ data }) => isWritten(data)))[number - 1];
    const lacksCategory = reason.includes("category");
    row.object(lacksCategory ? "choose a category" : reason);
    if (lacksCategory) row.focusCategory();
    else row.input.focus();
  },

  /** Suggestions never take the focus by themselves: asking again moves it to them. */
  async suggest() {
    const [{ item, draft }, box] = [desk, $("#suggested")];
    if ($("button", box)) return $("button", box).focus();
    box.replaceChildren("Thinking… The first time takes a while.");
    const { suggestions, error } = await call("suggest", { task: item.task.task }, 300).catch((error) => ({ error }));
    if (draft !== desk.draft || $("button", box)) return;
    if (error) return box.replaceChildren(`No suggestions: ${error.message}.`);
    if (!suggestions.length) return box.replaceChildren("The generator has no suggestion.");
    const noteSeen = () => {
      watcher.disconnect();
      draft.assisted = true;
      // The draft carries the mark too, in case this does not arrive.
      call("assisted", { task: item.task.task }).catch(() => {});
    };
    const aboveButtons = { rootMargin: `0px 0px -${$(".actions").offsetHeight}px 0px` };
    const watcher = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && noteSeen(), aboveButtons);
    const buttons = suggestions.map((each) => {
      const button = element("button", each.text);
      button.addEventListener("click", () => (noteSeen(), this.adopt(each)));
      watcher.observe(button);
      return button;
    });
    box.replaceChildren(...buttons, element("small", "Click one to adopt it, or press Alt G again and then Enter."));
  },

  adopt(suggestion) {
    const row = this.scratch.find(({ data }) => !isWritten(data));
    row?.change(this.row(suggestion));
    row?.input.focus();
  },
};
