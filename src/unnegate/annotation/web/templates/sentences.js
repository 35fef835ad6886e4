// A slot's row is plain data, in which the sentence is always left + fill + right.

const tidy = (text) => text.replace(/\s+/g, " ").trim();

/** Cut a text into the words that it shares with one start, the rest, and those of one end. */
function between(text, start, end) {
  const words = (each) => each.match(/[\p{L}\p{N}'’]+|[^]/gu) ?? [];
  const [own, head, tail] = [text, start, end].map(words);
  let first = 0;
  let last = own.length;
  while (first < last && own[first] === head[first]) first++;
  while (last > first && own[last - 1] === tail.at(last - own.length - 1)) last--;
  return [own.slice(0, first), own.slice(first, last), own.slice(last)].map((p) => p.join(""));
}

function frameOf(template) {
  const at = template.indexOf("___");
  return { left: template.slice(0, at), right: template.slice(at + 3) };
}

/** Return the sentence that a fill makes. A typed full stop is the template's own. */
function compose({ left, fill, right }) {
  let words = tidy(fill);
  if (/^([.!?]{2}|([,;:])\2)$/.test(words.slice(-1) + right.charAt(0))) words = words.slice(0, -1);
  return words && left + (/[\p{L}\p{N}]/u.test(left) ? words : capital(words)) + right;
}

/** Follow an edit of the whole sentence, so that typing in the blank again keeps it. */
function decompose({ left, fill, right, text }, template) {
  if (!text.trim()) return { ...frameOf(template), fill: "" };
  if (compose({ left, fill, right }) === text) return { left, fill, right };
  if (text.length >= left.length + right.length && text.startsWith(left) && text.endsWith(right)) {
    return { left, fill: text.slice(left.length, text.length - right.length), right };
  }
  fill = fill.trim();
  const pattern = fill.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const distance = (match) => Math.abs(match.index - left.length);
  const [nearest] = [...text.matchAll(new RegExp(`(?<!\\p{L})${pattern}(?!\\p{L})`, "giu"))].sort(
    (one, other) => distance(one) - distance(other),
  );
  if (fill && nearest) {
    return { left: text.slice(0, nearest.index), fill, right: text.slice(nearest.index + fill.length) };
  }
  [left, fill, right] = between(text, left, right);
  return { left, fill, right };
}
