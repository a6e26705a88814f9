import { UserError } from "../errors.ts";
import { parseCrossFile } from "../format/cross.ts";
import { slugOfPath, sourceOf } from "../format/paths.ts";
import { parseShadowFile } from "../format/shadow_file.ts";
import { checkoutStamp } from "../git/folders.ts";
import { hash } from "../hash.ts";
import type { Shadow } from "./shadow.ts";

/** For each shadow file, its stamp, whether it may hold notes, and the source files that its notes name. */
type Named = Record<string, [stamp: string, hasBullets: boolean, ...files: string[]]>;

/** Below this many files, looking at each costs less than a millisecond or two. */
const SMALL = 200;
/** How long a quick answer may miss an edit that was made by hand in a large shadow. */
const TRUSTED_MS = 60_000;
const SLICE_MS = 3;
/** The table is kept in this many parts, so that a hook reads little of it however large the shadow is. */
const PARTS = 32;
const BULLET = /^[ \t]*(?:[-*+]|\d+[.)])\s/m;

/** Says which table the kept parts must belong to. */
interface Kept {
  at: number;
  edition: string;
}

/** Which shadow files name a source file, under "Also involves" or in cross-cutting refs, without reading them all. */
export class Referrers {
  /** One line for each source file: a line break, the file, and a tab before each shadow path that names it. */
  #table: string | null = null;
  #edition: string | null = null;
  #noted: Map<string, string> | null = null;
  #cross: Referrers | undefined;

  /** With `only`, it looks at no other shadow files, and keeps nothing. */
  constructor(private shadow: Shadow, private quick: boolean, private only?: string[]) {}

  into(file: string): string[] {
    const table = this.#table ?? this.#keptPart(file) ?? (this.#table = this.#build());
    const start = table.indexOf(`\n${file}\t`);
    return start < 0 ? [] : table.slice(start + 1, table.indexOf("\n", start + 1)).split("\t").slice(1);
  }

  /** The cross-cutting notes that name a file, also those outside `only`. */
  crossInto(file: string): string[] {
    const whole = this.only ? this.#cross ??= new Referrers(this.shadow, false, this.shadow.list("_cross")) : this;
    return whole.into(file).filter((path) => slugOfPath(path) !== null);
  }

  /** Every source file that some note names. */
  named(): string[] {
    return (this.#table ??= this.#build()).match(/(?<=\n)[^\t\n]+/g) ?? [];
  }

  /** Every source file that may have notes or is named by one, with a stamp that changes when those notes do. */
  noted(): Map<string, string> {
    if (this.#noted) return this.#noted;
    const edition = this.#keptEdition();
    const kept = edition && this.shadow.cache.get<[string, string][]>("referrers", "noted", this.#stamp());
    if (kept) return this.#noted = new Map(kept);
    this.refresh();
    return this.#noted!;
  }

  /** Does the work that the first question would, but gently, so that a deadline can be kept. */
  async prepare(): Promise<void> {
    if (this.#table === null && (this.#edition ??= this.#keptEdition()) === null) await this.refreshGently(100);
  }

  /** Looks at every shadow file again, and reads those that have changed. A caller that has just looked gives `stamps`. */
  refresh(stamps?: Map<string, string>): void {
    this.#table = this.#build(stamps);
  }

  /** As `refresh`, in slices, so that a server goes on answering meanwhile. */
  async refreshGently(sliceMs = SLICE_MS): Promise<void> {
    const steps = this.#steps();
    for (let since = performance.now();;) {
      const step = steps.next();
      if (step.done) return void (this.#table = step.value);
      if (performance.now() - since < sliceMs) continue;
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
  }

  #stamp(): string {
    const { cache, git } = this.shadow;
    return `${cache.get("generation", "", "")} ${git && checkoutStamp(git)}`;
  }

  #keptEdition(): string | null {
    const kept = this.quick && this.shadow.cache.get<Kept>("referrers", "edition", this.#stamp());
    return kept && Date.now() - kept.at < TRUSTED_MS ? kept.edition : null;
  }

  #keptPart(file: string): string | null {
    const read = () => this.#edition && this.shadow.cache.get<string>("referrers", `${partOf(file)}`, this.#edition);
    const part = read();
    if (part) return part;
    // Another process may have kept a newer table meanwhile.
    this.#edition = this.#keptEdition();
    return read() ?? null;
  }

  *#keep(sources: Map<string, string[]>, edition: string, stamp: string): Generator<void> {
    const { cache } = this.shadow;
    const parts = Map.groupBy(sources, ([file]) => partOf(file));
    for (let part = 0; part < PARTS; part++) {
      if (!cache.get("referrers", `${part}`, edition)) {
        cache.set("referrers", `${part}`, edition, tableOf(parts.get(part) ?? []));
      }
      yield;
    }
    cache.set("referrers", "noted", stamp, [...this.#noted!]);
    cache.set<Kept>("referrers", "edition", stamp, { at: Date.now(), edition });
  }

  #build(stamps?: Map<string, string>): string {
    for (const steps = this.#steps(stamps);;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  /** Builds the table, and yields after each file. */
  *#steps(stamps?: Map<string, string>): Generator<void, string> {
    const { cache } = this.shadow;
    const stamp = this.#stamp();
    const paths = [...this.only ?? stamps?.keys() ?? this.shadow.notePaths()];
    const old = cache.get<Named>("referrers", "named", "2") ?? {};
    const named: Named = {};
    const sources = new Map<string, string[]>();
    const noted = new Map<string, string>();
    let changed = paths.length !== Object.keys(old).length;
    for (const path of paths) {
      const fileStamp = stamps?.get(path) ?? this.shadow.stamp(path);
      named[path] = old[path]?.[0] === fileStamp ? old[path] : [fileStamp, ...this.#namedIn(path)];
      changed ||= named[path] !== old[path];
      const [, hasBullets, ...files] = named[path];
      for (const file of files) sources.get(file)?.push(path) ?? sources.set(file, [path]);
      const own = hasBullets && sourceOf(path);
      for (const file of own ? [own, ...files] : files) noted.set(file, hash(`${noted.get(file)} ${fileStamp}`));
      yield;
    }
    const table = tableOf([...sources]);
    this.#noted = noted;
    if (this.only) return table;
    if (changed) cache.set("referrers", "named", "2", named);
    if (paths.length >= SMALL) yield* this.#keep(sources, hash(table), stamp);
    return table;
  }

  #namedIn(path: string): [hasBullets: boolean, ...files: string[]] {
    let text: string;
    try {
      text = this.shadow.read(path) ?? "";
    } catch (error) {
      if (error instanceof UserError) return [false];
      throw error;
    }
    const notes = slugOfPath(path) !== null
      ? [parseCrossFile(text)]
      : /involves/i.test(text)
      ? parseShadowFile(text).sections.flatMap((section) => section.entries)
      : [];
    return [BULLET.test(text), ...new Set(notes.flatMap((note) => note.refs.map((ref) => ref.file)))];
  }
}

function tableOf(sources: [file: string, from: string[]][]): string {
  return `${sources.map(([file, from]) => `\n${file}\t${from.join("\t")}`).join("")}\n`;
}

function partOf(file: string): number {
  return parseInt(hash(file).slice(-4), 36) % PARTS;
}
