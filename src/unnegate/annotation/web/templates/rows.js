const isWritten = (data) => !data.mark && data.text.trim() !== "";

/** Return the number of a digit key, also where the layout needs Shift for it. */
function digit(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return 0;
  return Number((/^(\d)$/.exec(event.key) ?? /^Digit(\d)$/.exec(event.code))?.[1] ?? 0);
}

/** Show a text in a box, without moving the caret of someone who is typing it. */
function fit(box, text) {
  if (box.value !== text) box.value = text;
  box.parentNode.dataset.text = text || box.placeholder;
}

/** The controls of one interpretation. They edit ``data``, which is a part of the desk's draft. */
class Row {
  constructor(template, name, slot, data) {
    this.node = $(template).content.firstElementChild.cloneNode(true);
    this.node.lastElementChild.append($("#row-labels").content.cloneNode(true));
    Object.assign(this, { slot, data, result: $(".result", this.node), relation: $("select", this.node) });
    this.task = desk.item.task.task;
    this.radios = $$("input[type=radio]", this.node);
    for (const radio of this.radios) {
      const { category, subcategory } = radio.dataset;
      radio.name = name;
      radio.addEventListener("input", () => this.change({ category, subcategory }));
    }
    this.relation.addEventListener("input", () => this.change({ relation: this.relation.value }));
    this.result.addEventListener("input", () => this.retype(this.result.value));
    this.node.addEventListener("keydown", (event) => this.key(event));
  }

  retype(text) {
    this.change({ text });
  }

  change(values) {
    Object.assign(this.data, values);
    this.draw();
    clearTimeout(this.timer);
    if (isWritten(this.data)) this.timer = setTimeout(() => this.check(), 400);
    rewriting.grow();
    desk.edited();
  }

  draw() {
    const { text, category, subcategory, relation } = this.data;
    for (const radio of this.radios) {
      radio.checked = radio.dataset.category === category && radio.dataset.subcategory === subcategory;
    }
    $(".meaning", this.node).textContent = capital(this.chosen?.dataset.meaning ?? "what kind of thing did you rewrite?");
    this.relation.value = relation;
    fit(this.result, text);
    this.node.classList.toggle("written", isWritten(this.data));
    this.object("");
  }

  get chosen() {
    return this.radios.find((radio) => radio.checked);
  }

  /** Warn early, by the server's own rules. A failure can wait for the save to report it. */
  async check() {
    const { text } = this.data;
    const asked = { task: this.task, slot: this.slot, text };
    const { objection } = await call("check", asked).catch(() => ({}));
    if (objection && text === this.data.text && isWritten(this.data)) this.object(objection);
  }

  object(reason) {
    $(".objection", this.node).textContent = reason && `${capital(reason)}.`;
    this.input.setAttribute("aria-invalid", Boolean(reason));
  }

  focusCategory() {
    (this.chosen ?? this.radios[0]).focus();
  }

  key(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const chosen = event.target.type === "radio" && this.radios[digit(event) - 1];
    if (!chosen && (event.key !== "Enter" || event.target.type === "button")) return;
    event.preventDefault();
    if (event.repeat || !desk.accepts()) return;
    if (chosen) chosen.click();
    if (event.target.type === "textarea") this.enter(event.shiftKey);
    else rewriting.advance(this);
  }

  enter() {
    if (isWritten(this.data)) this.focusCategory();
    else rewriting.advance(this);
  }
}

/** A template whose blank is typed in place, or marked. */
class SlotRow extends Row {
  constructor({ dep, template, was }, index, data) {
    super("#slot-row", `slot ${index + 1}`, index, data);
    Object.assign(this, { template, input: $(".blank", this.node) });
    $(".label", this.node).textContent = capital(Object.hasOwn(ROLES, dep) ? ROLES[dep] : ROLES[""]);
    this.node.ariaLabel = `Slot ${index + 1}`;
    this.input.ariaLabel = `Blank ${index + 1}: ${template.replace("___", "(blank)")}`;
    this.input.placeholder = was;
    this.result.ariaLabel = `Resulting sentence ${index + 1}`;
    this.input.addEventListener("input", () => {
      const fill = this.input.value;
      this.change({ fill, mark: null, text: compose({ ...data, fill }) });
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Tab" || event.shiftKey || !isWritten(data)) return;
      event.preventDefault();
      this.result.focus();
    });
    for (const button of $$(".mark", this.node)) {
      button.addEventListener("click", () => this.setMark(button.value === data.mark ? null : button.value));
    }
    this.draw();
  }

  retype(text) {
    this.change({ text, mark: null, ...decompose({ ...this.data, text }, this.template) });
  }

  /** A mark over typed words may be a slip, so the row keeps them, and the focus. */
  setMark(mark) {
    const confirmed = mark === this.data.mark || !this.data.text;
    this.change({ mark });
    if (mark && confirmed) rewriting.advance(this);
    else this.input.focus();
  }

  enter(shifted) {
    if (shifted) return this.setMark("invalid");
    if (!this.data.text.trim()) return this.setMark(this.data.mark ?? "not specified");
    if (this.data.mark) this.change({ mark: null });
    this.focusCategory();
  }

  draw() {
    super.draw();
    const { left, fill, right, mark, text } = this.data;
    $(".left", this.node).textContent = left;
    $(".right", this.node).textContent = right;
    fit(this.input, fill);
    this.node.classList.toggle("marked", Boolean(mark));
    for (const button of $$(".mark", this.node)) button.ariaPressed = button.value === mark;
    if (mark && text) this.object(`marked ${mark}, so these words will not be saved. Enter keeps them`);
  }
}

class ScratchRow extends Row {
  constructor(index, data) {
    super("#scratch-row", `scratch ${index + 1}`, null, data);
    this.input = this.result;
    this.input.ariaLabel = `Interpretation from scratch ${index + 1}`;
    this.draw();
  }
}
