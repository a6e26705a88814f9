import { UserError } from "../errors.ts";
import { foldEvents, type History, NO_HISTORY } from "../format/history.ts";
import { indexLedger, type LedgerEvent, readEvent } from "../format/ledger.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { foldCase } from "./checkout.ts";
import type { Shadow } from "./shadow.ts";
import type { Transaction } from "./transaction.ts";

/** For a note whose ledger is not checked out. A baseline of no code makes it `unknown`, where git's could be wrong. */
const NOT_KNOWN: History = { ...NO_HISTORY, baseline: { fingerprints: [], at: new Date(0).toISOString() } };

/** Notes' histories, as of one moment: each ledger is read once. */
export class Ledgers {
  #indexes = new Map<string, Map<string, string[]>>();
  #leftOut = new Map<string, boolean>();

  constructor(private reader: Shadow | Transaction) {}

  /** The history of the note `id` in the shadow file `path`, with that of every id that it took over from. */
  historyOf(path: string, id: string): History {
    if (!this.#index(path).has(id)) return this.#isLeftOut(path) ? NOT_KNOWN : NO_HISTORY;
    const events = this.eventsOf(path, id);
    return events.some(({ type }) => type === "moved") ? this.#historyAcrossMoves(path, id) : foldEvents(events);
  }

  #historyAcrossMoves(path: string, id: string): History {
    const events: LedgerEvent[] = [];
    const homes = new Map([[id, path]]);
    for (const [id, path] of homes) {
      for (const event of this.eventsOf(path, id)) {
        events.push(event);
        if (event.type !== "moved" || !event.from) continue;
        // Where the disk ignores case, a rename that changes only that takes the ledger along.
        const isHere = foldCase(event.from.path) === foldCase(path) && this.#index(path).has(event.from.id);
        homes.set(event.from.id, isHere ? path : event.from.path);
      }
    }
    return homes.values().some((home) => this.#isLeftOut(home)) ? NOT_KNOWN : foldEvents(events);
  }

  #isLeftOut(path: string): boolean {
    if (this.#index(path).size > 0) return false;
    const { checkout } = "shadow" in this.reader ? this.reader.shadow : this.reader;
    if (!this.#leftOut.has(path)) this.#leftOut.set(path, checkout.isSkipped(`${SHADOW_FOLDER}/${ledgerPathOf(path)}`));
    return this.#leftOut.get(path)!;
  }

  eventsOf(path: string, id: string): LedgerEvent[] {
    return (this.#index(path).get(id) ?? []).map(readEvent).filter((event) => event !== null);
  }

  #index(path: string): Map<string, string[]> {
    let index = this.#indexes.get(path);
    if (!index) this.#indexes.set(path, index = indexLedger(this.#text(path)));
    return index;
  }

  /** A ledger that cannot be read hides no note: git then gives the baseline. */
  #text(path: string): string {
    try {
      return this.reader.read(ledgerPathOf(path)) ?? "";
    } catch (error) {
      if (error instanceof UserError) return "";
      throw error;
    }
  }
}
