/** The top of the page: what it holds, what needs attention, and what is new. */
import { data, isStale, newestFirst, noteById } from "./data.js";
import { day, dotted, empty, fillSection, h, number, ownWords, paged, place, plural, prose } from "./dom.js";
import { dreamRow, noteRow } from "./rows.js";

const CONCERNS = [
  { name: "security", title: "Security", hint: "open, and not accepted", has: (note) => isLiveWith(note, "security") },
  { name: "bug", title: "Bugs", hint: "open, and not accepted", has: (note) => isLiveWith(note, "bug") },
  { name: "stale", title: "Stale", hint: "code changed or gone", has: isStale },
  { name: "conflict", title: "Conflicts", hint: "for a person to settle", has: (note) => note.conflict },
];

const isLiveWith = (note, label) => (note.active || note.regressed) && note.labels.includes(label);

export function showHeader() {
  const { name, branch, at, notes, dreams, problems, exploits } = data;
  const waiting = dreams.filter(({ reconciled }) => !reconciled).length;
  const notice = (kind, title, text) => h(`p.notice.${kind}`, h("strong", title), " ", text);
  document.title = `${name}: shadow report`;
  document.getElementById("top").append(h(
    "div",
    h("h1", name),
    h(
      "p.quiet",
      dotted(plural(notes.length, "note"), plural(dreams.length, "dream"), branch && `on ${branch}`, day(at)),
    ),
    exploits && notice(
      "security",
      "Share with care.",
      `This page holds the probes and patches of ${exploits}. They may be working exploits.`,
    ),
    waiting > 0 &&
      notice(
        "plain",
        `${plural(waiting, "dream")} not reconciled.`,
        ownWords("`shadow-ls reconcile` brings the notes in."),
      ),
    problems.length > 0 &&
      notice("stale", `${plural(problems.length, "shadow file")} could not be read.`, problems.slice(0, 3).join(" ")),
  ));
}

export function showAttention() {
  if (data.notes.length === 0) {
    return fillSection("attention", empty("No notes yet. Add one with `shadow-ls record`, or run `shadow-ls dream`."));
  }
  const groups = CONCERNS.map((concern) => ({ ...concern, notes: data.notes.filter(concern.has) }));
  const found = groups.filter(({ notes }) => notes.length > 0);
  const tile = ({ name, title, hint, notes }) =>
    h(
      notes.length > 0 ? `a.figure.${name}` : "div.figure",
      { href: notes.length > 0 ? `#attention/${name}` : undefined },
      h("b", number(notes.length)),
      h("span", title),
      h("small", hint),
    );
  const list = ({ name, title, notes }) => [
    h("h3", { id: `attention/${name}`, tabindex: -1 }, title, h("span.count", number(notes.length))),
    paged(notes, noteRow, 3),
  ];
  fillSection(
    "attention",
    h("div.figures", groups.map(tile)),
    data.fixes.length > 0 && [
      h(
        "h3",
        { id: "attention/fixes", tabindex: -1 },
        "Fixes ready to merge",
        h("span.count", number(data.fixes.length)),
      ),
      paged(data.fixes, fixRow, 3),
    ],
    found.length > 0
      ? found.map(list)
      : data.fixes.length === 0 && empty("Nothing does: no open bug or security note, none stale, no conflict."),
  );
}

export function showLately() {
  const part = (title, items, row, first, none) => [
    h("h3", title, items.length > 0 && h("span.count", number(items.length))),
    items.length > 0 ? paged(items, row, first) : empty(none),
  ];
  fillSection(
    "lately",
    h(
      "div.columns",
      h("div", part("Notes", data.notes.toSorted(newestFirst), noteRow, 5, "No notes yet.")),
      h(
        "div",
        part("Dreams", data.dreams.toSorted(newestFirst), dreamRow, 3, "No dreams yet."),
        part("Skipped", data.skipped, skipRow, 3, "Nothing was skipped."),
      ),
    ),
  );
}

/** @param {import("../data.ts").PageFix} fix */
function fixRow({ id, branch, title }) {
  return h(
    "a.row",
    { href: `#note/${id}` },
    place(noteById(id).place),
    h("span.claim", prose(title)),
    h("span.meta", branch),
  );
}

/** @param {import("../data.ts").Skip} skip */
function skipRow({ target, reason, at, dream }) {
  return h(
    dream ? "a.row" : "div.row",
    { href: dream && `#dream/${dream}` },
    place(target),
    h("span.reason", prose(reason)),
    h("span.meta", day(at)),
  );
}
