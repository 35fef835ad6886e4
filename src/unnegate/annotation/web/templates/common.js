{% include "elements.js" %}

const sentences = (...parts) => parts.filter(Boolean).join(". ");

/** Post JSON, or get it if there is no body. A failure throws an error that is fit to show. */
async function call(path, body, seconds = 20) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, {
    ...(body && { ...post, body: JSON.stringify(body) }),
    signal: AbortSignal.timeout(seconds * 1000),
  }).catch(() => null);
  const result = await response?.json().catch(() => null);
  if (response?.ok && result) return result;
  // Without the app's own reply, a post may have been carried out all the same.
  const silence = response ? `the server answered with status ${response.status}` : "the server cannot be reached";
  if (!result?.error) throw Object.assign(new Error(silence), { unsure: true });
  const details = { place: result.place, stale: response.status === 409 };
  throw Object.assign(new Error(result.error.replace(/\.$/, "")), details);
}

/** JSON values in one of the browser's stores. If it is off or full, they last as long as the page. */
class Store {
  constructor(area, prefix) {
    Object.assign(this, { area, prefix: `${prefix}/`, unstored: new Map() });
  }

  get(name) {
    try {
      return this.unstored.get(name) ?? JSON.parse(window[this.area].getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  /** Null deletes. */
  set(name, value) {
    this.unstored.delete(name);
    try {
      if (value === null) window[this.area].removeItem(this.prefix + name);
      else window[this.area].setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      if (value !== null) this.unstored.set(name, structuredClone(value));
    }
  }

  values() {
    const names = new Set(this.unstored.keys());
    try {
      const keys = Object.keys(window[this.area]).filter((key) => key.startsWith(this.prefix));
      for (const key of keys) names.add(key.slice(this.prefix.length));
    } catch {}
    return [...names].map((name) => this.get(name)).filter(Boolean);
  }
}
