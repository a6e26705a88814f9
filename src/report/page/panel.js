/** The side panel: one note or one dream, with its evidence. */
import { BASES, data, dreamsById, noteById, papersOf } from "./data.js";
import { day, dotted, empty, fill, h, listPart, plural, prose } from "./dom.js";
import { dreamRow, noteRow, tagsOf } from "./rows.js";

export const panel = document.getElementById("panel");

/** @param {string} id */
export function openNote(id) {
  const note = noteById(id);
  if (!note) return openMissing("Note", id);
  const dream = dreamsById.get(note.dream);
  const papers = dream && papersOf(dream);
  const [basis, meaning] = BASES[note.basis];
  const prover = dreamsById.get(note.receipt?.dream);
  openPanel("Note", [
    h("p.head", h("span.place", note.place), tagsOf(note)),
    h("h2.claim", { id: "panel-title" }, prose(note.text)),
    facts({
      "Rests on": [h(`i.swatch.${note.basis}`), h("strong", `${basis}.`), ` ${meaning}`],
      "Standing": note.trust,
      "Reason": note.reason,
      "Conflict": note.conflict,
      "Also involves": note.involves?.map((place) => h("div.place", place)),
      "Learned": day(note.at),
      "Author": note.author,
      "Replay": note.replay,
      "Dream": dream ? dreamLink(dream) : note.dream,
      "Receipt from": prover && prover !== dream && dreamLink(prover),
      "Next": note.next.map((words) => h("div", h("code", `shadow-ls ${words}`))),
    }),
    listPart("Seems to contradict", (note.against ?? []).map(noteById), noteRow),
    note.receipt && fold("Receipt", true, note.ownReceipt?.map(build) ?? receiptOf(note.receipt)),
    note.lastReceipt && fold("Latest replay", false, note.lastReceipt.map(build)),
    papers ? paperParts(papers, !note.receipt) : note.dream && empty("Its dream is not in the archive."),
  ]);
}

/** @param {string} id */
export function openDream(id) {
  const dream = dreamsById.get(id);
  if (!dream) return openMissing("Dream", id);
  const papers = papersOf(dream);
  const parent = dreamsById.get(dream.parent);
  const notes = data.notes.filter((note) => note.dream === id);
  // Receipts that no note leads to, as before a reconcile.
  const loose = Object.entries(papers.receipts)
    .filter(([index]) => !notes.some(({ receipt }) => receipt?.dream === id && receipt.index === Number(index)));
  openPanel("Dream", [
    h("p.head", h("span.place", id), dream.security && h("span.tag.security", "may hold an exploit")),
    h("h2.claim", { id: "panel-title" }, prose(dream.title)),
    facts({
      "Outcome": dotted(dream.category, dream.verdict.replace("_", " "), !dream.reconciled && "not reconciled"),
      "Run": dotted(
        day(dream.at),
        dream.agent && `by ${dream.agent}`,
        dream.tokens > 0 && plural(dream.tokens, "token"),
      ),
      "Looked at": dream.targets.map((target) => h("div.place", target)),
      "Builds on": parent && dreamLink(parent),
    }),
    listPart("Notes", notes, noteRow),
    listPart("Led to", data.dreams.filter((other) => other.parent === id), dreamRow),
    paperParts(papers, true),
    loose.map(([index, receipt]) => fold(`Receipt ${Number(index) + 1}`, false, receipt.map(build))),
  ]);
}

function dreamLink({ id, title }) {
  return h("a", { href: `#dream/${id}` }, prose(title));
}

function openMissing(kind, id) {
  openPanel(kind, [h("h2.claim", { id: "panel-title" }, `This page has no ${kind.toLowerCase()} with the id ${id}.`)]);
}

function openPanel(kind, parts) {
  const close = h("button", { type: "button", click: () => panel.close() }, "Close ", h("kbd", "Esc"));
  const content = h("div.content", { tabindex: -1 }, parts);
  fill(panel, h("header", h("p.eyebrow", kind), close), content);
  if (!panel.open) panel.showModal();
  content.focus();
}

function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value && value.length !== 0);
  return h("dl", given.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

function fold(title, isOpen, content) {
  return h("details", { open: isOpen ? "" : undefined }, h("summary", title), h("div.paper", content));
}

function receiptOf({ dream: id, index, command }) {
  const dream = dreamsById.get(id);
  const receipt = dream && papersOf(dream).receipts[index];
  return receipt?.map(build) ?? [h("p", "The archive no longer has this receipt. Its command was:"), block(command)];
}

/** @param {import("../data.ts").DreamPapers} papers @param {boolean} isReportOpen */
function paperParts({ report, patch, problems }, isReportOpen) {
  const noPatch = patch === null ? "The archive has no patch." : "This dream changed no code.";
  return [
    fold("Dream report", isReportOpen, report?.map(build) ?? h("p.quiet", "The archive has no report.")),
    fold("Patch", false, patch ? diff(patch) : h("p.quiet", noPatch)),
    problems.map((problem) => h("p.notice.stale", problem)),
  ];
}

/** @param {import("../data.ts").Markup} markup */
function build(markup) {
  if (typeof markup === "string") return markup;
  const [tag, ...children] = markup;
  if (tag === "diff") return diff(children[0]);
  return tag === "pre" ? block(children[0]) : h(tag, children.map(build));
}

function block(content) {
  return h("pre", content);
}

function diff(text) {
  const kindOf = (line) => {
    if (/^(diff |index |--- |\+\+\+ |new file|deleted file)/.test(line)) return "file";
    return { "+": "added", "-": "removed", "@": "hunk" }[line[0]] ?? "same";
  };
  return h("pre.diff", text.trimEnd().split(/\r?\n/).map((line) => h(`span.${kindOf(line)}`, line || " ")));
}
