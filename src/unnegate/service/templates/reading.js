const EXAMPLES = {
  Review: "The seller didn't ship the right parts. The manual is not complete. It came without screws or brackets.",
  Clinic: "The patient has a cough, but no fever or chills. She denies nausea. The cause is not known.",
  Listing: "A flat without a lift, but with non-slip floors. The rent is not expensive. Pets are not allowed.",
  Context: "The orchids don't flower in summer. Their blooms come in late winter.",
};
const reading = new Work("text");

/** The service counts in code points, so a text is held as an array of them. */
const cut = (characters, [start, end]) => characters.slice(start, end).join("");

/** Return a sentence with the cues, scopes and denied words of its negations marked. */
function marked(characters, [start, end], negations) {
  const spans = (kind) => negations.flatMap((each) => each[kind]);
  const kinds = ["cue", "scope", "denied"].map((kind) => [kind, spans(kind)]);
  const inside = kinds.flatMap(([, own]) => own.flat()).filter((at) => start < at && at < end);
  const edges = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return edges.slice(1).map((to, index) => {
    const from = edges[index];
    const words = cut(characters, [from, to]);
    const names = kinds.filter(([, own]) => own.some(([a, b]) => a <= from && to <= b)).map(([kind]) => kind);
    if (names.includes("cue")) return element("mark", words);
    return names.length ? classed("span", names.join(" "), words) : words;
  });
}

/** Return an interpretation with the words that are new to its sentence marked. */
function withNewWords(sentence, text) {
  const [old, now] = [sentence, text].map((each) => each.match(/[\p{L}\p{N}'’]+|\s+|./gsu) ?? []);
  let head = 0, tail = 0;
  while (head < now.length && old[head] === now[head]) head++;
  while (head + tail < Math.min(old.length, now.length) && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const part = (from, to) => now.slice(from, to).join("");
  return [part(0, head), element("ins", part(head, now.length - tail)), part(now.length - tail)];
}

function negationNote(characters, negation) {
  const words = (spans, between) => element("b", spans.map((span) => cut(characters, span)).join(between));
  const denies = negation.denied.length ? [" denies ", words(negation.denied, "; ")] : [" denies no one thing"];
  const note = classed("div", "negation", classed("p", "gist", words(negation.cue, " … "), ...denies));
  for (const each of negation.interpretations) {
    const facts = [each.relation, each.generic && "generic wording", confidence(each.confidence)].filter(Boolean);
    const answer = withNewWords(cut(characters, negation.sentence), each.text);
    note.append(classed("p", "answer", ...answer, "\u2002", element("small", facts.join(" · "))));
  }
  const reason = negation.abstained ?? (negation.form !== "word" && "that needs a cue such as “not” or “no”");
  if (reason) note.append(classed("p", "reason", `No interpretation: ${reason}.`));
  return note;
}

/** Show a text, with a note for each negation under its sentence. */
function showReading(text, negations) {
  const characters = [...text];
  const groups = [];
  for (const negation of [...negations].sort((a, b) => a.cue[0][0] - b.cue[0][0])) {
    // The list below a heading is denied too, and lies past the heading's sentence.
    const [start, end] = [negation.sentence[0], Math.max(negation.sentence[1], negation.denied.at(-1)?.[1] ?? 0)];
    if (!groups.length || start >= groups.at(-1).span[1]) groups.push({ span: [start, end], own: [] });
    groups.at(-1).span[1] = Math.max(end, groups.at(-1).span[1]);
    groups.at(-1).own.push(negation);
  }
  const blocks = [];
  let done = 0;
  const plainUpTo = (end) => {
    const words = cut(characters, [done, end]).trim();
    if (words) blocks.push(classed("p", "plain", words));
  };
  for (const { span, own } of groups) {
    plainUpTo(span[0]);
    const sentence = classed("p", "sentence", ...marked(characters, span, own));
    blocks.push(element("div", sentence, ...own.map((each) => negationNote(characters, each))));
    done = span[1];
  }
  plainUpTo(characters.length);
  fill($("#reading"), blocks);
}

/** Mark the text at once, and add the generator's answers when they come. */
function read() {
  const text = $("#source").value;
  if (!text.trim()) {
    fill($("#reading"), []);
    return reading.stop("Type a sentence, or choose an example.");
  }
  reading.start(async (ask) => {
    const analysis = await ask("analyze", text).catch((error) => {
      if (error.name !== "AbortError") fill($("#reading"), []);
      throw error;
    });
    showReading(text, analysis.negations);
    const answers = await ask("interpret", text);
    const byCue = new Map([...analysis.negations, ...answers.negations].map((each) => [each.cue[0][0], each]));
    showReading(text, byCue.values());
    const answered = answers.negations.filter((each) => each.interpretations.length).length;
    return byCue.size ? `${count(byCue.size, "negation")}, ${answered} interpreted.` : "No negation was found.";
  });
}

let pause;
$("#source").oninput = () => {
  reading.stop("Working…");
  clearTimeout(pause);
  pause = setTimeout(read, 400);
};
for (const [name, text] of Object.entries(EXAMPLES)) {
  const button = element("button", name);
  button.onclick = () => {
    $("#source").value = text;
    read();
  };
  $("#examples").append(button);
}
