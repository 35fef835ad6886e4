const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Make an element. Strings become text nodes, so a sentence is never read as markup. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Set a text only if it differs, so that a screen reader does not announce it twice. */
function say(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}
