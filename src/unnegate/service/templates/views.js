/** What each view does when it is first shown. A browser may have kept its text from before a reload. */
const openings = {
  text() {
    $("#source").value ||= Object.values(EXAMPLES)[0];
    read();
  },
  document() {
    $("#original").value ||= DOCUMENT;
    findEdits();
  },
};

function showView() {
  const shown = location.hash === "#document" ? "document" : "text";
  for (const name of ["text", "document"]) {
    $(`#${name}-view`).hidden = name !== shown;
    $(`nav [href="#${name}"]`).setAttribute("aria-current", name === shown);
  }
  openings[shown]?.();
  delete openings[shown];
}

addEventListener("hashchange", showView);
addEventListener("pageshow", showView);
