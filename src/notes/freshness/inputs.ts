/** What a note rests on besides its symbols: the values that they read, and the tests that reach them. */
import { GitError, unlessRefused } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { fingerprintIn } from "../../code/fingerprints.ts";
import { hashOfValue, linesOfValue, valuesReadBy } from "../../code/names.ts";
import type { TestChange } from "../../code/reaching_tests.ts";
import { ALGORITHM, linesOf, type SourceFile } from "../../code/sources.ts";
import { lazy } from "../../lazy.ts";
import type { Project } from "../project.ts";
import { placesOf, type StoredNote } from "../stored.ts";
import type { Baseline } from "./origins.ts";

/** Code that is not what it was. */
export interface Changed extends Fingerprint {
  /** It is a value that one of the note's symbols reads. */
  isValue?: true;
  /** For a file of tests: those that reach the note's symbol, and differ. */
  tests?: TestChange;
  /** For a package: the version that has taken the place of `version`. */
  versionNow?: string;
}

type Judged = StoredNote & { baseline: Baseline | null };

export interface Differences {
  changed: Changed[];
  /** The names of the values that its symbols read, where those were looked at. */
  reads?: string[];
  failure?: GitError;
}

/** Whether a fingerprint is of a file of tests, which a dream's receipt named. */
export function isOfTests(note: StoredNote, { anchor, now }: Fingerprint): boolean {
  return !anchor.includes("::") && !placesOf(note).some((place) => printAnchor(place) === (now ?? anchor));
}

/** It shares its work among notes, for as long as the code stays as it is. */
export class Inputs {
  #answers = new Map<string, Promise<unknown>>();

  constructor(private project: Project) {}

  /** Adds to the fingerprints that `differ` the values that do, and takes out files whose edits do not bear on the note. */
  async differences(note: Judged, differ: Fingerprint[]): Promise<Differences> {
    try {
      const changed = new Map<string, Changed>();
      for (const fingerprint of differ) {
        const tests = isOfTests(note, fingerprint) ? await this.#tests(note, fingerprint) : undefined;
        if (!tests) changed.set(fingerprint.anchor, fingerprint);
        else if (tests.added.length + tests.removed.length > 0) {
          changed.set(fingerprint.anchor, { ...fingerprint, tests });
        }
      }
      let reads: string[] | undefined = [];
      for (const fingerprint of note.baseline?.fingerprints ?? []) {
        const found = await this.#values(note, fingerprint);
        reads = found.reads && reads?.concat(found.reads);
        for (const value of found.changed) if (!changed.has(value.anchor)) changed.set(value.anchor, value);
      }
      return { changed: [...changed.values()], reads };
    } catch (error) {
      if (!(error instanceof GitError)) return unlessRefused({ changed: differ })(error);
      return { changed: differ.filter((fingerprint) => !isOfTests(note, fingerprint)), failure: error };
    }
  }

