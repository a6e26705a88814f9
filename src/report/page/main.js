/** Draws the page, and follows its address. */
import { amendAddress, closePanel, followAddress } from "./address.js";
import { onKey, restoreTheme, switchTheme } from "./keys.js";
import { showAttention, showHeader, showLately } from "./overview.js";
import { openDream, openNote, panel } from "./panel.js";
import { applyQuery, focusSearch, showSearch } from "./search.js";
import { showLineage } from "./sunburst.js";
import { showCoverage } from "./treemap.js";

/** @param {import("./address.js").Address} address @param {boolean} isNew */
function show({ view, name, query, folder }, isNew) {
  applyQuery(query);
  const drawn = showCoverage(folder);
  if (drawn !== folder) amendAddress({ folder: drawn });
  if (view === "note") return openNote(name);
  if (view === "dream") return openDream(name);
  panel.close();
  if (!isNew) return;
  const target = document.getElementById(`${view}/${name}`) ?? document.querySelector(`section[id="${view}"] > h2`);
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

/** Marks the link to the section that is being read. */
function markSection() {
  const links = [...document.querySelectorAll(".links a")];
  const isReached = ({ hash }) => document.querySelector(hash).getBoundingClientRect().top < innerHeight / 3;
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const current = isAtEnd ? links.at(-1) : links.findLast(isReached) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "location" : null;
}

/** The backdrop counts as the dialog itself. So does a drag that starts on one side of its edge and ends on the other. */
function closeOnBackdrop() {
  let pressed;
  let released;
  panel.addEventListener("pointerdown", ({ target }) => pressed = target);
  panel.addEventListener("pointerup", ({ target }) => released = target);
  panel.addEventListener(
    "click",
    ({ target }) => [target, pressed, released].every((each) => each === panel) && closePanel(),
  );
}

restoreTheme();
showHeader();
showAttention();
showLately();
showSearch();
showLineage();
followAddress(show);
markSection();
closeOnBackdrop();

addEventListener("scroll", markSection);
addEventListener("keydown", onKey);
document.getElementById("find").addEventListener("click", focusSearch);
document.getElementById("theme").addEventListener("click", switchTheme);
// The browser can close it too, as at a phone's Back gesture.
panel.addEventListener("close", () => panel.open || closePanel());
