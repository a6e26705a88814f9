import { UserError } from "../errors.ts";
import { foldEvents, type History, NO_HISTORY } from "../format/history.ts";
import { indexLedger, type LedgerEvent, readEvent } from "../format/ledger.ts";
import { ledgerPathOf } from "../format/paths.ts";
import type { ShadowReader } from "./shadow.ts";

/** Notes' histories, as of one moment: each ledger is read once. */
export class Ledgers {
  #indexes = new Map<string, Map<string, string[]>>();

  constructor(private reader: ShadowReader) {}

  /** The history of the note `id` in the shadow file `path`, with that of every id that it took over from. */
  historyOf(path: string, id: string): History {
    if (!this.#index(path).has(id)) return NO_HISTORY;
    const events: LedgerEvent[] = [];
    const homes = new Map([[id, path]]);
    for (const [id, path] of homes) {
      for (const event of this.eventsOf(path, id)) {
        events.push(event);
        if (event.type === "moved" && event.from) homes.set(event.from.id, event.from.path);
      }
    }
    return foldEvents(events);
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
