import type { Line, Page } from "./layout.ts";

/** Text to put before and after statements. `open` ends with a line break. */
export interface Frame {
  open: string;
  close: string;
}

/** A guess at how a definition reads with its body taken out. */
export interface Skeleton extends Frame {
  /** Stands for the body, where a grammar has no node for an empty one. */
  filler: string;
  members: Line[];
  /** The header is not as it was written. */
  repaired: boolean;
}

const CLOSERS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}" };
const MAX_HEADER_LINES = 60;

/** The guesses for a run of lines, best first: its header as it is, then ever shorter starts of it. */
export function skeletons(page: Page, run: Line[]): Skeleton[] {
  const { blocks } = page.layout;
  const result: Skeleton[] = [];
  const first = Math.max(
    0,
    run.findIndex((line) => line.indent === run[0].indent && !page.isPrefix(line) && !page.isCloser(line)),
  );
  const textTo = (line: Line) => page.text.slice(run[0].start, line.end);
  const add = (header: string, close: string, last: number, repaired: boolean) => {
    const members = run.slice(last + 1);
    const end = members.at(-1);
    const hasCloser = end && page.isCloser(end) && end.indent <= run[0].indent;
    if (hasCloser) members.pop();
    const filler = blocks && !close.includes("}") ? `${" ".repeat(run[0].indent + 1)}x()\n` : "";
    // The methods of an enum come after a semicolon.
    if (/\benum\b.*\{$/.test(header)) result.push({ open: `${header};\n`, close, filler, members, repaired: true });
    result.push({ open: `${header}\n`, close, filler, members, repaired });
  };

  for (let last = first; last < Math.min(run.length, first + MAX_HEADER_LINES); last++) {
    const sign = page.lastSign(run[last]);
    if (blocks !== "end" && sign !== "{" && sign !== ":") continue;
    const header = textTo(run[last]);
    const closers = closersOf(page, header);
    if (sign === "{" ? blocks === "indent" : closers !== "") continue;
    if (sign === ":" && !blocks && page.layout.terminated) continue;
    add(header, sign === "{" ? closers + ";" : blocks === "end" ? "end" : "", last, false);
    if (sign === "{") add(header, closers, last, false);
    break;
  }

  const whole = textTo(run[first]);
  const from = run[first].code - run[0].start;
  const opener = blocks === "indent" ? ":" : blocks === "end" ? "" : " {";
  const close = blocks === "indent" ? "" : blocks === "end" ? "end" : "}";
  const last = page.text[run[first + 1]?.code] === "{" ? first + 1 : first;
  const cuts = page.tokens(whole).filter(({ text, index }) =>
    index > from && /^([(<:={]|extends|implements)$/.test(text)
  );
  for (const { text, index } of [{ text: "", index: whole.length }, ...cuts.slice(0, 4).reverse()]) {
    const start = whole.slice(0, index) + (text === "(" ? text : "");
    const closed = start + closersOf(page, start);
    if (text === "=") add(`${start}= 0${page.layout.terminated ? ";" : ""}`, "", run.length, true);
    else if (run.length > 1 || closed !== whole) add(closed + opener, close, last, true);
  }
  return result;
}

/** What closes the brackets that a text leaves open. */
function closersOf(page: Page, text: string): string {
  const open: string[] = [];
  for (const token of page.tokens(text)) {
    if (token.text === open.at(-1)) open.pop();
    else if (token.text.length === 1 && CLOSERS[token.text]) open.push(CLOSERS[token.text]!);
  }
  return open.reverse().join("");
}