  /** The values that a symbol read and that differ today. `reads` names them all, unless there was no need to look. */
  #values(
    note: Judged,
    fingerprint: Fingerprint,
  ): Promise<Differences> {
    const { project } = this;
    return this.#once(`${fingerprint.anchor} ${fingerprint.now} ${fingerprint.blob}`, async () => {
      const was = parseAnchor(fingerprint.anchor);
      const is = parseAnchor(fingerprint.now ?? fingerprint.anchor);
      const source = was.symbol !== null && fingerprint.blob !== null && project.sources.get(is.file);
      if (!source) return { changed: [], reads: [] };
      if (!project.sources.isBuffer(source) && await source.blob() === fingerprint.blob) return { changed: [] };
      if ((await source.outline()).plain) return { changed: [], reads: [] };
      const stored = fingerprint.algo === ALGORITHM ? fingerprint.reads : undefined;
      const old = stored ? null : await this.#oldText(note, fingerprint);
      const reads = stored ?? (old ? await valuesReadBy(project, old, was.symbol!) : {});
      const changed: Changed[] = [];
      for (const [name, hash] of Object.entries(reads)) {
        const found = await this.#today(name, was, is, source);
        if (found?.hash === hash || !found && was.file !== is.file) continue;
        const blob = old ? await old.blob() : fingerprint.blob!;
        if (await this.#isSwallowed(source, was.file, blob, name, !found)) continue;
        const anchor = printAnchor({ file: was.file, symbol: name });
        const now = found?.anchor === anchor ? undefined : found?.anchor;
        changed.push({ anchor, now, hash, blob, commit: fingerprint.commit, isValue: true });
      }
      return { changed, reads: Object.keys(reads) };
    });
  }

  /** A value may have gone along with its reader to another type or file, or have stayed behind. */
  async #today(name: string, was: Anchor, is: Anchor, source: SourceFile) {
    const [oldOwner, owner] = [was, is].map(({ symbol }) => symbol?.replace(/[^.]*$/, "") ?? "");
    const names = new Set([oldOwner && name.startsWith(oldOwner) ? owner + name.slice(oldOwner.length) : name, name]);
    for (const each of new Set([source, this.project.sources.get(was.file) ?? source])) {
      for (const symbol of names) {
        const anchor = printAnchor({ file: each.file, symbol });
        const hash = await this.#once(anchor, () => hashOfValue(this.project, each, symbol));
        if (hash !== null) return { anchor, hash };
      }
    }
    return null;
  }

  /** A half-typed line elsewhere can swallow a value whose own text is untouched. */
  async #isSwallowed(source: SourceFile, file: string, blob: string, name: string, isGone: boolean): Promise<boolean> {
    if (!(await source.outline()).broken) return false;
    const old = await this.project.sources.at(file, blob);
    if (!old) return isGone;
    return `\n${linesOf(source).join("\n")}\n`.includes(
      `\n${(await linesOfValue(this.project, old, name)).join("\n")}\n`,
    );
  }

  /** A text that was never committed is only on the machine that saw it. Elsewhere the commit of the note stands in. */
  async #oldText(note: Judged, fingerprint: Fingerprint): Promise<SourceFile | null> {
    const { sources, origins } = this.project;
    const { file, symbol } = parseAnchor(fingerprint.anchor);
    const saved = sources.saved(file);
    const exact = await saved?.blob() === fingerprint.blob ? saved : await sources.at(file, fingerprint.blob!);
    if (exact || note.baseline?.at !== this.project.files.histories(note.path)(note.id).recordedAt) return exact;
    const [origin] = await origins.baselinesOf(note.path, [note], sources);
    const blob = origin?.fingerprints.find(({ anchor }) => parseAnchor(anchor).file === file)?.blob;
    const near = blob ? await sources.at(file, blob) : null;
    return near && fingerprintIn(await near.outline(), symbol) === fingerprint.hash ? near : null;
  }

  /** Undefined where the tests cannot be told apart, so that any edit to their file counts. */
  async #tests(note: Judged, { anchor, now, blob }: Fingerprint): Promise<TestChange | undefined> {
    const { sources, shadow, past } = this.project;
    const after = sources.get(now ?? anchor);
    const home = note.anchor && sources.get(note.anchor.file);
    if (!after || !home || blob === null || (await after.outline()).plain) return undefined;
    const isRun = !/^No test runs |^[^:]* may be untested: [^:]* aborts on entry/.test(note.text);
    const key = `${printAnchor(note.anchor!)} ${after.file} ${blob} ${isRun}`;
    return await this.#once(key, async () => {
      const stamp = `${ALGORITHM} ${await after.blob()} ${await sources.saved(home.file)?.blob()} ${await past.head()}`;
      const cached = shadow.cache.get<TestChange>("tests", key, stamp);
      const before = cached ? null : await sources.at(anchor, blob);
      if (!before) return cached;
      const { changedTests } = await lazy<typeof import("../../code/reaching_tests.ts")>(
        "../../code/reaching_tests.ts",
        import.meta,
      );
      return shadow.cache.set(
        "tests",
        key,
        stamp,
        await changedTests(this.project, [before, after], note.anchor!, isRun),
      );
    });
  }

  #once<T>(key: string, work: () => Promise<T>): Promise<T> {
    return (this.#answers.get(key) ?? this.#answers.set(key, work()).get(key)) as Promise<T>;
  }
}
