/** @typedef {import("../data.ts").PageNote} Note */
/** @typedef {import("../data.ts").PageDream} Dream */

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

/** @type {import("../data.ts").PageData} */
export const data = embedded("data");

export const dreamsById = new Map(data.dreams.map((dream) => [dream.id, dream]));

export const fixesById = new Map(data.fixes.map((fix) => [fix.id, fix]));

const laterIds = new Map(Object.entries(data.laterIds));

/** Also by an id that it had before it moved or was merged. @param {string} id @returns {Note | undefined} */
export function noteById(id) {
  const ids = new Set([id]);
  for (const each of ids) {
    const note = data.notes.find((note) => note.id === each);
    if (note) return note;
    if (laterIds.get(each) === null) return undefined;
    if (laterIds.has(each)) ids.add(laterIds.get(each));
  }
  // The second half of an id stands for the text, which finds a note that was moved by hand.
  const alike = data.notes.filter((note) => note.id.slice(6) === id.slice(6));
  return alike.length === 1 ? alike[0] : undefined;
}

let parsedCode;

/** @returns {import("../data.ts").PageCode} */
export function codeOnPage() {
  return parsedCode ??= embedded("code");
}

/** @param {Dream} dream @returns {import("../data.ts").DreamPapers} */
export function papersOf(dream) {
  return embedded(`papers-${data.dreams.indexOf(dream)}`);
}

/** @param {Note} note */
export function isClosed({ status }) {
  return status === "refuted" || status === "fixed";
}

/** @param {Note} note */
export function isStale(note) {
  return !isClosed(note) && ["changed", "orphaned", "expired"].includes(note.freshness);
}

/** @param {{ at: number | null }} a @param {{ at: number | null }} b */
export function newestFirst(a, b) {
  return (b.at ?? 0) - (a.at ?? 0);
}

/** What a note can rest on: its name, and what that means. */
export const BASES = {
  person: ["A person's word", "A person wrote or confirmed it."],
  receipt: ["Has a receipt", "shadow-ls ran its evidence itself. Whether the sentence fits the run is yours to judge."],
  word: ["An agent's word", "An agent called it verified. Nothing was replayed."],
  uncertain: ["Uncertain", "Nothing shows that it holds for today's code."],
  fixed: ["Fixed", "It was true, and the code has been put right."],
  refuted: ["Refuted", "It is false, and is kept so that nobody claims it again."],
};

/** The class that gives a dream its colour. @param {{ category: string }} dream */
export function colourOf({ category }) {
  return data.categories.includes(category) ? category.replace(" ", "-") : "other";
}
