const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const classed = (tag, className, ...children) => Object.assign(element(tag, ...children), { className });
// Rounded down, so that no answer is shown as certain.
const confidence = (value) => (value === null ? "" : `confidence ${Math.min(99, Math.floor(value * 100 + 1e-9))}%`);

/** Replace an element's children. A spread would fail on a long list. */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

/** Yield the objects of a reply that has one to a line. */
async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const parts = piece.value.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop();
    yield* parts.map((line) => JSON.parse(line));
  }
}

/** A view's work in hand, with its status, progress bar and error. New work ends the old. */
class Work {
  static unlocked = () => {};

  constructor(name) {
    this.name = name;
    $(`#${name}-stop`).onclick = () => this.stop("Stopped.");
  }

  /** Run `steps(ask)`, which returns the status to end with. */
  async start(steps) {
    this.stop("Working…");
    const { signal } = (this.control = new AbortController());
    try {
      this.show(await steps((route, text) => this.ask(route, text, signal)));
    } catch (error) {
      if (signal.aborted) return;
      this.show("", `${capital(error.message)}.`);
      $("#unlock").hidden = error.status !== 401;
      Work.unlocked = () => this.start(steps);
    }
  }

  stop(status = "") {
    this.control?.abort();
    this.show(status);
  }

  show(status, error = "") {
    say(`#${this.name}-status`, status);
    say(`#${this.name}-error`, error);
    this.progress(null);
  }

  progress(line) {
    const bar = $(`#${this.name}-progress`);
    bar.hidden = $(`#${this.name}-stop`).hidden = !line;
    Object.assign(bar, { max: line?.total || 1, value: line?.done ?? 0 });
    say(`#${this.name}-count`, line?.done ? `${line.done} of up to ${count(line.total, "negation")}` : "");
  }

  async ask(route, text, signal) {
    const token = $("#token").value.trim();
    const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
    if (token) headers.Authorization = `Bearer ${token.replace(/[^!-~]/g, "?")}`;
    let last = {};
    try {
      const response = await fetch(`v1/${route}`, { method: "POST", headers, body: JSON.stringify({ text }), signal });
      if (!response.ok) last = { ...(await response.json()), status: response.status };
      else for await (last of lines(response)) if ("done" in last && !signal.aborted) this.progress(last);
    } catch {}
    signal.throwIfAborted();
    if (last.result) return last.result;
    const reason = last.status === 401 ? "the token is missing or wrong" : last.error;
    throw Object.assign(new Error(reason ?? "the service cannot be reached"), { status: last.status });
  }
}

$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  $("#unlock").hidden = true;
  Work.unlocked();
};
