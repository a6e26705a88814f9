import { GitError, unlessRefused } from "../../errors.ts";
import { type Anchor, parseAnchor, resolveSymbol } from "../../format/anchor.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { packageOf } from "../../format/packages.ts";
import { hasGrammar } from "../../symbols/registry.ts";
import type { Outline } from "../../symbols/types.ts";
import { type Changed, type Differences, Inputs } from "./inputs.ts";
import type { Baseline } from "./origins.ts";
import { fingerprintIn, versionAt } from "../../code/fingerprints.ts";
import type { Project } from "../project.ts";
import { isOnlyRenamed } from "./renamed.ts";
import { ALGORITHM, type SourceFile } from "../../code/sources.ts";
import { placesOf, type StoredNote } from "../stored.ts";

/** The outlines that a set of notes is judged by: today's, and the old ones where a stored hash will not do. */
export class Versions {
  /** Null for a file that is gone; undefined for one that cannot be read. */
  #now = new Map<string, Outline | null | undefined>();
  #then = new Map<string, Outline | null>();
  /** By `pkg:NAME`: the version that the project has. */
  #packages = new Map<string, string | null>();
  /** The blob of each file that no buffer lies over. */
  #saved = new Map<string, string>();
  #sources = new Map<string, SourceFile>();
  #failures = new Map<string, GitError>();
  #loads = new Map<string, Promise<unknown>>();
  #anchors = new Map<string, Anchor>();

  #inputs: Inputs;
  #differences = new Map<StoredNote, Differences>();
  #renamed = new Set<Fingerprint>();

  constructor(private project: Project) {
    this.#inputs = new Inputs(project);
  }

