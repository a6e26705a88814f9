/** A note or a dream as one row of a list. */
import { colourOf, fixesById, isClosed, isStale } from "./data.js";
import { day, dotted, h, place, plural, prose } from "./dom.js";

/** @param {import("./data.js").Note} note */
export function tagsOf(note) {
  const isLoud = (label) => (note.active || note.regressed) && (label === "security" || label === "bug");
  return [
    note.labels.map((label) => h(isLoud(label) ? `span.tag.${label}` : "span.tag", label)),
    note.regressed ? h("span.tag.bug", "regression") : isClosed(note) && h("span.tag", note.status),
    note.accepted && h("span.tag", "accepted"),
    fixesById.has(note.id) && h("span.tag.ready", "fix ready"),
    isStale(note) && h("span.tag.stale", note.freshness),
    note.conflict && h("span.tag.conflict", "conflict"),
  ];
}

/** @param {import("./data.js").Note} note */
export function noteRow(note) {
  return h(
    isClosed(note) && !note.regressed ? "a.row.struck" : "a.row",
    { href: `#note/${note.id}` },
    h("span.head", place(note.place), tagsOf(note)),
    h("span.claim", prose(note.text)),
    h("span.meta", h(`i.swatch.${note.basis}`), dotted(note.trust, day(note.at))),
  );
}

/** @param {import("./data.js").Dream} dream */
export function dreamRow(dream) {
  const outcome = dream.verdict === "dead_end" && "dead end";
  const waiting = !dream.reconciled && "not reconciled";
  return h(
    "a.row",
    { href: `#dream/${dream.id}` },
    h("span.claim", prose(dream.title)),
    h(
      "span.meta",
      h(`i.swatch.round.${colourOf(dream)}${outcome ? ".dead-end" : ""}`),
      dotted(dream.category, outcome, dream.notes > 0 && plural(dream.notes, "note"), waiting, day(dream.at)),
    ),
  );
}
