const QUESTIONS = {
  renew: (name) => `Make a new link for ${name}? An earlier one stops working.`,
  revoke: (name) => `Close the link of ${name}? Their answers stay.`,
};
const PAUSE = 2000;
/** The server cannot show a link twice, so this tab keeps those that it made while they work. */
const links = new Store("sessionStorage", `${STORE}/links`);
const form = $("#settings");
/** The settings that the form was filled from. */
let seen = null;
/** Counts requests for the team, so that a late reply cannot undo a newer one. */
let asked = 0;
let busy = false;
/** Why each part of the page could not be refreshed. */
const failures = new Map();

/** Replace a part only if it changed, and keep the focus on the same button. */
function draw(part, html) {
  if (part.drawn === html) return;
  const focused = part.contains(document.activeElement) && document.activeElement.ariaLabel;
  part.innerHTML = part.drawn = html;
  $$("button", part).find((button) => button.ariaLabel === focused)?.focus();
}

function drawLinks() {
  const all = links.values();
  if ($("#links").drawn === JSON.stringify(all)) return;
  $("#links").drawn = JSON.stringify(all);
  $("#links").replaceChildren(
    ...all.map(({ name, link }) => {
      const anchor = Object.assign(element("a", link), { href: link, target: "_blank" });
      return element("p", `The private link of ${name}, shown only in this tab: `, anchor);
    }),
  );
}

function typed() {
  const value = (input) => (input.type === "checkbox" ? input.checked : input.valueAsNumber);
  return Object.fromEntries($$("input", form).map((input) => [input.name, value(input)]));
}

const edited = () => Object.keys(seen ?? {}).filter((name) => typed()[name] !== seen[name]);

/** Fill the form with the project's settings, but for those that the owner is changing. */
function follow(settings) {
  const own = edited();
  for (const input of $$("input", form).filter(({ name }) => !own.includes(name))) {
    const property = input.type === "checkbox" ? "checked" : "valueAsNumber";
    if (input[property] !== settings[input.name]) input[property] = settings[input.name];
  }
  seen = settings;
  form.inert = false;
}

/** A half-edited form follows only once its save was refused, so that the owner is told. */
async function refreshTeam(told = false) {
  const number = ++asked;
  const team = await call("team");
  if (number !== asked) return;
  draw($("#people"), team.html);
  say("#warnings", team.warnings.join(" "));
  $("#warnings").hidden = !team.warnings.length;
  for (const { name, serial } of links.values()) if (team.links[name] !== serial) links.set(name, null);
  drawLinks();
  if (told || !edited().length) follow(team.settings);
}

/** Refresh for ever. Counting a large project takes a while, so the pause grows with it. */
async function keepFresh(refresh) {
  const began = performance.now();
  try {
    if (!document.hidden || !seen) await refresh();
    failures.delete(refresh);
  } catch (error) {
    failures.set(refresh, `This page is out of date. ${capital(error.message)}.`);
  }
  say("#outdated", [...failures.values()][0] ?? "");
  $("#outdated").hidden = !failures.size;
  setTimeout(keepFresh, Math.max(PAUSE, 5 * (performance.now() - began)), refresh);
}

/** Carry out one action at a time, and return its result, or null after a failure. */
async function act(path, body) {
  if (busy) {
    say("#alert", "Not done: the last action is still under way.");
    return null;
  }
  busy = true;
  for (const each of ["#alert", "#status"]) say(each, "");
  say("#done", "Working…");
  let [result, stale] = [null, false];
  try {
    result = await call(path, body);
    if (result.link) links.set(result.name, result);
    if (body.wanted) seen = body.wanted;
    drawLinks();
  } catch (error) {
    stale = error.stale;
    say("#alert", `${error.unsure ? "Perhaps not done" : "Not done"}: ${error.message}.`);
    $("#alert").scrollIntoView({ block: "nearest" });
  }
  // The action's own outcome is known by now, whatever becomes of this.
  await refreshTeam(stale).catch(() => {});
  busy = false;
  say("#done", "");
  return result;
}

$("#people").addEventListener("click", async ({ target }) => {
  const { action } = target.dataset;
  if (!action || (QUESTIONS[action] && !confirm(QUESTIONS[action](target.value)))) return;
  const result = await act(action, { name: target.value });
  if (result && action === "release") say("#done", `Returned ${result.released} to the queue.`);
});
$("#invite").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { person } = event.target;
  const name = person.value;
  if ((await act("invite", { name })) && person.value === name) person.value = "";
});
form.addEventListener("input", () => say("#status", ""));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await act("settings", { seen, wanted: typed() })) say("#status", "Saved");
});
keepFresh(async () => busy || (await refreshTeam()));
keepFresh(async () => draw($("#figures"), (await call("figures", undefined, 300)).html));
