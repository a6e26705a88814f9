/** The side panel: one note or one dream, with its evidence. */
import { amendAddress, closePanel } from "./address.js";
import { BASES, data, dreamsById, fixesById, noteById, papersOf } from "./data.js";
import { day, dotted, empty, fill, h, listPart, place, plural, prose } from "./dom.js";
import { build, codePart, fixPart, fold, paperParts, receiptOf } from "./papers.js";
import { dreamRow, noteRow, tagsOf } from "./rows.js";

export const panel = document.getElementById("panel");

/** @param {string} id */
export function openNote(id) {
  const note = noteById(id);
  if (!note) return openMissing("Note", id);
  if (note.id !== id) amendAddress({ name: note.id });
  const fix = fixesById.get(note.id);
  const dream = dreamsById.get(note.dream);
  const papers = dream && papersOf(dream);
  const [basis, meaning] = BASES[note.basis];
  const prover = dreamsById.get(note.receipt?.dream);
  openPanel("Note", [
    h("p.head", place(note.place), tagsOf(note)),
    h("h2.claim", { id: "panel-title" }, prose(note.text)),
    facts({
      "Rests on": [h(`i.swatch.${note.basis}`), h("strong", `${basis}.`), ` ${meaning}`],
      "Standing": note.trust,
      "Reason": prose(note.reason),
      "Conflict": prose(note.conflict),
      "Also involves": note.involves?.map((anchor) => place(anchor, "div")),
      "Learned": day(note.at),
      "Learned from": note.quotation &&
        [h("q", prose(note.quotation.text)), place(note.quotation.document, "div")],
      "Author": note.author,
      "Replay": prose(note.replay),
      "Dream": dream ? dreamLink(dream) : note.dream,
      "Receipt from": prover && prover !== dream && dreamLink(prover),
    }),
    listPart("Seems to contradict", (note.against ?? []).map(noteById), noteRow),
    fix ? [fixPart(fix), stepsPart(note), codePart(note)] : [codePart(note), stepsPart(note)],
    note.receipt && fold("Receipt", true, note.ownReceipt?.map(build) ?? receiptOf(note.receipt)),
    note.lastReceipt && fold("Latest replay", false, note.lastReceipt.map(build)),
    papers ? paperParts(papers, !note.receipt) : note.dream && empty("Its dream is not in the archive."),
  ]);
}

/** @param {import("./data.js").Note} note */
function stepsPart({ id, next }) {
  const step = ({ command, effect }) => h("li", h("code", command.join(id)), h("span.quiet", effect));
  return data.steps[next].length > 0 && fold("Next steps", true, h("ul.steps", data.steps[next].map(step)));
}

/** @param {string} id */
export function openDream(id) {
  const dream = dreamsById.get(id);
  if (!dream) return openMissing("Dream", id);
  const papers = papersOf(dream);
  const parent = dreamsById.get(dream.parent);
  // A note names one dream, though several may have found it.
  const found = new Set(dream.reconciled ? papers.claims?.map(noteById) : []);
  const notes = data.notes.filter((note) => note.dream === id || found.has(note));
  // Receipts that no note leads to, as before a reconcile.
  const loose = Object.entries(papers.receipts)
    .filter(([index]) => !notes.some(({ receipt }) => receipt?.dream === id && receipt.index === Number(index)));
  openPanel("Dream", [
    h("p.head", place(id), dream.security && h("span.tag.security", "may hold an exploit")),
    h("h2.claim", { id: "panel-title" }, prose(dream.title)),
    facts({
      "Outcome": dotted(dream.category, dream.verdict.replace("_", " "), !dream.reconciled && "not reconciled"),
      "Run": dotted(
        day(dream.at),
        dream.agent && `by ${dream.agent}`,
        dream.tokens > 0 && plural(dream.tokens, "token"),
      ),
      "Looked at": dream.targets.map((target) => place(target, "div")),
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
  const close = h("button", { type: "button", click: closePanel }, "Close ", h("kbd", "Esc"));
  const content = h("div.content", { tabindex: -1 }, parts);
  fill(panel, h("header", h("p.eyebrow", kind), close), content);
  if (!panel.open) panel.showModal();
  content.focus();
}

function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value && value.length !== 0);
  return h("dl", given.map(([name, value]) => [h("dt", name), h("dd", value)]));
}
