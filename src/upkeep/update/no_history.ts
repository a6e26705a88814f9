/** Following where git no longer has the old code, as in a shallow clone. Only code that is exactly as it was is found. */
import { unlessRefused } from "../../errors.ts";
import { type Anchor, resolveSymbol } from "../../format/anchor.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { shadowPathOf } from "../../format/paths.ts";
import type { Project } from "../../notes/project.ts";
import type { SourceFile } from "../../code/sources.ts";
import { sourceFiles } from "./files.ts";
import type { Destination } from "./step.ts";

/** Shorter code is too often the same by chance. */
const FEWEST_LINES = 3;

export class PrintFinder {
  #newFiles: Promise<Map<string, string[]>> | undefined;

  constructor(private project: Project) {}

  /** The one file with the content, or the one symbol of the same file with the code, that the shadow does not know. */
  async find(place: Anchor, fingerprint: Fingerprint): Promise<Destination | null> {
    const source = await this.#read(place.file);
    const found = source ? await this.#symbolsLike(source, fingerprint) : await this.#filesLike(place, fingerprint);
    return found.length === 1 ? { anchor: found[0], likeness: 1, sure: true } : null;
  }

  async #symbolsLike(source: SourceFile, { hash }: Fingerprint): Promise<Anchor[]> {
    const { files } = this.project;
    const { file } = source;
    const { symbols } = await source.outline();
    const known = new Set(
      files.read(shadowPathOf(file)).headings.flatMap((heading) => resolveSymbol(symbols, heading)),
    );
    return symbols.filter((symbol) => symbol.fingerprint === hash && !known.has(symbol))
      .filter(({ range }) => range.end.line - range.start.line + 1 >= FEWEST_LINES)
      .map(({ name }) => ({ file, symbol: name }));
  }

  async #filesLike(place: Anchor, { blob }: Fingerprint): Promise<Anchor[]> {
    const found: Anchor[] = [];
    for (const file of (await (this.#newFiles ??= this.#byBlob())).get(blob ?? "") ?? []) {
      const source = await this.#read(file);
      if (!source || source.text.trim().split("\n").length < FEWEST_LINES) continue;
      const symbol = place.symbol && resolveSymbol((await source.outline()).symbols, place.symbol)[0]?.name;
      if (symbol !== undefined) found.push({ file, symbol });
    }
    return found;
  }

  async #byBlob(): Promise<Map<string, string[]>> {
    const files = new Map<string, string[]>();
    for (const file of await sourceFiles(this.project)) {
      const blob = !this.project.shadow.info(shadowPathOf(file)) && await (await this.#read(file))?.blob();
      if (blob) files.set(blob, [...files.get(blob) ?? [], file]);
    }
    return files;
  }

  #read(file: string): Promise<SourceFile | null> {
    return Promise.try(() => this.project.sources.get(file)).catch(unlessRefused(null));
  }
}
