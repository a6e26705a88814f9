/** The calls that a change adds or gives other arguments. One that it only moves, reformats or renames was there. */
import type { Mention } from "../../symbols/bindings.ts";
import type { Codebase } from "../codebase.ts";
import { loadRenames } from "../renames/lazily.ts";
import { respelled, swapsBetween } from "../renames/words.ts";
import { linesOf, type SourceFile } from "../sources.ts";
import { Resolver } from "./resolver.ts";
import { newLineTest, surplusLines, touchedLines } from "./touched.ts";
import { printTarget, type Use } from "./types.ts";
import { type Unit, unitOf, wholeUnit } from "./units.ts";

export interface Edit {
  before: SourceFile;
  after: SourceFile;
}

/** A call in one version of a file. */
interface Call {
  mention: Mention;
  resolver: Resolver;
  /** Its tokens before and from the opening bracket. */
  callee: string;
  given: string;
  /** Its own line and the one before, which tell alike calls apart. */
  lines: string[];
  /** All the lines that it lies on. */
  spanned: string[];
}

/** For each edit, its new calls that are `wanted`. The old text is parsed only if one of those is on an edited line. */
export async function addedCalls(
  codebase: Codebase,
  edits: Edit[],
  isWanted: (use: Use) => Promise<boolean>,
  since?: string,
): Promise<Use[][]> {
  const texts = edits.map(({ after }) => after);
  const suspects: Map<string, Use>[] = [];
  for (const { before, after } of edits) {
    const touched = touchedLines(linesOf(before), linesOf(after));
    const isTouched = (first: number, last: number) => touched.some((line) => first <= line && line <= last);
    const isNew = newLineTest(linesOf(before), linesOf(after));
    const isEdited = (first: number, last: number) =>
      isTouched(first + 1, last) || isTouched(first, first) && isNew(first);
    const found = new Map<string, Use>();
    suspects.push(found);
    if (touched.length === 0) continue;
    const unit = await unitOf(after, isTouched);
    const resolver = new Resolver(codebase, unit, texts);
    for (const mention of unit.bindings.mentions) {
      const use = mention.call && isEdited(...mention.call.lines) && await resolver.useOf(mention);
      if (use && await isWanted(use)) found.set(placeOf(mention), use);
    }
  }
  if (suspects.every(({ size }) => size === 0)) return edits.map(() => []);

  const olds: Call[][] = [];
  const news: Call[][] = [];
  const names = new Set(suspects.flatMap((found) => [...found.keys()].map((place) => place.split(" ")[0])));
  for (const { before, after } of edits) {
    const naming = linesOf(after).flatMap((line, at) => names.values().some((name) => line.includes(name)) ? at : []);
    const unit = await unitOf(after, (first, last) => naming.some((line) => first <= line && line <= last));
    news.push(callsOf(codebase, unit, texts).filter(({ mention }) => names.has(mention.name)));
    olds.push(callsOf(codebase, await wholeUnit(before), edits.map((edit) => edit.before)));
  }

  // Each old call accounts for one of today's. The surest pairs are made first, and those across files last.
  const left = news.map((calls) => new Set(calls));
  const spare = olds.map((calls) => new Set(calls));
  const lost = new Set(edits.flatMap(({ before, after }) => [...surplusLines(linesOf(before), linesOf(after))]));
  const isRenamed = async (call: Call, old: Call, at: number) => {
    // Asking costs a look at git, and a rename would have changed the old call's lines.
    if (!old.spanned.some((line) => lost.has(line))) return false;
    const [was, is] = [old, call].map(({ callee, given }) => `${callee} ${given}`);
    const swaps = swapsBetween(texts[at].file, was, is);
    return swaps !== null && swaps.size > 0 && respelled(was, swaps) === respelled(is, swaps) &&
      await (await loadRenames()).areRenames(codebase, { ...edits[at], since, alongside: texts }, swaps);
  };
  const pair = async (accepts: (call: Call, old: Call, at: number) => boolean, acrossFiles = false) => {
    for (const [at, calls] of left.entries()) {
      for (const call of calls) {
        for (const pool of acrossFiles ? spare : [spare[at]]) {
          for (const old of pool) {
            if (!calls.has(call) || !accepts(call, old, at)) continue;
            if (!await areAlike(call, old) && !await isRenamed(call, old, at)) continue;
            calls.delete(call);
            pool.delete(old);
          }
        }
      }
    }
  };
  await pair((call, _, at) => !suspects[at].has(placeOf(call.mention)));
  await pair((call, old) => `${call.lines}` === `${old.lines}`);
  await pair((call, old) => call.lines[0] === old.lines[0]);
  await pair(() => true);
  await pair(() => true, true);
  return left.map((calls, at) => [...calls].flatMap(({ mention }) => suspects[at].get(placeOf(mention)) ?? []));
}

function placeOf({ name, position: { line, character } }: Mention): string {
  return `${name} ${line}:${character}`;
}

/** The same words are the same call, also where its callee has moved; so is the same callee under another name. */
async function areAlike(call: Call, old: Call): Promise<boolean> {
  if (call.given !== old.given) return false;
  if (call.callee === old.callee) return true;
  const is = await call.resolver.useOf(call.mention);
  const was = is && await old.resolver.useOf(old.mention);
  return Boolean(was) && printTarget(was!.target) === printTarget(is!.target);
}

const spellings = new WeakMap<Mention, Pick<Call, "callee" | "given" | "lines" | "spanned">>();

function callsOf(codebase: Codebase, unit: Unit, texts: SourceFile[]): Call[] {
  const { source, bindings, language } = unit;
  const resolver = new Resolver(codebase, unit, texts);
  const token = new RegExp(
    String.raw`(${language.comments.source})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\p{L}\w$]+|\S`,
    "gu",
  );
  return bindings.mentions.filter(({ call }) => call).map((mention) => {
    if (!spellings.has(mention)) {
      const { start, open, end, lines: [first, last] } = mention.call!;
      const { line } = mention.position;
      spellings.set(mention, {
        callee: spelling(source.text.slice(Math.max(start, open - 200), open), token),
        given: spelling(source.text.slice(open, end), token),
        lines: [line, line - 1].map((at) => linesOf(source)[at]?.trim()),
        spanned: linesOf(source).slice(first, last + 1),
      });
    }
    return { mention, resolver, ...spellings.get(mention)! };
  });
}

/** Code without what a formatter changes: layout, comments, quotes, closing commas, semicolons and idle brackets. */
function spelling(code: string, token: RegExp): string {
  const tokens = [...code.matchAll(token)].filter(([text, comment]) => !comment && text !== ";")
    .map(([text]) => /^["']./.test(text) ? `"${text.slice(1, -1).replace(/\\(?=["'])/g, "")}"` : text);
  return tokens.join(" ").replace(/ ,(?= [)\]}])/g, "").replace(/\( ([\w$]+) \) = >/g, "$1 = >")
    .replace(/(?<=[(,=>] )\( ([^(),]+) \)(?= [,)])/g, "$1");
}
