/** @typedef {import("../data.ts").PageNote} Note */
/** @typedef {import("../data.ts").PageDream} Dream */

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

/** @type {import("../data.ts").PageData} */
export const data = embedded("data");

export const dreamsById = new Map(data.dreams.map((dream) => [dream.id, dream]));

/** @param {string} id @returns {Note | undefined} */
export function noteById(id) {
  return data.notes.find((note) => note.id === id);
}

/** @param {Dream} dream @returns {import("../data.ts").DreamPapers} */
export function papersOf(dream) {
  return embedded(`papers-${data.dreams.indexOf(dream)}`);
}

/** @param {Note} note */
export function isStale({ status, freshness }) {
  return status !== "refuted" && ["changed", "orphaned", "expired"].includes(freshness);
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
  closed: ["Refuted or fixed", "It does not hold, and is kept so that nobody claims it again."],
};

/** The class that gives a dream its colour. @param {{ category: string }} dream */
export function colourOf({ category }) {
  return data.categories.includes(category) ? category.replace(" ", "-") : "other";
}
