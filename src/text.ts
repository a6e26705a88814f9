/** The one place where bytes become text. All of it is UTF-8, and no encoding is ever guessed. */
const LENIENT = new TextDecoder();
const WITH_BOM = new TextDecoder("utf-8", { ignoreBOM: true });
const EXACT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** For reading: drops a BOM, and gives U+FFFD for a byte that is not UTF-8. */
export function decode(bytes: Uint8Array | null | undefined): string {
  return LENIENT.decode(bytes ?? undefined);
}

export function decodeWithBom(bytes: Uint8Array | null | undefined): string {
  return WITH_BOM.decode(bytes ?? undefined);
}

/** For text that is written back, which must give the same bytes again: keeps a BOM, and throws on any other encoding. */
export function decodeExactly(bytes: Uint8Array): string {
  return EXACT.decode(bytes);
}

/** Decodes the chunks of one stream, where a character may lie across two of them. */
export function chunkDecoder(): (chunk: Uint8Array) => string {
  const decoder = new TextDecoder();
  return (chunk) => decoder.decode(chunk, { stream: true });
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** As `sh` reads it back, and git its own lists of settings. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** As one word for `sh`. */
export function quote(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : singleQuoted(word);
}

/** Lines with their cells aligned. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return rows.map((row) => row.map((cell, index) => cell.padEnd(widths[index])).join("  ").trimEnd());
}

/** A copy for keeping: a slice keeps the whole string that it was cut from alive. */
export function detached(text: string): string {
  return (" " + text).slice(1);
}
