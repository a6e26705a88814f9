/** A place in the code: `path::Symbol`, or a whole file. */
export interface Anchor {
  /** Relative to the shadow's root, with `/`. */
  file: string;
  /** Without its kind word, and joined by dots. Null for the whole file. */
  symbol: string | null;
}

export const FILE_LEVEL = "File-Level";

const KIND_WORDS =
  /^(?:(?:class|struct|interface|trait|protocol|module|enum|type|object|record|union|namespace|impl|def|fn|func|function|method|const|constant|macro|async)\s+)+(?=\S)/;

/** One spelling for every way to write a symbol: `class Kiln` is `Kiln`, and `a::b(x)` is `a.b`. */
export function symbolName(spelling: string): string | null {
  if (/^[\w.]+$/.test(spelling)) return spelling;
  const name = spelling.trim().replace(KIND_WORDS, "").replaceAll("::", ".")
    .replace(/^\(\*?(\w+)\)\./, "$1.")
    .replace(/^([^\s(]+)(?<!operator)\(.*\)$/, "$1");
  return name === "" || /^file[- ]level\b/i.test(name) ? null : name;
}

export function parseAnchor(text: string): Anchor {
  const split = text.indexOf("::");
  const file = (split < 0 ? text : text.slice(0, split)).trim().replace(/^(?:\.\/)+/, "");
  return { file, symbol: split < 0 ? null : symbolName(text.slice(split + 2)) };
}

/** As people read it, and as ids and the ledger spell it. */
export function printAnchor({ file, symbol }: Anchor): string {
  return symbol === null ? file : `${file}::${symbol}`;
}

/** As it stands in a shadow or a manifest, where ShadowFrog drops an anchor that has no `::`. */
export function printRef({ file, symbol }: Anchor): string {
  return `${file}::${symbol ?? FILE_LEVEL}`;
}

interface Named {
  name: string;
  secondary?: true;
  namespaces?: string;
}

type ByName = Map<string, Named[]>;
const indexes = new WeakMap<object, { exact: ByName; bySuffix?: ByName }>();
const nameOf = ({ name }: Named): string => name;

/** The symbols that a name means: those so named, else those of the one name that ends in it. Overloads share a name. */
export function resolveSymbol<T extends Named>(symbols: readonly T[], name: string): T[] {
  const index = indexes.get(symbols) ?? indexes.set(symbols, { exact: byName(symbols) }).get(symbols)!;
  const exact = index.exact.get(name);
  if (exact) return exact as T[];
  const ending = (index.bySuffix ??= bySuffix(symbols)).get(name) as T[] | undefined;
  if (ending) return soleAmong(ending, name);
  const plain = unqualified(name, symbols[0]?.namespaces);
  return plain === name ? [] : resolveSymbol(symbols, plain);
}

function soleAmong<T extends Named>(ending: T[], name: string): T[] {
  const primary = ending.filter(({ secondary }) => !secondary);
  const found = primary.length > 0 ? primary : ending;
  // A constructor has its class's name, and the class is meant.
  const names = new Set(found.map(nameOf));
  const meant = found.filter((symbol) => !names.has(symbol.name.slice(0, -name.length - 1)));
  return meant.every((symbol) => symbol.name === meant[0].name) ? meant : [];
}

/** Drops a namespace of the file, PHP's `App\`, Rust's `crate::` or a bare `::`. Ruby's `Kiln#fire` is `Kiln.fire`. */
function unqualified(name: string, namespaces = ""): string {
  const [first, ...rest] = name.split(".");
  const isQualifier = rest.length > 0 && ["", "crate", ...namespaces.split(" ")].includes(first);
  return isQualifier ? rest.join(".") : name.replace(/^[\w\\]*\\/, "").replace(/(?<=\w)#(?=\w)/, ".");
}

/** `Map.groupBy` would leave room for a dozen overloads of each name. */
function byName(symbols: readonly Named[]): ByName {
  const index: ByName = new Map();
  for (const symbol of symbols) index.get(symbol.name)?.push(symbol) ?? index.set(symbol.name, [symbol]);
  return index;
}

function bySuffix(symbols: readonly Named[]): ByName {
  const index: ByName = new Map();
  for (const symbol of symbols) {
    for (let dot = symbol.name.indexOf("."); dot >= 0; dot = symbol.name.indexOf(".", dot + 1)) {
      const suffix = symbol.name.slice(dot + 1);
      index.get(suffix)?.push(symbol) ?? index.set(suffix, [symbol]);
    }
  }
  return index;
}
