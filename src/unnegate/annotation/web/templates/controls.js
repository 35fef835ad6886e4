const CLICKS = {
  "#save": () => desk.save(),
  "#replace": () => desk.save(desk.item.version),
  "#discard": () => desk.discard(),
  "#back": () => desk.step(desk.item.previous),
  "#forward": () => desk.step(desk.item.following),
  "#skip": () => desk.skip(),
  "#undo": () => desk.go(`unskip/${desk.item.kind}`, { task: desk.item.task.task }),
  "#retry": () => desk.start(),
  "#again": () => desk.step(null),
  "#unskip": () => desk.go(`unskip/${desk.item.kind}`),
  "#elsewhere": (button) => desk.turnTo(button.value),
  "#suggest": () => rewriting.suggest(),
  "[data-tab]": (tab) => desk.turnTo(tab.dataset.tab),
  ".scale button": (button) => judging.choose(button.parentNode.dataset.scale, Number(button.value)),
};
const SHORTCUTS = { KeyB: "#back", KeyN: "#forward", KeyS: "#skip", KeyG: "#suggest" };

for (const [selector, act] of Object.entries(CLICKS)) {
  for (const button of $$(selector)) button.addEventListener("click", () => act(button));
}

// The second half of a double click, or a click that comes too soon, would answer an item unread.
document.addEventListener(
  "click",
  (event) => {
    const guarded = event.target.closest("[data-guarded]");
    if (guarded && (event.detail > 1 || !desk.accepts())) event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  // A held Enter would press each button that gets the focus.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || !desk.item) return;
  // With Ctrl as well, Alt is AltGr, which types letters.
  let button = event.altKey && !event.ctrlKey && SHORTCUTS[event.code];
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) button = "#save";
  if (button) {
    event.preventDefault();
    if ($(button) && !$(button).closest("[hidden]")) $(button).click();
  } else if (!$("#judging").hidden && !desk.busy) judging.key(event);
});

addEventListener("storage", () => view.draw());
// Another tab may have taken this one's draft along.
addEventListener("pagehide", () => desk.edited());
addEventListener("beforeunload", (event) => drafts.atRisk && event.preventDefault());

const choices = new Store("localStorage", `${STORE}/choices`);
$("#guide").open = choices.get("guide") ?? true;
$("#guide").addEventListener("toggle", () => choices.set("guide", $("#guide").open));
desk.start();
