import { unlessRefused } from "../errors.ts";
import { type Anchor, parseAnchor, resolveSymbol } from "../format/anchor.ts";
import type { Print } from "../format/ledger.ts";
import type { Outline } from "../symbols/types.ts";
import type { Baseline } from "./origins.ts";
import { fingerprintIn } from "./prints.ts";
import type { Project } from "./project.ts";
import { ALGORITHM } from "./sources.ts";
import { placesOf, type StoredNote } from "./stored.ts";

/** The outlines that a set of notes is judged by: today's, and the old ones where a stored hash will not do. */
export class Versions {
  /** Null for a file that is gone; undefined for one that cannot be read. */
  #now = new Map<string, Outline | null | undefined>();
  #then = new Map<string, Outline | null>();
  #loads = new Map<string, Promise<unknown>>();
  #anchors = new Map<string, Anchor>();

  constructor(private project: Project) {}

  async load(notes: (StoredNote & { baseline: Baseline | null })[]): Promise<void> {
    const files = new Set<string>(), old = new Map<string, Print>();
    for (const note of notes) {
      for (const { file } of placesOf(note)) files.add(file);
      for (const print of note.baseline?.prints ?? []) files.add(this.#anchor(print.now ?? print.anchor).file);
    }
    await Promise.all([...files].map((file) => this.#once(file, () => this.#loadNow(file).catch(unlessRefused(null)))));
    for (const print of notes.flatMap((note) => note.baseline?.prints ?? [])) {
      if (print.blob !== null && (print.algo !== ALGORITHM || this.#isShortName(print))) {
        old.set(this.#key(print), print);
      }
    }
    await Promise.all(
      [...old].map(([key, print]) => this.#once(key, () => this.#loadThen(key, print).catch(unlessRefused(null)))),
    );
  }

  isMissing({ file, symbol }: Anchor): boolean {
    const now = this.#outlineFor({ file, symbol });
    return now === null || (now !== undefined && symbol !== null && resolveSymbol(now.symbols, symbol).length === 0);
  }

  fullName({ file, symbol }: Anchor): string | null {
    const symbols = this.#now.get(file)?.symbols;
    return (symbols && symbol !== null && resolveSymbol(symbols, symbol)[0]?.name) || symbol;
  }

  /** `replaced`: a short name that meant one symbol then means another now. A note is never given to a neighbour. */
  compare(print: Print): "same" | "changed" | "replaced" | "unknown" {
    const was = this.#anchor(print.anchor), is = this.#anchor(print.now ?? print.anchor);
    const now = this.#outlineFor(is), old = this.#then.get(this.#key(print));
    if (now === undefined || print.blob === null) return "unknown";
    const after = now && fingerprintIn(now, is.symbol);
    if (old && after && !print.now && this.#isShortName(print)) {
      const meant = resolveSymbol(old.symbols, was.symbol!)[0]?.name;
      if (meant && meant !== this.fullName(is)) return "replaced";
    }
    const before = print.algo === ALGORITHM ? print.hash : old ? fingerprintIn(old, was.symbol) : undefined;
    // A hash of another algorithm, whose text is lost, can still show that nothing changed.
    if (before === undefined) return print.hash === after ? "same" : "unknown";
    return before === after ? "same" : "changed";
  }

  /** Without a grammar or its plugin, a file says as little about a symbol as one that cannot be read. */
  #outlineFor({ file, symbol }: Anchor): Outline | null | undefined {
    const now = this.#now.get(file);
    return now?.plain && symbol !== null ? undefined : now;
  }

  #isShortName(print: Print): boolean {
    const anchor = this.#anchor(print.anchor);
    return this.fullName(anchor) !== anchor.symbol;
  }

  async #loadNow(file: string): Promise<void> {
    const source = this.project.sources.get(file);
    this.#now.set(file, source && await source.outline());
  }

  async #loadThen(key: string, print: Print): Promise<void> {
    const { sources } = this.project, { file } = this.#anchor(print.anchor), saved = sources.saved(file);
    const outline = await saved?.blob() === print.blob ? saved!.outline() : sources.outlineAt(file, print.blob!);
    this.#then.set(key, await outline);
  }

  #key(print: Print): string {
    return `${this.#anchor(print.anchor).file}\n${print.blob}`;
  }

  #anchor(text: string): Anchor {
    return this.#anchors.get(text) ?? this.#anchors.set(text, parseAnchor(text)).get(text)!;
  }

  #once(key: string, load: () => Promise<unknown>): Promise<unknown> {
    return this.#loads.get(key) ?? this.#loads.set(key, load()).get(key)!;
  }
}
