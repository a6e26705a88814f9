/** Which new file a deleted one became. */
import { hasGrammar } from "../../symbols/registry.ts";
import type { SourceFile } from "../../code/sources.ts";
import { type Bag, bagOf, likeness, nameLikeness } from "./likeness.ts";

export interface FileMatch {
  file: string;
  likeness: number;
  sure: boolean;
}

/** The likeness that a rename needs, where the file keeps its name in another folder and where it does not. */
const NEEDED = { sameName: 0.45, otherName: 0.62 };
/** How far the best match must lead every other. */
const LEAD = 0.1;
/** Lines that are comments in most languages. A shared licence makes no two files alike. */
const COMMENT = /^\s*(?:#(?![a-z[])|\/\/|\/\*|\*|--).*$/gm;

const folderOf = (file: string): string => file.slice(0, file.lastIndexOf("/") + 1);
const stemOf = (file: string): string => file.slice(folderOf(file).length).replace(/(?<=.)\.[^.]*$/, "");

export class FileMatcher {
  #bags = new Map<SourceFile, Bag>();
  #matches = new Map<SourceFile, FileMatch[]>();
  #addedByText: Map<string, SourceFile[]>;

  constructor(private deleted: SourceFile[], private added: SourceFile[]) {
    this.#addedByText = Map.groupBy(added, ({ text }) => text);
  }

  /** Best first. Only the first can be sure. */
  matchesOf(old: SourceFile): FileMatch[] {
    return this.#matches.get(old) ?? this.#matches.set(old, this.#rank(old)).get(old)!;
  }

  #rank(old: SourceFile): FileMatch[] {
    const isSlight = this.#bag(old).substance < 2;
    const copies = isSlight ? undefined : this.#addedByText.get(old.text);
    const ranked = (copies ?? this.added).map((source) => ({ source, margin: this.#margin(old, source) }))
      .filter(({ margin }) => margin > -0.4).sort((a, b) => b.margin - a.margin);
    const [best, second] = ranked;
    const rivals = copies ? this.deleted.filter(({ text }) => text === old.text) : this.deleted;
    // Among files of one content, such as empty ones, only the paths can tell.
    const isBeaten = (margin: number, likenessOfRival: number) =>
      best.margin - margin < (likenessOfRival === this.#likeness(old, best.source) ? 0.02 : LEAD);
    const sure = best !== undefined && best.margin >= 0 && (!isSlight || this.#movedWithFolder(old, best.source)) &&
      !(second && isBeaten(second.margin, this.#likeness(old, second.source))) &&
      !rivals.some((rival) =>
        rival !== old && isBeaten(this.#margin(rival, best.source), this.#likeness(rival, best.source))
      );
    return ranked.map(({ source }, index) => (
      { file: source.file, likeness: this.#likeness(old, source), sure: sure && index === 0 }
    ));
  }

  /** By how much a pair is more alike than a rename needs. */
  #margin(old: SourceFile, source: SourceFile): number {
    const needed = stemOf(old.file) === stemOf(source.file) ? NEEDED.sameName : NEEDED.otherName;
    return this.#likeness(old, source) - needed + 0.15 * (nameLikeness(old.file, source.file) - 0.5);
  }

  /** A file with next to nothing in it, such as `__init__.py`, goes only where a neighbour went. */
  #movedWithFolder(old: SourceFile, source: SourceFile): boolean {
    const from = folderOf(old.file);
    const to = folderOf(source.file);
    return stemOf(old.file) === stemOf(source.file) && this.deleted.some((other) => {
      if (!other.file.startsWith(from) || this.#bag(other).substance < 2) return false;
      const [match] = this.matchesOf(other);
      return match?.sure && folderOf(match.file) === to + folderOf(other.file).slice(from.length);
    });
  }

  #likeness(a: SourceFile, b: SourceFile): number {
    return a.text === b.text ? 1 : likeness(this.#bag(a), this.#bag(b));
  }

  #bag(source: SourceFile): Bag {
    if (!this.#bags.has(source)) {
      const code = hasGrammar(source.file) ? source.text.replace(COMMENT, "") : source.text;
      this.#bags.set(source, bagOf(code.match(/[\p{L}\p{N}_]+|[^\s'";,]/gu) ?? []));
    }
    return this.#bags.get(source)!;
  }
}
