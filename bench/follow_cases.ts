/** Changes to real code whose right answer is known without asking the matcher. */
import { type Anchor, printAnchor } from "../src/format/anchor.ts";
import type { SourceFile } from "../src/code/sources.ts";
import type { CodeSymbol } from "../src/symbols/types.ts";
import type { Random } from "./support/random.ts";

/** The files that one commit changed, by path. */
export interface Change {
  before: Map<string, SourceFile>;
  after: Map<string, SourceFile>;
}

export interface Case {
  kind: string;
  change: Change;
  from: Anchor;
  /** Null where the code is gone, so that any home is wrong. */
  to: string | null;
}

export type MakeSource = (file: string, text: string) => SourceFile;

/** Shares no word with a real name, so the name gives no help. */
const NEW_NAME = "Zqxv";
const shortName = ({ name }: CodeSymbol): string => name.slice(name.lastIndexOf(".") + 1);
const symbolsIn = async (source?: SourceFile): Promise<CodeSymbol[]> => (await source?.outline())?.symbols ?? [];

/** Moves that really happened: git's own file renames, and names that left one file and came to exactly one other. */
export async function realCases(change: Change, renames: Map<string, string>): Promise<Case[]> {
  const arrived: Anchor[] = [];
  const left: Anchor[] = [];
  const cases: Case[] = [];
  for (const file of new Set([...change.before.keys(), ...change.after.keys()])) {
    const namesIn = async (source?: SourceFile) => new Set((await symbolsIn(source)).map(({ name }) => name));
    const old = await namesIn(change.before.get(file));
    const now = await namesIn(change.after.get(file));
    for (const symbol of old.difference(now)) left.push({ file, symbol });
    for (const symbol of now.difference(old)) arrived.push({ file, symbol });
  }
  for (const [file, to] of renames) {
    cases.push({ kind: "real: file renamed", change, from: { file, symbol: null }, to });
  }
  for (const from of left) {
    const namesakes = arrived.filter(({ symbol }) => symbol === from.symbol);
    const renamed = namesakes.find(({ file }) => file === renames.get(from.file));
    const isOnly = namesakes.length === 1 && left.filter(({ symbol }) => symbol === from.symbol).length === 1;
    if (renamed) cases.push({ kind: "real: symbol in a renamed file", change, from, to: printAnchor(renamed) });
    else if (isOnly) {
      cases.push({ kind: "real: symbol moved to another file", change, from, to: printAnchor(namesakes[0]) });
    }
  }
  return cases;
}

/**
 * A symbol that kept its path and name through a commit is known to be itself. Hiding the path or the name makes a rename
 * with the commit's real edits in its body, and the commit's real new code round it.
 */
