/**
 * What is wrong within one shadow file. `format` is for what is broken. `upkeep` is for where the shadow only lags
 * behind the code, which no change to the code should fail a build for.
 */
import { unlessRefused } from "../errors.ts";
import { statOf } from "../files.ts";
import { LARGE_SOURCE } from "../limits.ts";
import { printAnchor, resolveSymbol } from "../format/anchor.ts";
import { claimKey } from "../format/claim.ts";
import type { Problem } from "../format/lines.ts";
import { isSafePath, languageOf, sourceOf } from "../format/paths.ts";
import type { Finding } from "../plugin/api.ts";
import type { CodeSymbol } from "../symbols/types.ts";
import { formatFindings } from "../notes/findings.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { spellingsOf } from "../upkeep/meditate/headings.ts";
import { pointerFaults } from "../upkeep/meditate/pointers.ts";
import type { Project } from "../notes/project.ts";
import { isLive } from "../notes/rank.ts";
import { type NoteFile, placesOf } from "../notes/stored.ts";

export const FIX = "run `shadow-ls check --fix`";
/** Far quicker to rule out than a whole path. */
const EXTENSION = /\.[a-z]/;
const PATH_IN_TEXT = /(?<![\w./-])[\w./-]{1,200}\.[a-z]{1,5}(?![\w(])/g;

/** What the checks of one shadow file need to know of the other files and the code. */
export interface Surroundings {
  project: Project;
  read(path: string): NoteFile;
  /** Null for a file that is gone or cannot be read. */
  symbolsOf(file: string): Promise<CodeSymbol[] | null>;
  /** Whether every symbol should have a heading. */
  isFull: boolean;
}

export function surroundingsOf(project: Project, read: Surroundings["read"], isFull: boolean): Surroundings {
  const known = new Map<string, Promise<CodeSymbol[] | null>>();
  const load = async (file: string) => (await project.sources.get(file)?.outline())?.symbols ?? null;
  const symbolsOf = (file: string) =>
    known.get(file) ?? known.set(file, load(file).catch(unlessRefused(null))).get(file)!;
  return { project, read, symbolsOf, isFull };
}

/** `notes` are those of the file, assessed. */
export async function invariantFindings(around: Surroundings, path: string, notes: Note[]): Promise<Finding[]> {
  const { project, read } = around;
  const file = read(path);
  const refs = await refProblems(around, notes);
  const pointers = pointerFaults(project.shadow, path, read).map(({ line, problem }) => ({
    line,
    message: `${problem}; ${FIX}.`,
  }));
  const broken = [...file.problems, ...pointers, ...await repeats(project, path, file), ...refs.broken];
  const lagging = [...refs.lagging, ...unnamedFiles(project, notes)];
  const missing = await missingHeadings(around, path);
  if (missing.length > 0) {
    const more = missing.length > 1 ? ` and ${missing.length - 1} more` : "";
    lagging.push({ line: 0, message: `There is no heading for ${missing[0].name}${more}; run \`shadow-ls update\`.` });
  }
  return [...formatFindings(project, path, broken), ...formatFindings(project, path, lagging, "upkeep")]
    .sort((a, b) => a.line - b.line);
}

/** A hint about headings is not worth parsing a large file that has no notes. */
function checksHeadings({ project, read, isFull }: Surroundings, path: string): boolean {
  const sourceSize = () => statOf(`${project.shadow.root}/${sourceOf(path)}`)?.size ?? 0;
  return isFull && (read(path).notes.length > 0 || sourceSize() <= LARGE_SOURCE);
}

async function missingHeadings(around: Surroundings, path: string): Promise<CodeSymbol[]> {
  const { read, symbolsOf } = around;
  const source = sourceOf(path);
  const symbols = checksHeadings(around, path) && source !== null && languageOf(source) && await symbolsOf(source) ||
    [];
  const named = new Set(read(path).headings.map((heading) => resolveSymbol(symbols, heading)[0]?.name));
  return symbols.filter(({ name }) => !named.has(name) && !name.includes("`") && named.add(name));
}

async function repeats(project: Project, path: string, { notes, headings }: NoteFile): Promise<Problem[]> {
  if (new Set(notes.map(({ id }) => id.slice(6))).size === notes.length) return [];
  const alike = [...Map.groupBy(notes, ({ id }) => id.slice(6)).values()].filter((group) => group.length > 1).flat();
  const spellings = await spellingsOf(project, sourceOf(path) ?? "", headings);
  const groups = Map.groupBy(alike, ({ anchor, text }) => `${spellings.get(anchor?.symbol ?? "")} ${claimKey(text)}`);
  return [...groups.values()].flatMap(([first, ...copies]) =>
    copies.map(({ line, status, id }) => {
      const cure = (status === "refuted") === (first.status === "refuted")
        ? FIX
        : `only one is refuted, so confirm or refute ${id} and then ${FIX}`;
      return { line, message: `This note repeats the one on line ${first.line + 1}; ${cure}.` };
    })
  );
}

async function refProblems(around: Surroundings, notes: Note[]): Promise<{ broken: Problem[]; lagging: Problem[] }> {
  const { shadow } = around.project;
  const broken: Problem[] = [];
  const lagging: Problem[] = [];
  for (const note of notes.filter((note) => note.refs.length > 0 && isLive(note))) {
    const line = note.entry?.refLines[0] ?? note.line;
    for (const ref of note.refs) {
      const name = printAnchor(ref);
      const symbols = await around.symbolsOf(ref.file);
      if (!isSafePath(ref.file)) {
        broken.push({ line, message: `${name} is no path within the project; write it from the project's root.` });
      } else if (!symbols && !statOf(`${shadow.root}/${ref.file}`) && !shadow.checkout.isLeftOut(ref.file)) {
        const neverWas = !shadow.git ||
          note.baseline?.fingerprints.some(({ anchor, blob }) => anchor === name && blob === null);
        if (neverWas) broken.push({ line, message: `${name} names no file; correct its path, or remove it.` });
        else {lagging.push({
            line,
            message: `The file of ${name} is gone; run \`shadow-ls update\`, or remove the ref.`,
          });}
      } else if (symbols?.length && ref.symbol !== null && resolveSymbol(symbols, ref.symbol).length === 0) {
        lagging.push({
          line,
          message: `${ref.file} has no symbol ${ref.symbol}; run \`shadow-ls update\`, or correct the ref.`,
        });
      }
    }
  }
  return { broken, lagging };
}

/** A claim that speaks of another source file should name it as a ref, so that it is seen from there too. */
function unnamedFiles({ shadow }: Project, notes: Note[]): Problem[] {
  // A dream's note names the tests that it rests on in its receipt.
  return notes.filter((note) => note.kind !== "preference" && isLive(note) && !note.history.receipt).flatMap((note) => {
    if (!EXTENSION.test(note.text)) return [];
    const unnamed = (note.text.match(PATH_IN_TEXT) ?? []).find((file) =>
      languageOf(file) && isSafePath(file) && !placesOf(note).some((place) => `/${place.file}`.endsWith(`/${file}`)) &&
      statOf(`${shadow.root}/${file}`)?.isFile
    );
    const where = note.kind === "cross" ? "**Refs**" : '"Also involves"';
    return unnamed ? [{ line: note.line, message: `This note speaks of ${unnamed}; name it under ${where}.` }] : [];
  });
}
