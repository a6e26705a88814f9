/** Every note, with search and filters. Their state is the address: `#notes?q=cache&label=bug`. */
import { amendAddress } from "./address.js";
import { BASES, data, newestFirst } from "./data.js";
import { empty, fill, fillSection, h, listPart, number, paged, plural } from "./dom.js";
import { dreamRow, noteRow } from "./rows.js";

/** For each menu, the values that a note has. */
const MENUS = {
  label: (note) => note.labels,
  status: (note) => note.accepted ? [note.status, "accepted"] : [note.status],
  source: (note) => [note.source],
  freshness: (note) => [note.freshness],
};
const FILTERS = { ...MENUS, basis: (note) => [note.basis], file: (note) => note.files };

/** @type {URLSearchParams | undefined} */
let query;
/** @type {string[] | undefined} Made at the first search, so that the page opens without it. */
let searchTexts;

const searchBox = h("input", {
  type: "search",
  placeholder: "Search notes, paths, symbols and dreams",
  "aria-label": "Search notes",
  input: () => narrow("q", searchBox.value),
});
const menus = Object.entries(MENUS).map(([name, valuesOf]) =>
  h(
    "select",
    { name, "aria-label": name, change: ({ target }) => narrow(name, target.value) },
    h("option", { value: "" }, `Any ${name}`),
    [...new Set(data.notes.flatMap(valuesOf))].sort().map((value) => h("option", { value }, value)),
  )
);
const bases = [...Map.groupBy(data.notes, ({ basis }) => basis)]
  .sort(([a], [b]) => Object.keys(BASES).indexOf(a) - Object.keys(BASES).indexOf(b));
const basisButtons = bases.map(([basis, notes]) =>
  h(
    "button.key",
    { value: basis, title: BASES[basis][1], click: () => narrow("basis", query.get("basis") === basis ? "" : basis) },
    h(`i.swatch.${basis}`),
    BASES[basis][0],
    h("span.count", number(notes.length)),
  )
);
const tally = h("span", { role: "status" });
const results = h("div.results");
const clearButton = h("button.link", { click: clearFilters }, "Clear filters");

export function showSearch() {
  if (data.notes.length === 0) return fillSection("notes", empty("Each note will be here, with what it rests on."));
  fillSection(
    "notes",
    h("p.quiet", "Open a note for its code, its receipt, its dream's report and its patch."),
    h("div.shares", bases.map(([basis, notes]) => h(`i.${basis}`, { style: { flexGrow: notes.length } }))),
    h("div.legend", basisButtons),
    h("div.controls", { role: "search" }, searchBox, menus),
    h("p.tally", tally, clearButton),
    results,
  );
}

export function focusSearch() {
  document.getElementById("notes").scrollIntoView();
  searchBox.focus({ preventScroll: true });
  searchBox.select();
}

/** @param {string} text What follows the `?` of an address. */
export function applyQuery(text) {
  // Drawing the same results again would lose the focus, and the rows that "Show more" added.
  if (query?.toString() === text) return;
  query = new URLSearchParams(text);
  if (searchBox.value !== (query.get("q") ?? "")) searchBox.value = query.get("q") ?? "";
  for (const menu of menus) menu.value = query.get(menu.name) ?? "";
  for (const button of basisButtons) button.setAttribute("aria-pressed", button.value === query.get("basis"));
  const found = matchingNotes();
  const all = plural(data.notes.length, "note");
  const file = query.get("file");
  tally.textContent = query.size === 0
    ? `${all}, the most trusted first`
    : `${number(found.length)} of ${all}${file ? `, about ${file}` : ""}`;
  clearButton.hidden = query.size === 0;
  fill(
    results,
    found.length > 0 ? paged(found, noteRow, query.size > 0 ? 20 : 6) : empty("No note matches."),
    listPart("Dreams", matchingDreams(), dreamRow),
  );
}

function narrow(name, value) {
  const wanted = new URLSearchParams(query);
  if (value) wanted.set(name, value);
  else wanted.delete(name);
  searchFor(`${wanted}`);
}

function searchFor(text) {
  applyQuery(text);
  amendAddress({ view: "notes", name: "", query: text });
}

function clearFilters() {
  searchFor("");
  searchBox.focus();
}

/** Backticks do not count, since the page shows them as type. */
const folded = (text) => text.normalize().toLowerCase().replaceAll("`", "");
const soughtWords = () => folded(query.get("q") ?? "").match(/\S+/g) ?? [];

/** Only words find dreams, since the filters are about notes. */
function matchingDreams() {
  const words = soughtWords();
  if (words.length === 0 || query.size > 1) return [];
  return data.dreams.filter(({ id, title, targets }) => {
    const text = folded([id, title.join(""), targets].join(" "));
    return words.every((word) => text.includes(word));
  }).sort(newestFirst);
}

function matchingNotes() {
  const words = soughtWords();
  const filters = Object.entries(FILTERS).filter(([name]) => query.get(name))
    .map(([name, valuesOf]) => ({ valuesOf, wanted: query.get(name) }));
  if (words.length > 0) {
    searchTexts ??= data.notes.map(({ id, text, place, labels, involves = [] }) =>
      folded([id, text.join(""), place, labels, involves].join(" "))
    );
  }
  return data.notes.filter((note, index) =>
    words.every((word) => searchTexts[index].includes(word)) &&
    filters.every(({ valuesOf, wanted }) => valuesOf(note).includes(wanted))
  );
}