export async function disguisedCases(change: Change, make: MakeSource, random: Random): Promise<Case[]> {
  const lasting: { file: string; symbol: CodeSymbol; isEdited: boolean }[] = [];
  for (const [file, source] of change.after) {
    const old = Map.groupBy(await symbolsIn(change.before.get(file)), ({ name }) => name);
    for (const [name, [symbol, overload]] of Map.groupBy(await symbolsIn(source), ({ name }) => name)) {
      if (overload || old.get(name)?.length !== 1 || !/^[a-z_]\w*$/i.test(shortName(symbol))) continue;
      lasting.push({ file, symbol, isEdited: old.get(name)![0].fingerprint !== symbol.fingerprint });
    }
  }
  const cases: (Case | null)[] = [];
  for (const isEdited of [true, false]) {
    const pool = lasting.filter((entry) => entry.isEdited === isEdited);
    const body = isEdited ? "body edited" : "body as it was";
    if (pool.length === 0) continue;
    const { file, symbol } = random.pick(pool);
    const from = { file, symbol: symbol.name };
    const add = async (kind: string, after: Map<string, SourceFile>, to: Anchor) => {
      const isThere = (await symbolsIn(after.get(to.file))).some(({ name }) => name === to.symbol);
      const hasLeft = !(await symbolsIn(after.get(file))).some(({ name }) => name === symbol.name);
      if (isThere && hasLeft) {
        cases.push({ kind: `${kind}, ${body}`, change: { ...change, after }, from, to: printAnchor(to) });
      }
    };
    const short = shortName(symbol);
    const elsewhere = file.replace(/[^/]*(\.\w+)$/, "zqxv/moved$1");
    // A name such as `__init__` or `constructor` belongs to the language, and nobody renames it.
    if (!/^(?:__\w+__|constructor)$/.test(short)) {
      const name = symbol.name.slice(0, -short.length) + NEW_NAME;
      await add("symbol renamed", renamed(change.after, file, short, make), { file, symbol: name });
    }
    const owner = lasting.find((entry) => entry.file === file && entry.symbol.name === symbol.parent)?.symbol;
    if (owner && owner.parent === null) {
      await add("class renamed", renamed(change.after, file, owner.name, make), {
        file,
        symbol: `${NEW_NAME}.${short}`,
      });
    }
    const source = change.after.get(file)!;
    if (owner && owner.parent === null) {
      const alone = make(elsewhere, await classOfOne(source, owner, symbol));
      const extracted = new Map(change.after).set(file, make(file, cutOut(source, symbol).rest)).set(elsewhere, alone);
      await add("moved to a new class", renamed(extracted, elsewhere, owner.name, make), {
        file: elsewhere,
        symbol: `${NEW_NAME}.${short}`,
      });
    }
    const { rest, cut } = cutOut(source, owner ?? symbol);
    const moved = new Map(change.after).set(file, make(file, rest)).set(elsewhere, make(elsewhere, cut));
    await add("moved to another file", moved, { file: elsewhere, symbol: symbol.name });
    const relocated = new Map(change.after).set(elsewhere, make(elsewhere, source.text));
    relocated.delete(file);
    await add("file renamed", relocated, { file: elsewhere, symbol: symbol.name });
    cases.push(await replacedByNeighbour(change, file, symbol, make));
  }
  return cases.filter((entry) => entry !== null);
}

/** The trap: a symbol is deleted, and its next sibling, the likeliest look-alike, is made to seem new in its place. */
async function replacedByNeighbour(
  change: Change,
  file: string,
  symbol: CodeSymbol,
  make: MakeSource,
): Promise<Case | null> {
  const old = await symbolsIn(change.before.get(file));
  const at = old.findIndex(({ name }) => name === symbol.name);
  const decoy = old.slice(at + 1).find(({ parent, kind }) => parent === symbol.parent && kind === symbol.kind);
  if (!decoy) return null;
  const before = new Map(change.before).set(file, make(file, cutOut(change.before.get(file)!, decoy).rest));
  const after = new Map(change.after).set(file, make(file, cutOut(change.after.get(file)!, symbol).rest));
  const has = async (source: SourceFile) => (await symbolsIn(source)).some(({ name }) => name === symbol.name);
  if (!await has(before.get(file)!) || await has(after.get(file)!)) return null;
  return {
    kind: "deleted, with a new neighbour",
    change: { before, after },
    from: { file, symbol: symbol.name },
    to: null,
  };
}

/** Renames a word in its own file only: other callers give no help. */
function renamed(
  files: Map<string, SourceFile>,
  file: string,
  word: string,
  make: MakeSource,
): Map<string, SourceFile> {
  return new Map(files).set(
    file,
    make(file, files.get(file)!.text.replace(new RegExp(`\\b${word}\\b`, "g"), NEW_NAME)),
  );
}

/** The text of a class with all its members but one left out. */
async function classOfOne(source: SourceFile, owner: CodeSymbol, member: CodeSymbol): Promise<string> {
  const others = (await symbolsIn(source)).filter(({ name, parent }) => parent === owner.name && name !== member.name);
  const holds = ({ range }: CodeSymbol, line: number) => range.start.line <= line && line <= range.end.line;
  const isKept = (line: number) => holds(owner, line) && !others.some((other) => holds(other, line));
  return `${source.text.split("\n").filter((_, line) => isKept(line)).join("\n")}\n`;
}

function cutOut({ text }: SourceFile, { range: { start, end } }: CodeSymbol): { rest: string; cut: string } {
  const lines = text.split("\n");
  const cut = lines.splice(start.line, end.line - start.line + 1);
  return { rest: lines.join("\n"), cut: `${cut.join("\n")}\n` };
}
