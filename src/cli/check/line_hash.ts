/**
 * The fingerprint by which GitHub's code scanning follows a line. `upload-sarif` works it out too, and warns of each
 * result that gives another. It hashes the hundred characters from the line's start, leaving out spaces and tabs.
 */
const WINDOW = 100;
const BASE = 37n;

/** Gives the fingerprint of a line of `text`, counted from 1; undefined for a line that it does not have. */
export function lineHashes(text: string): (line: number) => string | undefined {
  const squeezed = `${text.replace(/\r\n?/g, "\n").replace(/[ \t]+/g, "")}\uFFFF`;
  const seen = new Map<string, number>();
  const lines = Array.from(squeezed.matchAll(/(?<![^\n])/g), ({ index }) => {
    const window = squeezed.slice(index, index + WINDOW).padEnd(WINDOW, "\0");
    const occurrence = (seen.get(window) ?? 0) + 1;
    seen.set(window, occurrence);
    return { window, occurrence };
  });
  return (line) => lines[line - 1] && `${hashOf(lines[line - 1].window)}:${lines[line - 1].occurrence}`;
}

function hashOf(window: string): string {
  const add = (sum: bigint, unit: string) => BigInt.asUintN(64, sum * BASE + BigInt(unit.charCodeAt(0)));
  return window.split("").reduce(add, 0n).toString(16);
}
