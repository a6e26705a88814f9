/** Draws the page, and follows its address. */
import { onKey, switchTheme } from "./keys.js";
import { showAttention, showHeader, showLately } from "./overview.js";
import { openDream, openNote, panel } from "./panel.js";
import { applyQuery, focusSearch, showSearch } from "./search.js";
import { showLineage } from "./sunburst.js";
import { showCoverage } from "./treemap.js";

/** The address to go back to when the panel closes. */
let behindPanel = "#";

/** @param {HashChangeEvent} [event] */
function followAddress(event) {
  const [, view, mark, rest] = /^#?(\w*)([/?]?)(.*)$/.exec(location.hash);
  const name = decoded(rest);
  if (view === "note" || view === "dream") {
    if (event && !panel.open) behindPanel = new URL(event.oldURL).hash || "#";
    return view === "note" ? openNote(name) : openDream(name);
  }
  const isComingBack = panel.open && (location.hash || "#") === behindPanel;
  panel.close();
  if (isComingBack) return;
  if (view === "notes" && mark === "?") applyQuery(rest);
  if (view === "coverage") showCoverage(name);
  const target = document.getElementById(`${view}/${name}`) ?? document.querySelector(`section[id="${view}"] > h2`);
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

/** A link that was cut short in the middle of an escape names nothing. */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Marks the link to the section that is being read. */
function markSection() {
  const links = [...document.querySelectorAll(".links a")];
  const isReached = ({ hash }) => document.querySelector(hash).getBoundingClientRect().top < innerHeight / 3;
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const current = isAtEnd ? links.at(-1) : links.findLast(isReached) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
}

showHeader();
showAttention();
showLately();
showSearch();
showCoverage("");
showLineage();
followAddress();
markSection();

addEventListener("hashchange", followAddress);
// A link to the present address changes nothing, and should still lead there.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && followAddress());
addEventListener("scroll", markSection);
addEventListener("keydown", onKey);
document.getElementById("find").addEventListener("click", focusSearch);
document.getElementById("theme").addEventListener("click", switchTheme);
// The backdrop counts as the dialog itself.
panel.addEventListener("click", ({ target }) => target === panel && panel.close());
panel.addEventListener("close", () => {
  if (!panel.open && /^#(note|dream)\//.test(location.hash)) history.replaceState(null, "", behindPanel);
});
