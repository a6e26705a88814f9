import type { Node } from "web-tree-sitter";
import { stampOf, statOf } from "../files.ts";
import { isSafePath } from "../format/paths.ts";
import { blobId } from "../git/objects.ts";
import { hash } from "../hash.ts";
import { lazy } from "../lazy.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { Memo } from "../memo.ts";
import type { PluginHost } from "../plugin/host.ts";
import type { Shadow } from "../store/shadow.ts";
import { Snapshots } from "../store/snapshots.ts";
import { FINGERPRINT_VERSION, hasGrammar, OUTLINE_REVISION } from "../symbols/registry.ts";
import type { Outline } from "../symbols/types.ts";
import { decode } from "../text.ts";
import type { Past } from "./past.ts";

/** One version of one source file. It never changes. */
export interface SourceFile {
  file: string;
  /** Without a BOM, as an editor holds it. */
  text: string;
  blob(): Promise<string>;
  outline(): Promise<Outline>;
  /** Lends the tree that an editor's buffer keeps through edits; undefined where there is none. */
  withLiveTree?<T>(use: (root: Node) => T): Promise<T | undefined>;
}

/** Names the algorithm and grammars behind a fingerprint. Fingerprints compare only under one value. */
export const ALGORITHM = hash(FINGERPRINT_VERSION).slice(-6);

const symbols = () => lazy<typeof import("../symbols/mod.ts")>("../symbols/mod.ts", import.meta);
/** From this many files on, parsing is worth starting Workers for. */
const MANY = 60;
/** It bounds the memory that their texts and outlines take. */
const AT_ONCE = 2000;

/** The code as the user sees it, unsaved buffers over the disk, and as it once was. */
export class Sources {
  #buffers = new Map<string, SourceFile>();
  #saved: Memo<SourceFile>;
  #snapshots: Snapshots;
  #old = new Memo<Promise<SourceFile | null>>(100);
  #oldOutlines = new Memo<Promise<Outline | null>>(100);

  /** It remembers up to `capacity` saved files. */
  constructor(
    private shadow: Shadow,
    private past: Past,
    private plugins: PluginHost,
    capacity = Infinity,
  ) {
    this.#saved = new Memo(capacity);
    this.#snapshots = new Snapshots(shadow);
  }

  /** The file now; null where there is none. One that is past the size limit, or is not checked out, is refused. */
  get(file: string): SourceFile | null {
    return this.#buffers.get(file) ?? this.saved(file);
  }

  saved(file: string): SourceFile | null {
    const path = `${this.shadow.root}/${file}`;
    const info = isSafePath(file) ? statOf(path) : null;
    if (!info && isSafePath(file)) this.shadow.checkout.refuseLeftOut(file);
    if (!info?.isFile) return null;
    refuseOversized(file, info.size, LIMITS.sourceBytes);
    return this.#saved.get(file, stampOf(info), () => this.#source(file, Deno.readFileSync(path), { slot: file }));
  }

  /** Whether a version is an editor's buffer that differs from its file. */
  isBuffer(source: SourceFile): boolean {
    return this.#buffers.get(source.file) === source && this.saved(source.file) !== source;
  }

  /** A text that is stored nowhere, such as a proposed edit. `parsed` is tree-sitter's outline of it, if that is at hand. */
  of(file: string, text: string, parsed?: Outline): SourceFile {
    return this.#source(file, text, { parsed });
  }

  /** Lays an editor's buffer over its file, or with null takes it away. */
  setBuffer(file: string, source: SourceFile | null): void {
    if (source) this.#buffers.set(file, source);
    else this.#buffers.delete(file);
  }

