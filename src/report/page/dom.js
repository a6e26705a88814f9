/** Builds elements. Strings only ever become text nodes. */

/** @typedef {Node | string | false | null | undefined | Child[]} Child */

/**
 * `h("p.quiet", { title }, "text")`. The attributes may be left out, and a function among them is a listener.
 * @param {string} selector @param {...(Child | object)} rest @returns {HTMLElement}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const isDrawn = tag === "svg" || tag === "path";
  const element = document.createElementNS(`http://www.w3.org/${isDrawn ? "2000/svg" : "1999/xhtml"}`, tag);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [name, value] of Object.entries(rest[0]?.constructor === Object ? rest.shift() : {})) {
    if (typeof value === "function") element.addEventListener(name, value);
    // The policy refuses style attributes, and allows this.
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** Replaces an element's children. @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** @param {string} section @param {...Child} children */
export function fillSection(section, ...children) {
  fill(document.querySelector(`#${section} > .body`), children);
}

/** A list that shows its first items, and more on demand. @template T @param {T[]} items @param {(item: T, index: number) => Node} row */
export function paged(items, row, first = 5) {
  const list = h("ul.rows");
  const more = h("button.more", { type: "button" });
  const step = 50;
  const show = (count) => {
    const from = list.children.length;
    list.append(...items.slice(from, from + count).map((item, index) => h("li", row(item, from + index))));
    const left = items.length - list.children.length;
    more.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show ${left} more`;
    more.hidden = left === 0;
    return list.children[from];
  };
  more.addEventListener("click", () => {
    const added = show(step).querySelector(".row");
    // The button may be gone now, so a row that is no link must take the focus too.
    if (!added.matches("a")) added.tabIndex = -1;
    added.focus();
  });
  // A button that stands for one row saves no room.
  show(items.length === first + 1 ? first + 1 : first);
  return h("div.card", list, more);
}

/** A list under its title, or nothing where it has no items. */
export function listPart(title, items, row) {
  return items.length > 0 && [h("h3", title, h("span.count", number(items.length))), paged(items, row)];
}

/** A path or an anchor, which wraps between its parts. @param {string} text */
export function place(text, tag = "span") {
  return h(`${tag}.place`, text.split(/(?<=\/|::)/).map((part, index) => [index > 0 && h("wbr"), part]));
}

/** @param {import("../data.ts").Prose} [parts] */
export function prose(parts) {
  return parts?.map((part, index) => index % 2 === 1 ? h("code", part) : part);
}

/** The page's own words, in which backticks come in pairs. @param {string} text */
export function ownWords(text) {
  return prose(text.split("`"));
}

/** @param {string} text */
export function empty(text) {
  return h("p.empty", ownWords(text));
}

const NUMBERS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** @param {number} count */
export function number(count) {
  return NUMBERS.format(count);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} time */
export function day(time) {
  return time ? DAYS.format(time).replaceAll(" ", "\u00A0") : "";
}

/** @param {...(string | false | null | undefined)} parts */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}
