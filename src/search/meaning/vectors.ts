/**
 * The vectors of a shadow's notes, as a cache. A note's id is a hash of its place and its text, so the vector under an id
 * never goes out of date, and branches and worktrees share one file. That file is a row of records: id, vector, checksum.
 */
import { parentOf, statOf } from "../../files.ts";
import { hash } from "../../hash.ts";
import type { Shadow } from "../../store/shadow.ts";
import { decode } from "../../text.ts";
import type { Model } from "./model.ts";
import { RECIPE } from "./passage.ts";

const ID_BYTES = 12;
const SUM_BYTES = 4;
/** The vectors of notes that are gone are dropped once they outnumber the others by this many. */
const SLACK = 2000;

export function vectorsFolder({ git, root, stateFolder }: Shadow): string {
  return `${git ? `${git.commonDir}/shadow-ls/${hash(root.slice(git.top.length))}` : stateFolder}/cache/vectors`;
}

export class Vectors {
  readonly path: string;
  readonly byId = new Map<string, Int8Array>();
  /** In words of four bytes. */
  readonly #recordWords: number;

  /** `of` says what the model has read: each note's passage, or its claim alone. */
  constructor(shadow: Shadow, private model: Model, of: "passages" | "claims" = "passages") {
    this.path = `${vectorsFolder(shadow)}/${model.id}-${of === "passages" ? RECIPE : of}`;
    this.#recordWords = Math.ceil((ID_BYTES + model.dimensions + SUM_BYTES) / 4);
  }

  /** Takes in what the file has, and says whether all of it was sound. A half-written last record is no damage. */
  load(): boolean {
    if (!statOf(this.path)) return true;
    const bytes = Deno.readFileSync(this.path);
    const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
    let isSound = true;
    for (let start = 0; start + this.#recordWords <= words.length; start += this.#recordWords) {
      const last = start + this.#recordWords - 1;
      if (words[last] !== checksum(words, start, last)) {
        isSound = false;
        continue;
      }
      const id = decode(bytes.subarray(4 * start, 4 * start + ID_BYTES));
      this.byId.set(id, new Int8Array(bytes.buffer, bytes.byteOffset + 4 * start + ID_BYTES, this.model.dimensions));
    }
    return isSound;
  }

  lacking<T extends { id: string }>(notes: T[]): T[] {
    return notes.filter(({ id }) => !this.byId.has(id));
  }

  /** They are in `byId` even if the file cannot be written. */
  add(notes: { id: string }[], vectors: Int8Array[]): void {
    if (notes.length === 0) return;
    for (const [at, { id }] of notes.entries()) this.byId.set(id, vectors[at]);
    Deno.mkdirSync(parentOf(this.path)!, { recursive: true });
    using file = Deno.openSync(this.path, { append: true, create: true });
    file.lockSync(true);
    const { size } = file.statSync();
    file.truncateSync(size - size % (4 * this.#recordWords));
    Deno.writeFileSync(this.path, this.#records(notes.map(({ id }) => id)), { append: true });
  }

  /** Leaves only these in the file. */
  rewrite(ids: string[]): void {
    const temporary = `${this.path}.${Deno.pid}.tmp`;
    Deno.writeFileSync(temporary, this.#records(ids.filter((id) => this.byId.has(id))));
    Deno.renameSync(temporary, this.path);
  }

  isMostlyUnused(notes: number): boolean {
    return this.byId.size > 2 * notes + SLACK;
  }

  #records(ids: string[]): Uint8Array {
    const words = new Int32Array(ids.length * this.#recordWords);
    const bytes = new Uint8Array(words.buffer);
    for (const [at, id] of ids.entries()) {
      const start = at * this.#recordWords;
      const last = start + this.#recordWords - 1;
      bytes.set(new TextEncoder().encode(id), 4 * start);
      bytes.set(this.byId.get(id)!, 4 * start + ID_BYTES);
      words[last] = checksum(words, start, last);
    }
    return bytes;
  }
}

function checksum(words: Int32Array, start: number, end: number): number {
  let sum = 1;
  for (let at = start; at < end; at++) sum = Math.imul(sum ^ words[at], 0x9e3779b1) + 1 | 0;
  return sum;
}

/** 1 for the same meaning, and about 0 for texts that have nothing to do with each other, whatever the model. */
export function likeness({ floor }: Pick<Model, "floor">, a: Int8Array, b: Int8Array): number {
  let both = 0;
  let ours = 0;
  let theirs = 0;
  for (let at = 0; at < a.length; at++) {
    both += a[at] * b[at];
    ours += a[at] * a[at];
    theirs += b[at] * b[at];
  }
  return (both / Math.sqrt(ours * theirs) - floor) / (1 - floor);
}
