import { unlessRefused } from "../errors.ts";
import type { Project } from "../notes/project.ts";
import { lookAgain } from "../upkeep/pending/find.ts";
import { type Doubts, keepLook, keptLook, type Look, movesIn } from "../upkeep/pending/look.ts";
import { type Moves, NO_MOVES, printMoves, sendersTo } from "../upkeep/update/moves.ts";

/** A look waits for a pause in typing, and a request waits for a look no longer than the user would notice. */
const PAUSE_MS = 150;
const PATIENCE_MS = 1000;

/** What a look needs of the server. */
export interface Surroundings {
  /** With its links found. */
  project(): Promise<Project>;
  openFiles(): string[];
  /** Shows the open files anew. */
  show(): Promise<void>;
  log(error: unknown): void;
}

/** Finds, in the background, where the next `update` would move the notes of one shadow. */
export class Lookout {
  /** As of the last look. */
  moves: Moves = NO_MOVES;
  doubts: Doubts = [];

  #look: Look | undefined;
  #unsaved: string[] = [];
  #names = "";
  #asked: { surroundings: Surroundings; isTyping: boolean } | null = null;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #running: Promise<void> = Promise.resolve();
  #pending = 0;
  #deadline: Promise<unknown> = this.#running;
  #soon: Promise<unknown> = this.#running;

  /** Has it look shortly. `isTyping` says that only a buffer has changed. */
  ask(surroundings: Surroundings, { isTyping = false } = {}): void {
    if (isTyping || !this.#asked) {
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.soon(), PAUSE_MS);
    }
    this.#asked = { surroundings, isTyping: isTyping && (this.#asked?.isTyping ?? true) };
  }

  /** Starts the look that was asked for, and waits for it a while. */
  soon(): Promise<unknown> {
    if (!this.#asked) return this.#soon;
    const { surroundings } = this.#asked;
    clearTimeout(this.#pause);
    // Looks in a row share one deadline, or a large file's parse would hold up every request meanwhile.
    if (this.#pending++ === 0) this.#deadline = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    this.#running = this.#running.then(() => this.#run()).catch(surroundings.log).finally(() => this.#pending--);
    return this.#soon = Promise.race([this.#running, this.#deadline]);
  }

  /** As `soon`, however long it takes. */
  async done(): Promise<void> {
    this.soon();
    await this.#running;
  }

  async #run(): Promise<void> {
    if (!this.#asked) return;
    const { surroundings } = this.#asked;
    const isTyping = this.#asked.isTyping && this.#look !== undefined;
    this.#asked = null;
    const project = await surroundings.project();
    if (!project.shadow.exists()) return;
    const last = this.#look ?? keptLook(project.shadow);
    const files = surroundings.openFiles();
    const isNoted = (file: string) => Object.hasOwn(last.stamps, file) || sendersTo(this.moves, file).length > 0;
    const names = await namesIn(project, files.filter(isNoted));
    // An edit that leaves the names alone moves nothing, unless it is the paste of code that is missing.
    if (isTyping && names === this.#names && !last.isOpen) return;

    const edited = files.filter((file) => isUnsaved(project, file));
    const unsaved = [...new Set([...edited, ...this.#unsaved])];
    const look = await lookAgain(project, last, { files, unsaved, isTyping });
    if (look !== last && unsaved.length === 0 && !files.some((file) => isUnsaved(project, file))) {
      keepLook(project.shadow, look);
    }
    this.#look = look;
    this.#unsaved = edited;
    this.#names = names;
    const moves = movesIn(look);
    const doubts = look.doubts.filter(([, homes]) => homes.length > 0);
    if (printMoves(moves) === printMoves(this.moves) && JSON.stringify(doubts) === JSON.stringify(this.doubts)) return;
    this.moves = moves;
    this.doubts = doubts;
    await surroundings.show();
  }
}

async function namesIn({ sources }: Project, files: string[]): Promise<string> {
  const namesOf = async (file: string) => (await sources.get(file)?.outline())?.symbols.map(({ name }) => name);
  return JSON.stringify(await Promise.all(files.map((file) => namesOf(file).catch(unlessRefused(null)))));
}

function isUnsaved({ sources }: Project, file: string): boolean {
  try {
    return sources.get(file)?.text !== sources.saved(file)?.text;
  } catch (error) {
    return unlessRefused(false)(error);
  }
}
