/** The notes on what the code that a task points at calls. That code may have no notes itself. */
import { symbolAt } from "../code/locate.ts";
import { isResolvable } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import { type Anchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import { isSafePath } from "../format/paths.ts";
import { statOf } from "../files.ts";
import { filesMatching } from "../git/grep.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { notesOnCalls } from "../notes/uses.ts";
import type { CodeSymbol } from "../symbols/types.ts";
import type { FileMention, Mentions } from "./mentions.ts";

const MOST_PLACES = 6;
/** Names that are defined in more files than this point at none of them. */
const MOST_FILES = 12;

export async function notesOnCallees(project: Project, mentions: Mentions): Promise<Note[]> {
  // A traceback ends at the frames that matter most.
  const inFiles = await Promise.all(mentions.files.slice(-MOST_FILES).map((each) => placesIn(project, each, mentions)));
  const pointedAt = inFiles.flat();
  const places = pointedAt.length > 0
    ? pointedAt
    : await placesNamed(project, [...mentions.names].slice(0, MOST_PLACES));
  const notes: Note[] = [];
  for (const place of [...new Map(places.map((each) => [printAnchor(each), each])).values()].slice(-MOST_PLACES)) {
    notes.push(...await notesOnCalls(project, place, notes));
  }
  return notes;
}

async function symbolsIn({ sources }: Project, file: string): Promise<CodeSymbol[]> {
  const outline = isResolvable({ file, text: "" }) &&
    await Promise.try(() => sources.get(file)?.outline()).catch(unlessRefused(null));
  return outline ? outline.symbols : [];
}

/** The symbol that a frame names or lies in, else those of the file that the text names, else the file. */
async function placesIn(project: Project, { path, line, name }: FileMention, { words }: Mentions): Promise<Anchor[]> {
  const file = path.split("/").map((_, at, parts) => parts.slice(at).join("/"))
    .find((each) => isSafePath(each) && statOf(`${project.shadow.root}/${each}`)?.isFile);
  if (!file) return [];
  const symbols = await symbolsIn(project, file);
  const atLine = line !== null &&
    symbolAt({ symbols, fingerprint: "", broken: false }, { line: line - 1, character: 0 });
  const exact = name && resolveSymbol(symbols, name)[0] || atLine;
  const meant = exact ? [exact] : symbols.filter(({ name }) => words.has(name.slice(name.lastIndexOf(".") + 1)));
  return meant.length > 0 ? meant.map(({ name }) => ({ file, symbol: name })) : [{ file, symbol: null }];
}

/** The definitions of those names that have only one. */
async function placesNamed(project: Project, names: string[]): Promise<Anchor[]> {
  const words = names.map((name) => name.slice(name.lastIndexOf(".") + 1)).filter((word) => /^\w+$/.test(word));
  if (words.length === 0) return [];
  const { root, git } = project.shadow;
  const any = `(${words.join("|")})`;
  const pattern = `(def|class|function|func|fn|const|\\)) ${any}[ (<:[]|[ \t]${any}\\([^()]*\\)[^();]*\\{`;
  const matching = await filesMatching(root, pattern, git !== null).catch(project.warnOfGit) ?? [];
  const files = matching.filter((file) => isResolvable({ file, text: "" }));
  if (files.length > MOST_FILES) return [];
  const outlines = await Promise.all(files.map((file) => symbolsIn(project, file)));
  return names.flatMap((name) => {
    const found = files.flatMap((file, at) =>
      resolveSymbol(outlines[at], name).slice(0, 1).map((symbol) => ({ file, symbol: symbol.name }))
    );
    return found.length === 1 ? found : [];
  });
}
