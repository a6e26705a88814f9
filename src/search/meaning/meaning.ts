/** The model at work on one shadow. Whatever goes wrong here costs one message, and leaves the caller with words. */
import { begun, messageOf, UserError } from "../../errors.ts";
import { parentOf } from "../../files.ts";
import { spawnModule } from "../../installation.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf, type StoredNote } from "../../notes/stored.ts";
import { plural } from "../../text.ts";
import { type Listed, NoteIndex, storedAt } from "../index.ts";
import { Embedder } from "./embedder.ts";
import { installedModel } from "./model.ts";
import { passageOf } from "./passage.ts";
import { likeness, Vectors } from "./vectors.ts";

/** So many notes take about a second. A step is saved as it ends, and a caller waits for one step at most. */
const STEP = 128;
const POLL_MS = 500;

export type Progress = (done: number, total: number) => void;

export class Meaning implements AsyncDisposable {
  readonly model = installedModel();
  readonly #embedder = new Embedder(this.model);
  readonly #vectors: Vectors;

  constructor(private project: Project) {
    this.#vectors = new Vectors(project.shadow, this.model);
  }

  static async use<T>(project: Project, work: (meaning: Meaning) => Promise<T | null>): Promise<T | null> {
    try {
      await using meaning = new Meaning(project);
      return await work(meaning);
    } catch (error) {
      project.warn(`Only words are compared, since ${messageOf(error)}; run \`shadow-ls setup search\`.`);
      return null;
    }
  }

  likeness(a: Int8Array, b: Int8Array): number {
    return likeness(this.model, a, b);
  }

  /**
   * The vectors of some notes' claims, by id. Those for search would not do: they hold the place too, which makes all
   * the notes of one symbol alike.
   */
  async ofClaims(notes: StoredNote[], progress?: Progress): Promise<Map<string, Int8Array>> {
    const vectors = new Vectors(this.project.shadow, this.model, "claims");
    if (!vectors.load()) await ifWritable(() => vectors.rewrite([...vectors.byId.keys()]));
    const missing = vectors.lacking(notes);
    for (let at = 0; at < missing.length; at += STEP) {
      const step = missing.slice(at, at + STEP);
      const made = await this.#embedder.embed(step.map(({ text }) => text));
      await ifWritable(() => vectors.add(step, made));
      progress?.(at + step.length, missing.length);
    }
    return vectors.byId;
  }

  /** The vector of a query and of each note. Null while many notes have none: those are made in the background. */
  async ready(query: string): Promise<{ asked: Int8Array; notes: Listed[]; vectors: Map<string, Int8Array> } | null> {
    const { project } = this;
    const embedding = begun(this.#embedder.embed([query]));
    const notes = NoteIndex.use(project, (index) => index.list());
    const isSound = this.#load(notes);
    const [asked] = await embedding;
    const missing = this.#vectors.lacking(notes);
    if (missing.length > STEP) this.#catchUpLater();
    if (!isSound) {
      project.warn("Only words are compared this time, since the cache of vectors was damaged; it is made again.");
      return null;
    }
    if (missing.length > STEP) {
      const ready = `${notes.length - missing.length} of ${plural(notes.length, "note")}`;
      project.warn(`Only words are compared until the model has read the notes, in the background: ${ready} so far.`);
      return null;
    }
    const made = await this.#read(missing);
    await ifWritable(() => this.#vectors.add(...made));
    return { asked, notes, vectors: this.#vectors.byId };
  }

  /** Gives each note its vector, and says how many notes there are. Where another process is at it, this one watches. */
  async catchUp(progress?: Progress): Promise<number> {
    const notes = NoteIndex.use(this.project, (index) => index.list());
    const report = () => progress?.(notes.length - this.#vectors.lacking(notes).length, notes.length);
    using lock = this.#openLock();
    while (!lock.tryLockSync(true)) {
      if (!progress) return notes.length;
      this.#vectors.load();
      report();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    this.#load(notes);
    const missing = this.#vectors.lacking(notes);
    for (let at = 0; at < missing.length && this.project.shadow.exists(); at += STEP) {
      this.#vectors.add(...await this.#read(missing.slice(at, at + STEP)));
      report();
    }
    return notes.length;
  }

  #load(notes: Listed[]): boolean {
    const isSound = this.#vectors.load();
    if (!isSound || this.#vectors.isMostlyUnused(notes.length)) this.#vectors.rewrite(notes.map(({ id }) => id));
    return isSound;
  }

  async #read(listed: Listed[]): Promise<[StoredNote[], Int8Array[]]> {
    const notes = storedAt(this.project, listed);
    return [notes, await this.#embedder.embed(notes.map((note) => passageOf(placesOf(note)[0], note.text)))];
  }

  #openLock(): Deno.FsFile {
    const folder = parentOf(this.#vectors.path)!;
    try {
      Deno.mkdirSync(folder, { recursive: true });
      return Deno.openSync(`${folder}.lock`, { write: true, create: true });
    } catch {
      throw new UserError(`vectors cannot be kept in ${folder}`);
    }
  }

  #catchUpLater(): void {
    {
      using lock = this.#openLock();
      if (!lock.tryLockSync(true)) return;
    }
    spawnModule("src/search/meaning/catch_up.ts", {
      args: [this.project.shadow.root],
      detached: true,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).unref();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#embedder[Symbol.asyncDispose]();
  }
}

/** A read-only git directory is usual in CI. */
function ifWritable(write: () => void): Promise<void> {
  return Promise.try(write).catch(() => {});
}
