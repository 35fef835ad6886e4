const DOCUMENT = `# Getting started

The old installer is not compatible with this release. If the key is not valid, ask for a new one.

Do not forget to save your work. The cause of error 12 is not known.

Code stays as it is: \`if user is not None\`. So does a quotation: "I am not sure."
`;
/** How many characters are shown on each side of an edit. */
const CONTEXT = 70;
const reviewing = new Work("document");
/** The file that was opened. A text box turns every line end into \n, so its own text is kept. */
let opened = null;
/** The document under review, with its edits. Each has a `choice`: accepted, rejected or none. */
let review = null;

function documentText() {
  const typed = $("#original").value;
  if (!opened) return typed;
  return typed === opened.shown ? opened.text : typed.replaceAll("\n", opened.text.match(/\r\n?|\n/)?.[0] ?? "\n");
}

/** Return the rest of an edit's sentence or line on each side, cut to whole words. */
function surroundings(characters, { start, end }) {
  let before = cut(characters, [Math.max(0, start - CONTEXT), start]);
  let after = cut(characters, [end, end + CONTEXT]);
  if (start > CONTEXT) before = before.replace(/^\S*[ \t]*/, "… ");
  if (end + CONTEXT < characters.length) after = after.replace(/[ \t]*\S*$/, " …");
  return [before.split(/[\r\n]|[.!?] (?=\p{Lu}|$)/u).at(-1), after.split(/[\r\n]|(?<=[.!?]) (?=\p{Lu})/u)[0]];
}

function editRow(edit) {
  const [before, after] = edit.around;
  const buttons = [["Accept", "accepted"], ["Reject", "rejected"]].map(([name, choice]) => {
    const button = classed("button", name.toLowerCase(), name);
    button.onclick = () => choose([edit], edit.choice === choice ? undefined : choice);
    return button;
  });
  const row = element(
    "li",
    element("small", [`Line ${edit.line}`, confidence(edit.confidence)].filter(Boolean).join(" · ")),
    classed("p", "old", before, element("del", edit.old), after),
    classed("p", "new", before, element("ins", edit.new), after),
    classed("div", "choice", ...buttons),
  );
  row.tabIndex = -1;
  row.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const choice = { a: "accepted", r: "rejected" }[event.key.toLowerCase()];
    if (!choice && event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    // A held key would decide on edits that nobody has read.
    if (choice && event.repeat) return;
    if (choice) choose([edit], choice);
    (event.key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling)?.focus();
  };
  return row;
}

function resultText() {
  const { characters, edits } = review;
  let text = "", done = 0;
  for (const edit of edits.filter((each) => each.choice === "accepted")) {
    text += cut(characters, [done, edit.start]) + edit.new;
    done = edit.end;
  }
  return text + cut(characters, [done]);
}

function choose(edits, choice) {
  for (const edit of edits) edit.choice = choice;
  for (const { row, choice } of review.edits) {
    row.className = choice ?? "";
    $(".accept", row).setAttribute("aria-pressed", choice === "accepted");
    $(".reject", row).setAttribute("aria-pressed", choice === "rejected");
  }
  const tally = (wanted) => review.edits.filter((each) => each.choice === wanted).length;
  $("#result").value = resultText();
  say("#tally", `${tally("accepted")} accepted, ${tally("rejected")} rejected, ${tally(undefined)} undecided`);
}

/** Copying the old review would lose what has been typed since. */
function checkStale() {
  const stale = Boolean(review) && review.text !== documentText();
  $("#stale").hidden = !stale;
  $("#copy").disabled = $("#download").disabled = stale;
}

function showReview(text, { changes, left, skipped }) {
  const characters = [...text];
  // A choice outlasts changes elsewhere in the document.
  const earlier = new Map(review?.edits.map((each) => [each.key, each.choice]));
  const seen = new Map();
  const edits = changes.map((change) => {
    const around = surroundings(characters, change);
    const words = JSON.stringify([change.old, change.new, around]);
    return { ...change, around, words, place: seen.set(words, (seen.get(words) ?? 0) + 1).get(words) };
  });
  for (const edit of edits) {
    // Once one of several like edits has come or gone, nothing tells which choice was whose.
    edit.key = `${edit.place} of ${seen.get(edit.words)} ${edit.words}`;
    edit.choice = earlier.get(edit.key);
  }
  review = { text, characters, edits };
  fill($("#edits"), edits.map((edit) => (edit.row = editRow(edit))));
  const stays = left.map((each) => {
    const [before, after] = surroundings(characters, each);
    const cue = element("mark", cut(characters, [each.start, each.end]));
    return element("li", before, cue, after, " ", element("small", `Line ${each.line}: ${each.reason}.`));
  });
  const unread = skipped.map((each) => element("li", `Line ${each.line} was skipped: ${each.reason}.`));
  fill($("#left ul"), [...stays, ...unread]);
  const rest = `${count(left.length, "negation")} left${skipped.length ? `, ${count(skipped.length, "block")} skipped` : ""}`;
  say("#left summary", `${rest}, and why`);
  $("#review").hidden = false;
  choose([]);
  checkStale();
  return `${count(edits.length, "edit")} found, ${rest}.`;
}

function findEdits() {
  const text = documentText();
  reviewing.start(async (ask) => {
    const status = showReview(text, await ask(`rewrite?format=${$("#format").value}`, text));
    if (document.activeElement === $("#find")) $("#edits li")?.focus();
    return status;
  });
}

async function openFile(file) {
  const suffix = file.name.toLowerCase().match(/\.rst(?=\.txt$)|\.[^.]+$/)?.[0];
  const format = $$("#format option").find((each) => each.dataset.suffixes.split(" ").includes(suffix));
  const refuse = (reason) => {
    // The reply to a review under way would wipe the message out.
    reviewing.stop();
    reviewing.show("", `${file.name} ${reason}`);
  };
  if (suffix && !format) return refuse("is in a format that cannot be rewritten. If it is prose, paste its text.");
  if (file.size > {{ limits.bytes }}) return refuse("is too large for this page: use 'unnegate check'.");
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await file.arrayBuffer());
  } catch {
    return refuse("is not UTF-8 text: save it as UTF-8 first.");
  }
  $("#original").value = text;
  $("#format").value = format?.value ?? "markdown";
  opened = { name: file.name, text, shown: $("#original").value };
  review = null;
  $("#review").hidden = true;
  findEdits();
}

$("#find").onclick = findEdits;
$("#format").onchange = findEdits;
$("#original").oninput = checkStale;
$("#original").onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  $("#find").focus();
  findEdits();
};
$("#open").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
};
$("#accept-all").onclick = () => choose(review.edits.filter((each) => !each.choice), "accepted");
$("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(resultText());
    say("#tally", "Copied.");
  } catch {
    // A browser keeps its clipboard from a page on plain HTTP, unless that is on localhost.
    $("#result").select();
    say("#tally", document.execCommand("copy") ? "Copied." : "The text is selected, for you to copy.");
  }
};
$("#download").onclick = () => {
  const href = URL.createObjectURL(new Blob([resultText()], { type: "application/octet-stream" }));
  const [suffix] = $("#format").selectedOptions[0].dataset.suffixes.split(" ");
  Object.assign(element("a"), { href, download: opened?.name ?? `document${suffix}` }).click();
  URL.revokeObjectURL(href);
};
