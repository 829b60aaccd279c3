// The search box. `entries.js` calls `startSearch`, since a page opened from a file cannot fetch.

/**
 * @typedef {object} Page
 * @property {string} url
 * @property {string} about What a result says of it.
 * @property {string} text Its documentation, which finds its first entry.
 * @property {[name: string, anchor: string][]} entries
 */

/** @typedef {{ name: string, url: string, about: string, rank: number }} Hit */

const MOST_SHOWN = 100;
const FEW = 3;

/** @type {(a: Hit, b: Hit) => number} */
const byRank = (a, b) => a.rank - b.rank || a.name.length - b.name.length;

/**
 * Lower is better. Each word, or each of its parts between dots, must be in the name.
 * @param {string} name
 * @param {string} query
 * @param {string[]} parts
 * @returns {number | undefined}
 */
function rankOf(name, query, parts) {
  const position = name.indexOf(query);
  if (position >= 0) {
    const isWhole = /^[.{(]?$/.test(name.charAt(query.length + position));
    return (position === 0 ? 0 : 2) + (isWhole ? 0 : 1);
  }
  return parts.every((part) => name.includes(part)) ? 4 : undefined;
}

/**
 * @param {Page[]} pages
 * @param {string} query In lower case.
 * @returns {Hit[]}
 */
function find(pages, query) {
  const parts = query.split(/[\s.]+/);
  const hits = pages.flatMap(({ url, about, text, entries }) => {
    const own = entries.flatMap(([name, anchor], at) => {
      const isInText = at === 0 && parts.every((part) => text.toLowerCase().includes(part));
      const rank = rankOf(name.toLowerCase(), query, parts) ?? (isInText ? 5 : undefined);
      const target = anchor ? `${url}#${encodeURIComponent(anchor)}` : url;
      return rank === undefined ? [] : [{ name, url: target, about, rank }];
    });
    // One large family must not crowd the others out.
    return own.sort(byRank).map((hit, at) => ({ ...hit, rank: hit.rank + (at < FEW ? 0 : 10) }));
  });
  return hits.sort(byRank);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(string | Node)} children Strings become text, never markup.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {Hit} hit */
function link({ name, url, about }) {
  const made = element("a", element("code", name), element("span", about.replaceAll("`", "")));
  made.href = url;
  return made;
}

/** @param {Page[]} pages */
function startSearch(pages) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("query"));
  const results = /** @type {HTMLElement} */ (document.getElementById("results"));
  const content = /** @type {HTMLElement} */ (document.getElementById("content"));

  /** @param {string} text */
  const show = (text) => {
    const query = text.trim().toLowerCase();
    const hits = query ? find(pages, query) : [];
    const count = `${hits.length} ${hits.length === 1 ? "result" : "results"}`;
    const title = hits.length > MOST_SHOWN ? `The best ${MOST_SHOWN} of ${count}` : count;
    results.replaceChildren(element("h2", title), ...hits.slice(0, MOST_SHOWN).map(link));
    [input.value, results.hidden, content.hidden] = [text, !query, Boolean(query)];
  };

  input.addEventListener("input", () => {
    show(input.value);
    scrollTo(0, 0);
  });
  input.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    results.querySelector("a")?.click();
  });
  // A result may be on this very page.
  results.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) show("");
  });
  document.addEventListener("keydown", (event) => {
    const stops = [input, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      show("");
    } else if (event.key === "/" && document.activeElement !== input) {
      event.preventDefault();
      input.select();
    } else if (step && !results.hidden) {
      event.preventDefault();
      stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
    }
  });
  show(input.value || ((!location.hash && new URLSearchParams(location.search).get("q")) || ""));
}

Object.assign(globalThis, { startSearch });
