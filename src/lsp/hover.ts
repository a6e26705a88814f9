import { type Hover, MarkupKind } from "vscode-languageserver";
import { isImported, isResolvable, printTarget, targetsOf, type Use } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import { parseAnchor, printAnchor } from "../format/anchor.ts";
import { oneLine, shorten } from "../format/claim.ts";
import {
  describeAuthor,
  describeQuotation,
  describeReplay,
  describeTrust,
  openingOf,
  placeOf,
  reasonOf,
  toDiscovery,
} from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { addProvenance } from "../notes/provenance.ts";
import { isAccepted, isFixed, isRegressed } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { lazy } from "../lazy.ts";
import { grammarOf, loadGrammar } from "../symbols/registry.ts";
import type { Position, Range } from "../symbols/types.ts";
import type { Document } from "./document.ts";
import { fixesOf, fixesSection } from "./fixes.ts";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.ts";
import { holds, symbolUsed } from "./symbol_under.ts";
import { notesOfUse, useUnder } from "./uses.ts";
import { notesBySymbol, type View } from "./view.ts";
import { hasAnyShadow } from "../notes/find.ts";

/** The language's own hover shares the window. */
const MOST_NOTES = 8;
const CLOSED_LENGTH = 100;
const MOST_DIFF_LINES = 12;

/** What a hover is about: a symbol, or with null the file. */
interface Subject {
  symbol: string | null;
  range?: Range;
  isGuess?: boolean;
  /** It is a use of something that is defined elsewhere. */
  use?: Use;
  /** No note is about this place, though a plugin may have something to say. */
  isNowhere?: boolean;
}

/** An editor that `showsDiagnostics` in its hover has the words of some notes there already. */
export async function hover(
  document: Document,
  position: Position,
  showsDiagnostics: boolean,
): Promise<Hover | null> {
  const view = await document.fullView();
  const subject = view && await subjectAt(document, view, position);
  if (!subject) return null;
  const { project, source: { file } } = view;
  const { plugins } = project;
  const { symbol, range, use } = subject;
  const notes = use ? await notesOfUse(view, use) : subject.isNowhere ? [] : notesBySymbol(view).get(symbol) ?? [];
  const above = showsDiagnostics ? diagnosedAt(document, view, position) : [];
  let sections = await sectionsOf(view, notes, subject, above);
  if (!use) sections.push(...await fixesSection(project, view.source, symbol));
  if (plugins.has("hover")) {
    sections = await plugins.sequence("hover", sections, {
      file,
      position,
      symbol: use ? null : symbol,
      notes: notes.map(toDiscovery),
    });
  }
  if (sections.length === 0) return null;
  const title = `**Shadow** ${codeSpan(use ? printTarget(use.target) : symbol ?? file)}${
    subject.isGuess ? " (matched by name)" : ""
  }`;
  return {
    contents: {
      kind: MarkupKind.Markdown,
      value: [title, ...sections].join("\n\n"),
    },
    range,
  };
}

/** The notes whose words VS Code shows here. It marks only the first two characters of a hint. */
function diagnosedAt(document: Document, view: View, position: Position): (string | null)[] {
  return [...document.guardsIn(view), ...view.findings].filter(({ code, severity, range: { start, end } }) =>
    code !== "changed" &&
    holds({ start, end: severity === "hint" ? { ...start, character: start.character + 1 } : end }, position)
  ).map(({ id }) => id);
}

/** One for each note, with what has changed in its code. Those that are `above` get only what is not said there. */
async function sectionsOf(
  view: View,
  notes: Note[],
  subject: Subject,
  above: (string | null)[],
): Promise<string[]> {
  const shown = await addProvenance(
    view.project,
    notes.slice(0, MOST_NOTES).map((note) => ({ ...note })),
  );
  const diffs = await Promise.all(shown.map((note) => diffsOf(view, note)));
  // Notes that were made on the same code share one diff.
  const said = new Set<string>();
  const isNew = (diff: string) => !said.has(diff) && said.add(diff);
  const sections = shown.map((note, at) =>
    [describe(view, note, subject, above.includes(note.id)), ...diffs[at].filter(isNew)].filter(Boolean).join("\n\n")
  ).filter(Boolean);
  return notes.length > shown.length
    ? [...sections, `${notes.length - shown.length} more are in the shadow.`]
    : sections;
}