  async load(notes: (StoredNote & { baseline: Baseline | null })[]): Promise<void> {
    const files = new Set<string>();
    const old = new Map<string, Fingerprint>();
    for (const note of notes) {
      for (const { file } of placesOf(note)) files.add(file);
      for (const fingerprint of note.baseline?.fingerprints ?? []) {
        files.add(this.#anchor(fingerprint.now ?? fingerprint.anchor).file);
      }
    }
    await Promise.all([...files].map((file) => this.#once(file, () => this.#loadNow(file).catch(unlessRefused(null)))));
    const doubtful = notes.filter(({ baseline }) => !baseline?.fingerprints.every((one) => this.#isIntact(one)));
    for (const note of notes) this.#differences.delete(note);
    for (const fingerprint of doubtful.flatMap((note) => note.baseline?.fingerprints ?? [])) {
      if (this.#needsOldText(fingerprint)) old.set(this.#key(fingerprint), fingerprint);
    }
    await Promise.all(
      [...old].map(([key, fingerprint]) =>
        this.#once(
          key,
          () =>
            this.#loadThen(key, fingerprint).catch((error) =>
              error instanceof GitError ? this.#failures.set(key, error) : unlessRefused(null)(error)
            ),
        )
      ),
    );
    await Promise.all(doubtful.map(async (note) => {
      const differ = note.baseline?.fingerprints.filter((one) => /changed|replaced/.test(this.compare(one))) ?? [];
      const withVersion = (one: Fingerprint) => one.version ? { ...one, versionNow: this.#versionNow(one)! } : one;
      const differences = await this.#inputs.differences(note, differ.map(withVersion));
      this.#differences.set(note, { ...differences, changed: await this.#beyondRenames(note, differences.changed) });
    }));
  }

  /** Its file has the very bytes that it was taken of, as most have, so there is nothing to look into. */
  #isIntact(fingerprint: Fingerprint): boolean {
    const { file, symbol } = this.#anchor(fingerprint.anchor);
    return symbol !== null && !fingerprint.now && this.#saved.get(file) === fingerprint.blob &&
      !this.#needsOldText(fingerprint) && this.compare(fingerprint) === "same";
  }

  /** Leaves out what differs only by a rename. An orphan's code counts as gone until the note has followed it. */
  async #beyondRenames(note: StoredNote, changed: Changed[]): Promise<Changed[]> {
    if (changed.length === 0 || (note.anchor ? [note.anchor] : note.refs).every((home) => this.isMissing(home))) {
      return changed;
    }
    const { project } = this;
    const renamed = await Promise.all(
      changed.map((one) =>
        !one.version && (one.isValue || this.compare(one) === "changed") && this.#once(
          `${one.anchor}\n${one.now}\n${one.blob}\n${one.isValue}`,
          () => isOnlyRenamed(project, one).catch(unlessRefused(false)).catch(project.warnOfGit),
        )
      ),
    );
    for (const [at, one] of changed.entries()) if (renamed[at]) this.#renamed.add(one);
    return changed.filter((one) => !this.#renamed.has(one));
  }

  /** For a note that was loaded. */
  differencesOf(note: StoredNote): Differences {
    return this.#differences.get(note) ?? { changed: [] };
  }

  /** Why git could not give the old text, where that is needed. */
  failureOf(fingerprint: Fingerprint): GitError | undefined {
    if (this.#failures.size === 0 || !this.#needsOldText(fingerprint)) return undefined;
    return this.#failures.get(this.#key(fingerprint));
  }

  isMissing({ file, symbol }: Anchor): boolean {
    const now = this.#outlineFor({ file, symbol });
    return now === null || (now !== undefined && symbol !== null && resolveSymbol(now.symbols, symbol).length === 0);
  }

  /** Whether the code is tracked but not checked out, so that it may have changed. */
  isLeftOut(fingerprint: Fingerprint): boolean {
    const { file } = this.#anchor(fingerprint.now ?? fingerprint.anchor);
    return !this.#now.has(file) && this.project.shadow.checkout.isLeftOut(file);
  }

  fullName({ file, symbol }: Anchor): string | null {
    const symbols = this.#now.get(file)?.symbols;
    return (symbols && symbol !== null && resolveSymbol(symbols, symbol)[0]?.name) || symbol;
  }

  /** `replaced`: a short name that meant one symbol then means another now. A note is never given to a neighbour. */
  compare(fingerprint: Fingerprint): "same" | "changed" | "replaced" | "unknown" {
    if (this.#renamed.has(fingerprint)) return "same";
    const version = this.#versionNow(fingerprint);
    if (version && fingerprint.version) return version === fingerprint.version ? "same" : "changed";
    const was = this.#anchor(fingerprint.anchor);
    const is = this.#anchor(fingerprint.now ?? fingerprint.anchor);
    const now = this.#outlineFor(is);
    const old = this.#then.size > 0 ? this.#then.get(this.#key(fingerprint)) : undefined;
    if (now === undefined || fingerprint.blob === null) return "unknown";
    const after = now && fingerprintIn(now, is.symbol);
    if (old && after && !fingerprint.now && this.#isShortName(fingerprint)) {
      const meant = resolveSymbol(old.symbols, was.symbol!)[0]?.name;
      if (meant && meant !== this.fullName(is)) return "replaced";
    }
    const before = this.#isComparable(fingerprint)
      ? fingerprint.hash
      : old
      ? fingerprintIn(old, was.symbol)
      : undefined;
    // A hash of another algorithm, whose text is lost, can still show that nothing changed.
    if (before === undefined) return fingerprint.hash === after ? "same" : "unknown";
    return before === after ? "same" : "changed";
  }

  #versionNow({ anchor }: Fingerprint): string | null {
    return this.#packages.get(this.#anchor(anchor).file) ?? null;
  }

  /** Without a grammar or its plugin, a file says as little about a symbol as one that cannot be read. */
  #outlineFor({ file, symbol }: Anchor): Outline | null | undefined {
    const now = this.#now.get(file);
    return now?.plain && symbol !== null ? undefined : now;
  }

  #needsOldText(fingerprint: Fingerprint): boolean {
    return fingerprint.blob !== null && (!this.#isComparable(fingerprint) || this.#isShortName(fingerprint));
  }

  /** An earlier release may have missed the symbol, or have taken another kind of hash of a file that is no clean code. */
  #isComparable({ algo, hash, anchor }: Fingerprint): boolean {
    const { file, symbol } = this.#anchor(anchor);
    return algo === ALGORITHM && hash !== null && !(symbol === null && this.#isUnclean(file));
  }

  #isUnclean(file: string): boolean {
    const source = this.#sources.get(file);
    return source !== undefined && hasGrammar(file) && (this.#now.get(file)!.plain || source.text.includes("\uFFFD"));
  }

  #isShortName(fingerprint: Fingerprint): boolean {
    const anchor = this.#anchor(fingerprint.anchor);
    return this.fullName(anchor) !== anchor.symbol;
  }

  async #loadNow(file: string): Promise<void> {
    if (packageOf(file) !== null) return void this.#packages.set(file, await versionAt(this.project, file));
    const source = this.project.sources.get(file);
    const outline = source && await source.outline();
    this.#now.set(file, outline);
    if (!source) return;
    this.#sources.set(file, source);
    if (!this.project.sources.isBuffer(source)) this.#saved.set(file, await source.blob());
  }

  async #loadThen(key: string, fingerprint: Fingerprint): Promise<void> {
    const { sources } = this.project;
    const { file } = this.#anchor(fingerprint.anchor);
    const saved = sources.saved(file);
    const outline = await saved?.blob() === fingerprint.blob
      ? saved!.outline()
      : sources.outlineAt(file, fingerprint.blob!);
    this.#then.set(key, await outline);
  }

  #key(fingerprint: Fingerprint): string {
    return `${this.#anchor(fingerprint.anchor).file}\n${fingerprint.blob}`;
  }

  #anchor(text: string): Anchor {
    return this.#anchors.get(text) ?? this.#anchors.set(text, parseAnchor(text)).get(text)!;
  }

  #once(key: string, load: () => Promise<unknown>): Promise<unknown> {
    return this.#loads.get(key) ?? this.#loads.set(key, load()).get(key)!;
  }
}
