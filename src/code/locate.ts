/** Turns what a person or an agent typed into an anchor, or says why it is none. */
import { UserError } from "../errors.ts";
import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { isPackageName, packageOf } from "../format/packages.ts";
import type { Shadow } from "../store/shadow.ts";
import type { CodeSymbol, Outline, Position } from "../symbols/types.ts";
import type { Codebase } from "./codebase.ts";
import type { SourceFile } from "./sources.ts";

/** Refuses a path that leaves the project, also by a symlink, or that no shadow can stand for. */
export function checkedFile(shadow: Shadow, file: string): string {
  const real = isSafePath(file) ? shadow.relative(`${shadow.root}/${file}`) : null;
  if (real === null || !isSafePath(real)) {
    throw new UserError(
      `${JSON.stringify(file)} cannot have notes; give the path of a source file inside ${shadow.root}.`,
    );
  }
  if (real.split("/").includes(SHADOW_FOLDER)) {
    throw new UserError(`${file} is part of the shadow; name its source file.`);
  }
  return real;
}

/** Other people's code need not be at hand, so only the spelling of a `pkg:` anchor is checked. */
export function checkedPackage(anchor: Anchor): Anchor {
  const isName = anchor.symbol === null || /^[\p{L}_$][\p{L}\p{N}_$.]{0,200}!?$/u.test(anchor.symbol);
  if (isName && isPackageName(packageOf(anchor.file)!)) {
    return { ...anchor, symbol: anchor.symbol?.replace(/!$/, "") ?? null };
  }
  throw new UserError(
    `${
      JSON.stringify(printAnchor(anchor))
    } names no package; write pkg:NAME::SYMBOL as it is imported, with no version.`,
  );
}

/** An anchor that is in the code now, with its symbol's full name. */
export async function locate(codebase: Codebase, given: Anchor | string): Promise<Anchor> {
  const anchor = typeof given === "string" ? parseAnchor(given) : given;
  if (packageOf(anchor.file) !== null) return checkedPackage(anchor);
  const file = checkedFile(codebase.shadow, anchor.file);
  const source = codebase.sources.get(file);
  const cure = file.includes(":") ? "write an anchor as FILE::SYMBOL" : "check the path";
  if (!source) throw new UserError(`${file} is no file in ${codebase.shadow.root}; ${cure}.`);
  return await locateIn(source, anchor.symbol);
}

export async function locateIn(source: SourceFile, symbol: string | null): Promise<Anchor> {
  const { file } = source;
  if (source.text.includes("\0")) throw new UserError(`${file} is not UTF-8 text; notes go on text files only.`);
  if (symbol === null) return { file, symbol };
  const { symbols } = await source.outline();
  const name = resolveSymbol(symbols, symbol)[0]?.name;
  if (name && /[`\p{Cc}]/u.test(name)) {
    throw new UserError(`No heading can name ${name}; put the note on ${file} itself.`);
  }
  if (name) return { file, symbol: name };
  if (symbols.length === 0) throw new UserError(`${file} has no symbols that shadow-ls can find; use "${file}" alone.`);
  const names = [...new Set(symbols.map(({ name }) => name))];
  const several = names.filter((name) => name.endsWith(`.${symbol}`));
  if (several.length > 1) {
    throw new UserError(`"${symbol}" could be ${several.slice(0, 5).join(" or ")}; give the full name.`);
  }
  const last = (name: string) => name.slice(name.lastIndexOf(".") + 1).toLowerCase();
  const near = names.filter((name) => last(name).slice(0, 3) === last(symbol).slice(0, 3)).slice(0, 3);
  const cure = near.length > 0
    ? `did you mean ${near.join(" or ")}?`
    : `\`shadow-ls outline ${file}\` lists its symbols.`;
  throw new UserError(`${file} has no symbol "${symbol}"; ${cure}`);
}

/** The innermost symbol whose lines hold a position. */
export function symbolAt({ symbols }: Outline, { line, character }: Position): CodeSymbol | null {
  const onLine = symbols.filter(({ range }) => range.start.line <= line && line <= range.end.line);
  const holds = ({ range: { start, end } }: CodeSymbol) =>
    (start.line < line || start.character <= character) && (line < end.line || character <= end.character);
  // In the indent before a method, the method is meant, not its class.
  const starting = onLine.find(({ range }) => range.start.line === line);
  return starting && character <= starting.range.start.character
    ? starting
    : onLine.findLast(holds) ?? onLine.at(-1) ?? null;
}