/** A symbol's definition or a use of it. Failing that, the first line stands for the file. */
async function subjectAt(
  document: Document,
  view: View,
  position: Position,
): Promise<Subject> {
  const { project, source } = view;
  const file = { symbol: null, isNowhere: position.line > 0 };
  const needsOutline = project.plugins.has("hover") ||
    fixesOf(project, source).length > 0;
  const outline = view.outline ??
    (needsOutline && await source.outline().catch(unlessRefused(null)));
  const defined = outline &&
    outline.symbols.findLast(({ nameRange }) => holds(nameRange, position));
  if (defined) return { symbol: defined.name, range: defined.nameRange };
  const use = outline || await hasAnyShadow(project) ? await useUnder(view, position) : null;
  if (use) {
    const { target, range } = use;
    const isHere = targetsOf(use).every((each) => !isImported(each) && each.file === source.file);
    const hasConstructorNotes = use.initializer &&
      notesBySymbol(view).has(use.initializer.symbol);
    if (isHere && !hasConstructorNotes) return { symbol: target.symbol, range };
    // The first line stands for the file, unless a name on it has notes.
    if (position.line > 0 || (await notesOfUse(view, use)).length > 0) {
      return { symbol: target.symbol, range, use };
    }
  }
  if (!outline || use !== undefined) return file;
  const reference = await document.referenceAt(view, position);
  const used = reference &&
    symbolUsed(outline, reference, await loadGrammar(grammarOf(source.file)!));
  return used
    ? {
      symbol: used.symbol.name,
      range: reference.range,
      isGuess: used.isGuess || isResolvable(source),
    }
    : file;
}

function describe(
  { source }: View,
  note: Note,
  { symbol, use }: Subject,
  isAbove: boolean,
): string {
  const file = use ? parseAnchor(printTarget(use.target)).file : source.file;
  const { dream, conflict, receipt } = toDiscovery(note);
  const isElsewhere = note.anchor !== null && !note.orphaned &&
    (note.anchor.file !== file || note.symbol !== symbol);
  const others = (isElsewhere ? note.refs : placesOf(note).slice(note.anchor ? 1 : 0))
    .filter((place) => place.file !== file || place.symbol !== symbol);
  const facts = [
    !isAbove && escapeMarkdown(describeTrust(note)),
    escapeMarkdown(describeAuthor(note)),
    receipt?.dream === null && `probe ${codeSpan(oneLine(receipt.command))}`,
    dream && `dream ${codeSpan(dream)}`,
    isElsewhere && `on ${codeSpan(placeOf(note))}`,
    others.length > 0 &&
    `also involves ${others.map((place) => codeSpan(printAnchor(place))).join(", ")}`,
  ].filter(Boolean);
  const remarks = [describeQuotation(note), reasonOf(note), conflict, describeReplay(note)].flatMap((
    remark,
  ) => remark ? escapeMarkdown(remark) : []);
  if (isAbove && facts.length + remarks.length === 0) return "";
  const opening = isAbove ? `“${escapeMarkdown(openingOf(note))}”` : headOf(note);
  // Two spaces end a line without ending the paragraph.
  return [opening + (facts.length > 0 ? `${isAbove ? " " : "  \n"}— ${facts.join(" · ")}` : ""), ...remarks].join(
    "  \n",
  );
}

/** A note's words, after its labels. One that no longer holds says so first, and is struck out. */
function headOf(note: Note): string {
  const isClosed = note.status === "refuted" && !isRegressed(note);
  if (isClosed) {
    const words = escapeMarkdown(shorten(oneLine(note.text), CLOSED_LENGTH));
    return `**${isFixed(note) ? "Fixed" : "Refuted"}:** ~~${words}~~`;
  }
  const text = escapeMarkdown(note.text);
  const state = isRegressed(note)
    ? ["regression"]
    : isAccepted(note)
    ? ["accepted"]
    : note.freshness === "expired"
    ? ["expired"]
    : [];
  const tags = [...state, ...note.labels];
  return tags.length > 0 ? `**${escapeMarkdown(tags.join(", "))}**${text.startsWith("```") ? "\n" : " "}${text}` : text;
}

/** What has changed in a note's code since it was made. */
async function diffsOf({ project }: View, note: Note): Promise<string[]> {
  if (note.changed.length === 0 || note.status === "refuted" || note.orphaned) {
    return [];
  }
  const { changesSince } = await lazy<
    typeof import("../notes/freshness/changes.ts")
  >(
    "../notes/freshness/changes.ts",
    import.meta,
  );
  return (await changesSince(project, note)).map(({ anchor, lines }) => {
    const shown = lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), "…"] : lines;
    return codeBlock(
      [`@@ ${anchor}, since the note was made`, ...shown].join("\n"),
      "diff",
    );
  });
}
