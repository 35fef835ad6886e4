/** Unsaved work, kept in the browser. Each tab writes entries of its own, so none overwrites another. */
const drafts = {
  store: new Store("localStorage", `${STORE}/drafts`),

  /** Return the entries, the latest first. */
  all() {
    return this.store.values().sort((one, other) => other.time - one.time);
  },

  tasks() {
    return [...new Set(this.all().map((entry) => entry.task))];
  },

  keep(id, { kind, task }, version, draft) {
    this.store.set(id, { id, kind, task: task.task, text: task.text, version, draft, time: Date.now() });
  },

  drop(id) {
    this.store.set(id, null);
  },

  /** Drop a task's entries that say nothing new, and return the others. */
  prune(task, isSaved) {
    const entries = this.all().filter((entry) => entry.task === task.task);
    for (const { id, draft } of entries) if (isSaved(draft)) this.drop(id);
    return entries.filter(({ draft }) => !isSaved(draft));
  },

  /** Whether closing the page would lose some, because the browser refused to store them. */
  get atRisk() {
    return this.store.unstored.size > 0;
  },
};