  get buffers(): SourceFile[] {
    return [...this.#buffers.values()];
  }

  /** An earlier version, from git or from a snapshot; null where neither has it. */
  at(file: string, blob: string): Promise<SourceFile | null> {
    const slot = `${file}\n${blob}`;
    return this.#old.get(slot, "", async () => {
      const content = await this.#snapshots.read(blob) ?? await this.past.find(file, blob);
      if (content === null || content.length > LIMITS.sourceBytes) return null;
      return this.#source(file, content, { slot, blob });
    });
  }

  /** The outline of an earlier version. Where it is cached, git is not asked for the text. */
  outlineAt(file: string, blob: string): Promise<Outline | null> {
    const slot = `${file}\n${blob}`;
    return this.#oldOutlines.get(
      slot,
      "",
      async () => this.#cached(slot, blob) ?? await (await this.at(file, blob))?.outline() ?? null,
    );
  }

  /** Keeps a version that git may never get, so that a note can follow its code from there, and show what has changed. */
  async snapshot(source: SourceFile): Promise<void> {
    const blob = await source.blob();
    // Where git cannot say that it has the text, the text is kept.
    const committed = await this.past.head().then((head) => head && this.past.idAt(head, source.file)).catch(() =>
      null
    );
    if (committed !== blob) await this.#snapshots.keep(blob, source.text);
  }

  /** Parses those of many files that are not cached, on all cores. */
  async warm(files: string[], onProgress?: (done: number, total: number) => void): Promise<void> {
    if (files.length < MANY) return;
    const isCold = (file: string) => hasGrammar(file) && !this.shadow.cache.has("outlines", file);
    const fits = (info: Deno.FileInfo | null) => info?.isFile && info.size <= LIMITS.sourceBytes;
    const cold = files.filter((file) =>
      isCold(file) && isSafePath(file) && fits(statOf(`${this.shadow.root}/${file}`))
    );
    if (cold.length < MANY) return;
    for (let at = 0; at < cold.length; at += AT_ONCE) {
      const some = cold.slice(at, at + AT_ONCE).map((file) =>
        this.#source(file, Deno.readFileSync(`${this.shadow.root}/${file}`), {})
      );
      const outlines = await (await symbols()).outlineMany(some.map(({ file, text }) => ({ path: file, text })), {
        onProgress: (done) => onProgress?.(at + done, cold.length),
      });
      for (const [index, source] of some.entries()) {
        this.shadow.cache.set("outlines", source.file, cacheStamp(await source.blob()), outlines[index]);
      }
    }
  }

  #cached(slot: string, blob: string): Outline | undefined {
    return this.shadow.cache.get<Outline>("outlines", slot, cacheStamp(blob));
  }

  #source(
    file: string,
    content: string | Uint8Array,
    known: { slot?: string; blob?: string; parsed?: Outline },
  ): SourceFile {
    let text: string | undefined;
    let blob: Promise<string> | undefined;
    let outline: Promise<Outline> | undefined;
    const source: SourceFile = {
      file,
      get text() {
        return text ??= typeof content === "string" ? content.replace(/^\uFEFF/, "") : decode(content);
      },
      blob: () =>
        blob ??= known.blob
          ? Promise.resolve(known.blob)
          : blobId(typeof content === "string" ? new TextEncoder().encode(content) : content),
      outline: () => outline ??= this.#outline(source, known.slot, known.parsed),
    };
    return source;
  }

  async #outline(source: SourceFile, slot?: string, parsed?: Outline): Promise<Outline> {
    const { file } = source;
    // Most files are no plugin's, and their text is then never decoded.
    const answer = this.plugins.has("outline") && await this.plugins.first("outline", {
      file,
      get text() {
        return source.text;
      },
    });
    if (answer || parsed) return answer || parsed!;
    const parse = async () => await (await symbols()).outline(file, source.text, { isVersion: true });
    if (slot === undefined) return await parse();
    const blob = await source.blob();
    return this.#cached(slot, blob) ?? this.shadow.cache.set("outlines", slot, cacheStamp(blob), await parse());
  }
}

const lines = new WeakMap<SourceFile, string[]>();

/** An editor holds every keystroke and hover against the same text, which is split once. */
export function linesOf(source: SourceFile): string[] {
  if (!lines.has(source)) lines.set(source, source.text.split(source.text.includes("\r") ? /\r\n?|\n/ : "\n"));
  return lines.get(source)!;
}

function cacheStamp(blob: string): string {
  return `${ALGORITHM} ${OUTLINE_REVISION} ${blob}`;
}
