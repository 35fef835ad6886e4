const KINDS = ["rewrite", "validate", "rate"];
/** Nobody reads an item in this many milliseconds, so an answer that comes sooner is a slip. */
const SETTLE = 400;
/** After this many, a request is called slow. */
const SLOW = 2000;
/** Where this tab stands, for a reload. */
const place = new Store("sessionStorage", STORE);

/** All the state of the desk, and all that changes it. ``view.draw`` shows it. */
const desk = {
  /** From the server: the task, the saved answer with its version, and the place in the history. */
  item: null,
  /** What the screen holds, the version that it began from, and its name among the drafts. */
  draft: null,
  base: 0,
  draftId: null,
  counts: null,
  /** A request is under way. */
  busy: false,
  /** The timer that runs while an item is too new to have been read. */
  settling: null,
  /** An answer came during that time, and was not taken. */
  hasty: false,
  status: "",
  alert: "",

  get screen() {
    return this.item.kind === "rewrite" ? rewriting : judging;
  },

  get saved() {
    return this.screen.draftOf(this.item.task, this.item.answer);
  },

  get unsaved() {
    return Boolean(this.draft) && !this.same(this.draft, this.saved);
  },

  /** The draft began from an answer that another tab or an import has since replaced. */
  get conflict() {
    return this.unsaved && this.base !== this.item.version;
  },

  same(one, other) {
    return JSON.stringify(this.screen.content(one)) === JSON.stringify(this.screen.content(other));
  },

  update(changes = {}) {
    Object.assign(this, changes);
    view.draw();
  },

  /** Store the draft for as long as it differs from the saved answer. */
  edited() {
    if (this.unsaved) drafts.keep(this.draftId, this.item, this.base, this.draft);
    else drafts.drop(this.draftId);
    this.update({ hasty: false });
  },

  /** Tell whether an answer may be given now. One that comes too soon prolongs the pause. */
  accepts() {
    if (this.settling) this.settle({ hasty: true });
    return !this.busy && !this.settling;
  },

  settle(changes) {
    clearTimeout(this.settling);
    this.update({ ...changes, settling: setTimeout(() => this.update({ settling: null }), SETTLE) });
  },

  /** Take an item in hand, with the draft that has this id, or else with its latest. */
  show(item, status = "", id = null) {
    Object.assign(this, { item, draft: null, draftId: `${Date.now()}-${Math.random()}` });
    place.set("kind", item.kind);
    place.set("task", item.past ? item.task.task : null);
    if (item.task) {
      const entries = drafts.prune(item.task, (draft) => this.same(draft, this.saved));
      const entry = entries.find((each) => each.id === id) ?? entries[0];
      Object.assign(this, { draft: entry?.draft ?? this.saved, base: entry?.version ?? item.version });
      if (entry) drafts.drop(entry.id);
      if (entry) status = sentences(status, "Restored what you had not saved");
    }
    this.settle({ status, alert: "", busy: false });
    this.edited();
    view.open();
    this.recount();
  },

  /** Others work on the same queue, so the counts are fetched anew. They can wait, or fail. */
  async recount() {
    const { item } = this;
    const counts = await call(`counts?drafts=${drafts.tasks()}`).catch(() => null);
    if (!counts || item !== this.item) return;
    this.update({ counts });
    if (!item.task) view.focusFinished();
  },

  /** Run one request at a time. After a failure the item and the draft stay as they are. */
  async attempt([doing, undone], request) {
    if (this.busy) return;
    const focused = document.activeElement;
    this.edited();
    this.update({ busy: true, status: `${doing}…` });
    const slow = setTimeout(() => this.update({ status: `${doing}… The server is slow to answer.` }), SLOW);
    try {
      await request();
    } catch (error) {
      const current = error.stale && (await call("open", { task: this.item.task.task }).catch(() => null));
      // What a refused save held is kept, even if it was no change when the page last looked.
      if (current && doing === "Saving") drafts.keep(this.draftId, this.item, this.base, this.draft);
      if (current) this.show(current, "", this.draftId);
      const opening = error.unsure && doing !== "Loading" ? `Perhaps ${undone.toLowerCase()}` : undone;
      const where = error.place ? `in ${error.place}, ` : "";
      const kept = doing === "Saving" ? " Your answer is still here." : "";
      this.update({ busy: false, status: "", alert: `${opening}: ${where}${error.message}.${kept}` });
      if (error.place) rewriting.refuse(error.place, error.message);
      else if (!current) (this.item ? focused : $("#retry")).focus();
    } finally {
      clearTimeout(slow);
    }
  },

  post(path, body = {}) {
    return call(path, { ...body, drafts: drafts.tasks() });
  },

  go(path, body, id) {
    this.attempt(["Loading", "Not loaded"], async () => this.show(await this.post(path, body), "", id));
  },

  start() {
    this.attempt(["Loading", "Not loaded"], async () => {
      const counts = (this.counts = await call(`counts?drafts=${drafts.tasks()}`));
      const having = (what) => KINDS.find((kind) => counts[kind][what]);
      const kind = place.get("kind") ?? drafts.all()[0]?.kind ?? having("waiting") ?? having("done");
      const task = place.get("task");
      this.show(await (task ? this.post("open", { task }) : this.post(`next/${kind ?? KINDS[0]}`)));
    });
  },

  save(version = this.base) {
    const { item, draft, screen } = this;
    const scores = screen === judging ? `: ${screen.summary(draft)}` : "";
    this.attempt(["Saving", "Not saved"], async () => {
      // A reload before the reply comes back here, and shows whether the answer arrived.
      place.set("task", item.task.task);
      const next = await this.post("answer", { ...screen.answerOf(draft), task: item.task.task, version });
      drafts.prune(item.task, (other) => this.same(other, draft));
      this.show(next, `${item.answer ? "Corrected" : "Saved"} ${item.number}${scores}`);
    });
  },

  skip() {
    const { task, number } = this.item;
    this.attempt(["Skipping", "Not skipped"], async () => {
      this.show(await this.post("skip", { task: task.task }), `Skipped ${number}. Back returns to it`);
    });
  },

  discard() {
    if (this.busy) return;
    drafts.drop(this.draftId);
    this.show(this.item);
  },

  /** Change the kind of work. An untouched item goes back to the queue at once. */
  turnTo(kind) {
    const untouched = this.item?.task && kind !== this.item.kind && !this.unsaved;
    this.go(`next/${kind}`, untouched ? { leaving: this.item.task.task } : {});
  },

  /** Go through the history. Past its end lies the item in hand. */
  step(task) {
    if (task) this.go("open", { task });
    else this.go(`next/${this.item.kind}`);
  },
};
