import { Buffer, isUtf8 } from "node:buffer";
import { join } from "node:path";
import { type Anchor, resolveSymbol } from "../../format/anchor.ts";
import { type Definition, grammarOf, loadGrammar, withTree } from "../../symbols/mod.ts";
import { edited, type Splice } from "../../symbols/splice.ts";
import { entryAt } from "../machine/paths.ts";
import { decode } from "../../text.ts";

const SIGNAL_BYTES = 64 * 1024;

export interface Tripwire {
  /** The file, with a signal at the start of each function that the anchor means. */
  armed: Uint8Array;
  /** The full names of the anchor's symbol and of those functions. */
  names: string[];
  /** The places that the signalling code says it was loaded from, or null if it never ran. */
  collect(output: string): string[] | null;
}

/** A tripwire for an anchor in this file, which will signal in `folder`. */
export async function setTripwire(
  { file, symbol }: Anchor,
  bytes: Uint8Array,
  folder: string,
): Promise<Tripwire | "not-applicable" | "not-found"> {
  const grammar = grammarOf(file);
  const wire = grammar && (await loadGrammar(grammar)).wire;
  if (!wire || symbol === null) return "not-applicable";
  // Whatever the file's encoding, the bytes that we do not touch must come back as they were.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const source = Buffer.from(bytes).toString(encoding);
  const [first, second, third] = [0, 1, 2].map(() => crypto.randomUUID().slice(-12));
  const path = join(folder, first + second);
  const signal = { head: JSON.stringify(join(folder, first)), tail: JSON.stringify(second), name: `shadow_${third}` };
  return await withTree(file, source, (root, definitions) => {
    const [found] = resolveSymbol(definitions.map((each) => each.symbol), symbol);
    if (!found) return "not-found";
    const functions = functionsOf(found.name, definitions);
    const entries = functions.flatMap(({ body, node }) => wire.enter(body!, signal, node));
    if (entries.length === 0) return "not-applicable";
    const edits = [...entries, ...wire.support?.(root, signal, source) ?? []];
    return {
      armed: Buffer.from(applyEdits(source, edits), encoding),
      names: [...new Set([found.name, ...functions.map((each) => each.symbol.name)])],
      collect: (output: string) => collect(path, output),
    };
  });
}

/** A function with its overloads, or every method of a type. */
function functionsOf(name: string, definitions: Definition[]): Definition[] {
  return definitions.filter(({ symbol, body }) =>
    body && /^(?:function|method|constructor|property)$/.test(symbol.kind) &&
    (symbol.name === name || symbol.name.startsWith(`${name}.`))
  );
}

function applyEdits(source: string, edits: Splice[]): string {
  // `a = b = lambda: 1` is two symbols with one body.
  return edited(source, [...new Map(edits.map((edit) => [`${edit.at} ${edit.text}`, edit])).values()]);
}

function collect(path: string, output: string): string[] | null {
  const printed = output.split(path).slice(1).map((rest) => rest.split("\n", 1)[0]);
  if (!entryAt(path)?.isFile) return printed.length > 0 ? printed.filter(Boolean) : null;
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(SIGNAL_BYTES);
  const length = file.readSync(bytes) ?? 0;
  const lines = decode(bytes.subarray(0, length)).split("\n");
  if (length === SIGNAL_BYTES) lines.pop();
  return [...new Set([...lines, ...printed])].filter(Boolean);
}
