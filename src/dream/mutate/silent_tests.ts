/** Finds the source of the tests that had no say, since what they name may not be untested at all. */
import { dirname } from "node:path";
import { ownName, type SetAside } from "./left_out.ts";

/** A Go test under a tag that is off by default, or a Rust test under a feature. */
export const CONDITIONAL_TEST =
  /^\/\/go:build .*(?<![!\w.])(?!go1|linux|darwin|unix|amd64|arm64|cgo)[a-z]|#\[cfg\((?:all\()?(?:test, )?feature\b.*\]\s*(?:#\[(?:\w+::)?test\]|mod tests?\b)|#\[test\]\s*#\[cfg\(feature\b|^#!\[cfg\(feature\b/m;
/** Runners seldom name what they skip, so any test that can be skipped counts. */
export const SKIPPABLE_TEST =
  /\.(?:[sS]kip(?:[iI]f|Unless|Test|Now|f)?|xfail|importorskip|todo)\b|^[ \t]*(?:@skip|#\[ignore\b|x(?:it|test|describe)\()|\b(?:skip|ignore):/m;

const OPENS_TEST =
  /^\s*(?:(?:async )?def test|class |func Test|(?:pub )?(?:async )?(?:fn|mod) |(?:Deno\.|t\.)?x?(?:it|test|describe|suite)[\w.]*\()/;
const DECORATES = /^\s*(?:@|#\[)/;

/** The tests in a file that bear one of the marks, or that were set aside. */
export function silentTestsIn(file: string, text: string, marks: RegExp[], setAside: SetAside[]): string[] {
  const isLost = ({ name, why }: SetAside) =>
    why === "uncollectable" && (`/${file}`.endsWith(`/${name}`) || `/${name}`.endsWith(`/${dirname(file)}`));
  if (setAside.some(isLost)) return [text];
  const lines = text.split("\n");
  const names = setAside.map(({ name }) => new RegExp(`\\W${RegExp.escape(ownName(name).replace(/\[.*/, ""))}\\W`));
  const named = [...lines.keys()].filter((at) => OPENS_TEST.test(lines[at]) && names.some((it) => it.test(lines[at])));
  const marked = marks.flatMap((mark) => [...text.matchAll(new RegExp(mark, "gm"))])
    .map(({ index }) => text.slice(0, index).split("\n").length - 1);
  return [...new Set([...named, ...marked].map((at) => testAround(lines, at) ?? text))];
}

/** The test or group that a line lies in or decorates, by indentation. Null where it belongs to the whole file. */
function testAround(lines: string[], at: number): string | null {
  const depthAt = (line: number) => /^\s*(?:$|[)\]}])/.test(lines[line]) ? Infinity : lines[line].search(/\S/);
  while (at >= 0 && !OPENS_TEST.test(lines[at]) && !DECORATES.test(lines[at])) {
    at = lines.findLastIndex((_, line) => line < at && depthAt(line) < depthAt(at));
  }
  if (at < 0) return null;
  const head = lines.findIndex((text, line) => line >= at && OPENS_TEST.test(text));
  const end = lines.findIndex((_, line) => line > head && depthAt(line) <= depthAt(at));
  return head < 0 ? null : lines.slice(at, end < 0 ? undefined : end).join("\n");
}

/** Whether code calls a function or takes it from its owner. A constructor or an operator goes by its class. */
export function usesSymbol(code: string, symbol: string): boolean {
  const name = RegExp.escape(symbol.replace(/\.(?:constructor|__\w+__)$/, "").split(".").at(-1)!);
  return new RegExp(`(?:\\.|::)${name}\\b|(?<![\\w$])${name}\\(`).test(code);
}
