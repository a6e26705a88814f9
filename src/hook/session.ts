import { readIfThere } from "../files.ts";
import { hash } from "../hash.ts";
import type { Shadow } from "../store/shadow.ts";

/** What one conversation with a model has been told. */
export interface Told {
  /** The ids of the notes that it was shown. */
  shown: string[];
  /** The ids of the notes that an edit has run into, also those that there was no room to show. */
  guarded: string[];
  /** The ids of the notes that it heard it had left stale. */
  stale?: string[];
  /** What it was told has been compacted away, the preferences included. */
  lostGreeting?: boolean;
  /** An edit was held, and no retry has come yet. */
  awaitsRetry?: boolean;
  /** How many bytes of its transcript were searched for a compaction. */
  transcriptRead?: number;
  /** While subagents that have no id of their own are at work: how many, and what their parent had been told. */
  parent?: { subagents: number; shown: string[]; guarded: string[] };
  /** When it was given the preferences. */
  greetedAt?: number;
  /** The commit that was checked out when it last heard how far the shadow is behind. */
  head?: string | null;
  /** Text to give after the edit, to an agent that takes none before it. */
  waiting?: string;
}

const VERSION = 1;
/** What is noted as told must still have time to reach the agent. */
const DELIVERY_MS = 50;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** Each hook is a new process, so what a session was told is kept in a file. */
export class Session {
  #folder: string;
  #path: string;

  /** `until` is the `Date.now()` at which the hook gives up, and so tells nothing more. */
  constructor(shadow: Shadow, id: string, private until = Infinity) {
    this.#folder = `${shadow.stateFolder}/sessions`;
    // Events that name no session count as one a day.
    this.#path = `${this.#folder}/${hash(id || new Date().toDateString())}`;
  }

  /** Where the state of the code at the start of its turn is kept. */
  get turnPath(): string {
    return `${this.#path}.turn`;
  }

  /** Reads without the lock, so use it only to skip work. */
  peek(): Told {
    try {
      const { version, told } = JSON.parse(readIfThere(this.#path) ?? "{}");
      if (version === VERSION) return told;
    } catch {
      // The file is half written, or was when a hook was killed.
    }
    return { shown: [], guarded: [] };
  }

  /**
   * Decides what to tell and notes it as told, in one step, since two hook configurations may fire at once. Where that
   * cannot be written down this throws, and nothing is told: a denial that is not remembered would never end.
   */
  async tell<T>(decide: (told: Told) => T): Promise<T> {
    Deno.mkdirSync(this.#folder, { recursive: true });
    using file = Deno.openSync(this.#path, { write: true, create: true });
    await file.lock(true);
    if (Date.now() > this.until - DELIVERY_MS) throw new Error("it ran out of time");
    const told = this.peek();
    const result = decide(told);
    Deno.writeTextFileSync(this.#path, JSON.stringify({ version: VERSION, told }));
    return result;
  }

  forgetOldOnes(): void {
    try {
      for (const { name } of Deno.readDirSync(this.#folder)) {
        const path = `${this.#folder}/${name}`;
        if (Date.now() - Deno.statSync(path).mtime!.getTime() > KEPT_MS) Deno.removeSync(path);
      }
    } catch {
      // Another hook is doing the same.
    }
  }
}
