const HEADINGS = { rewrite: "Negation", validate: "Interpretation", rate: "Output" };
const WHY_EMPTY = {
  rewrite: "Every negation is answered, or is with someone else.",
  validate:
    "Interpretations arrive as others write them. Your own go to someone else, and those of a negation that you are still to rewrite wait until you have.",
  rate: "Every system output is rated, or is with someone else.",
};
/** The server stops counting here. */
const MANY = 1000;

/** Shows the desk's state, and keeps none. */
const view = {
  draw() {
    const { item, busy } = desk;
    // Words typed during a request would vanish with the item, so nothing can be typed.
    $("#rewriting").inert = $("#judging").inert = busy;
    $("main").ariaBusy = Boolean(busy || desk.settling);
    say("#status", sentences(desk.status, desk.hasty && "Too soon: read the item, then answer"));
    say("#alert", desk.alert);
    $("#retry").hidden = Boolean(item) || busy;
    if (!item) return say("#heading", busy ? "Loading…" : "Not loaded");
    this.drawItem(item);
    this.drawNotice(item);
    this.drawDrafts();
    if (desk.counts) this.drawCounts(item, desk.counts);
  },

  drawItem({ kind, task, number, answer, past, previous, final }) {
    const state = element("small", !past ? "" : answer ? " saved" : " skipped");
    $("#heading").replaceChildren(task ? `${HEADINGS[kind]} ${number}` : "Nothing waiting", state);
    $("#passage").hidden = !task;
    $("#rewriting").hidden = !task || kind !== "rewrite";
    $("#rewriting").disabled = final;
    $("#judging").hidden = !task || kind === "rewrite";
    $("#finished").hidden = Boolean(task);
    $("#back").disabled = !previous;
    $("#forward").hidden = !past;
    $("#skip").hidden = !task || past;
    $("#undo").hidden = !past || Boolean(answer) || final;
    $("#save").hidden = !task || final;
    say("#save span", task && desk.screen.isEmpty(desk.draft) ? "Save: nothing to say" : "Save");
    for (const part of $$("[data-kinds]")) part.hidden = !part.dataset.kinds.includes(kind);
  },

  drawNotice({ answer, final, past }) {
    const { unsaved, conflict } = desk;
    let text = "";
    if (final) text = "You have seen another's answer to this negation, so yours cannot change.";
    else if (conflict) text = `This item was saved elsewhere as: ${desk.screen.summary(desk.saved)}. Yours is below.`;
    else if (unsaved && past) text = answer ? "Your correction is not saved yet." : "This is not saved yet.";
    $("#notice").hidden = !text;
    say("#notice-text", text);
    say("#discard", answer ? "Keep the saved answer" : "Discard my draft");
    $("#discard").hidden = !unsaved;
    $("#replace").hidden = !conflict || final;
  },

  drawDrafts() {
    const others = drafts.all().filter(({ id }) => id !== desk.draftId);
    const list = $("#draft-list");
    $("#drafts").hidden = !others.length;
    if (`${$$("button", list).map((button) => button.value)}` === `${others.map(({ id }) => id)}`) return;
    list.replaceChildren(
      ...others.map(({ id, kind, task, text }) => {
        const button = Object.assign(element("button", `${capital(kind)}: ${text}`), { value: id });
        button.addEventListener("click", () => desk.go("open", { task }, id));
        return button;
      }),
    );
  },

  drawCounts({ kind }, counts) {
    for (const tab of $$("[data-tab]")) {
      const { waiting, done, skipped } = counts[tab.dataset.tab];
      tab.ariaCurrent = tab.dataset.tab === kind;
      tab.hidden = tab.dataset.tab === "rate" && kind !== "rate" && !(waiting + done + skipped);
      $("small", tab).textContent = waiting >= MANY ? "999+" : waiting;
    }
    const { waiting, done, skipped } = counts[kind];
    Object.assign($("#progress"), { max: done + waiting || 1, value: done, hidden: waiting >= MANY });
    const other = KINDS.find((each) => each !== kind && counts[each].waiting);
    say("#why", `You have answered ${done}. ${WHY_EMPTY[kind]}`);
    Object.assign($("#elsewhere"), { hidden: !other, value: other, textContent: `Go on to ${other}` });
    Object.assign($("#unskip"), { hidden: !skipped, textContent: `Return to ${skipped} skipped` });
  },

  /** Build the screen of a new item. */
  open() {
    const { task } = desk.item;
    scrollTo(0, 0);
    if (!task) return;
    // Spans count code points, and JavaScript's strings do not.
    const characters = [...task.text];
    const cuts = [0, ...task.cue.flat(), characters.length];
    const parts = cuts.slice(1).map((end, index) => characters.slice(cuts[index], end).join(""));
    $("#sentence").replaceChildren(...parts.map((p, index) => (index % 2 ? element("mark", p) : p)));
    $("#before").textContent = task.before;
    $("#after").textContent = task.after;
    desk.screen.open(task, desk.draft);
  },

  focusFinished() {
    $("#finished button:not([hidden])").focus();
  },
};
