/** All output of the command line: results on stdout, and progress and warnings on stderr. */
import type { Colour } from "../ops/core/answer.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36 };

const isCapable = (stream: { isTerminal(): boolean }): boolean =>
  stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
const hasColour = !Deno.env.get("NO_COLOR") && isCapable(Deno.stdout);

export function paint(colour: Colour, text: string, escape = "\x1b"): string {
  return hasColour && text ? `${escape}[${CODES[colour]}m${text}${escape}[0m` : text;
}

/** Text from a note, a file or another program, with nothing left in it that a terminal would obey. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

/** Writes to a stream. Once its reader has gone, as `head` does, the rest is dropped, and the command still finishes. */
function write(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let at = 0; at < bytes.length;) at += stream.writeSync(bytes.subarray(at));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

export function print(text: string): void {
  clearProgress();
  write(Deno.stdout, `${text}\n`);
}

export function tell(message: string): void {
  clearProgress();
  write(Deno.stderr, `${plain(message)}\n`);
}

export function warn(message: string): void {
  tell(`shadow-ls: ${message}`);
}

let shownAt = performance.now();
let isShown = false;

/** One line that rewrites itself on a terminal; elsewhere, a line every few seconds. Quick work shows none. */
export function progress(what: string, done?: number, total?: number): void {
  const live = isCapable(Deno.stderr);
  if (performance.now() - shownAt < (live ? 150 : 5000)) return;
  const line = plain(total ? `${what} ${done}/${total}` : what).replace(/\s+/g, " ");
  write(Deno.stderr, live ? `\r\x1b[K${line.slice(0, (Deno.consoleSize().columns || 80) - 1)}` : `${line}\n`);
  [shownAt, isShown] = [performance.now(), live];
}

export function clearProgress(): void {
  if (isShown) write(Deno.stderr, "\r\x1b[K");
  isShown = false;
}
