/** The long parts of the panel: code, receipts, reports and patches. */
import { codeOnPage, dreamsById, papersOf } from "./data.js";
import { h, number, place, plural } from "./dom.js";

export function fold(title, isOpen, ...content) {
  return h("details", { open: isOpen ? "" : undefined }, h("summary", title), h("div.paper", content));
}

/** @param {import("./data.js").Note} note */
export function codePart({ id, files }) {
  const { excerpts, shown, most, isFull } = codeOnPage();
  if (shown[id]) return fold("Code today", true, shown[id].map((index) => listing(excerpts[index])));
  const why = `A page holds the code of ${number(most)} places at most, those of bug and security notes first.`;
  return isFull && files.length > 0 && fold("Code today", false, h("p.quiet", why));
}

/** @param {import("../data.ts").Excerpt} excerpt */
function listing({ file, line, text, left }) {
  const lines = text.split("\n");
  return [
    place(`${file}:${line}`, "p"),
    h(
      "pre.listing",
      h("span.numbers", { "aria-hidden": true }, lines.map((_, index) => line + index).join("\n")),
      h("span", text),
    ),
    left > 0 && h("p.quiet", `And ${plural(left, "more line")}.`),
  ];
}

/** @param {import("../data.ts").PageFix} fix */
export function fixPart({ branch, message, patch, problems }) {
  return fold(
    "Fix, ready to merge",
    true,
    place(branch, "p"),
    diff(patch),
    message && block(message),
    problems.map(problem),
  );
}

export function receiptOf({ dream: id, index, command }) {
  const dream = dreamsById.get(id);
  const receipt = dream && papersOf(dream).receipts[index];
  return receipt?.map(build) ?? [h("p", "The archive no longer has this receipt. Its command was:"), block(command)];
}

/** @param {import("../data.ts").DreamPapers} papers @param {boolean} isReportOpen */
export function paperParts({ report, patch, problems }, isReportOpen) {
  const noPatch = patch === null ? "The archive has no patch." : "This dream changed no code.";
  const noReport = report === null ? "The archive has no report." : "The report has only its title.";
  return [
    fold("Dream report", isReportOpen, report?.length > 0 ? report.map(build) : h("p.quiet", noReport)),
    fold("Patch", false, patch ? diff(patch) : h("p.quiet", noPatch)),
    problems.map(problem),
  ];
}

const problem = (text) => h("p.notice.stale", text);

/** @param {import("../data.ts").Markup} markup */
export function build(markup) {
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
