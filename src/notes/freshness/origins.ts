import { statOf } from "../../files.ts";
import { printAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { shallowCommits } from "../../git/folders.ts";
import { type Commit, isAncestor, type Revision, revisionsOf } from "../../git/log.ts";
import { hash } from "../../hash.ts";
import { batched, Memo } from "../../memo.ts";
import type { Shadow } from "../../store/shadow.ts";
import { lastCommit } from "../../store/state.ts";
import type { Past } from "../../code/past.ts";
import type { Sources } from "../../code/sources.ts";
import { parseNotes, placesOf, type StoredNote } from "../stored.ts";
import { decode } from "../../text.ts";

/** The code as it was when a note was last known to hold, and when that was. */
export interface Baseline {
  fingerprints: Fingerprint[];
  at: string;
}

/** What git says of one shadow file's notes. */
interface Known {
  head: string;
  /** By `keyOf`: the commit that added it, `hidden` where a shallow clone cuts that off, or `new` for none yet. */
  added: Record<string, string>;
  commits: Record<string, { time: number; blobs: Record<string, string | null> }>;
}

/** Past this many shadow files, one walk of the whole folder is quicker than matching each path. */
const FEW = 20;
/** Not "origins": what release 0.1.0 keeps there may be a failure of git that it took for an answer. */
const CACHED = "baselines";

/** Two claims may have had one id, each on its own branch. */
const keyOf = ({ id, text }: StoredNote): string => id.slice(0, 6) + hash(claimKey(text));

/** Baselines for notes that have none in the ledger, as when ShadowFrog or a text editor wrote them. */
export class Origins {
  #known = new Memo<{ value: Known | undefined }>(300);
  #epochs = new Memo<Promise<string>>(1);
  #revisionsOf = batched(async (paths) => {
    const head = await this.past.head();
    return head ? await revisionsOf(this.shadow.root, head, paths.length > FEW ? [SHADOW_FOLDER] : paths) : new Map();
  });

  constructor(private shadow: Shadow, private past: Past) {}

  /** For notes of the shadow file `path`: the code in the commit that added each. Null where there is no telling. */
  async baselinesOf(path: string, notes: StoredNote[], sources: Sources): Promise<(Baseline | null)[]> {
    const head = await this.past.head();
    if (!head) return notes.map(() => null);
    const known = await this.#learn(path, notes, head);
    const uncommitted = new Map<string, Promise<string | null>>();
    const written = this.shadow.info(path)?.mtime?.getTime() ?? Date.now();
    const blobBefore = (file: string) =>
      uncommitted.get(file) ?? uncommitted.set(file, this.#blobWhenWritten(file, written, head, sources)).get(file)!;
    const dates = new Map<number, string>();
    const dated = (time: number) => dates.get(time) ?? dates.set(time, new Date(time).toISOString()).get(time)!;

    const ofNew = async (note: StoredNote) => ({
      at: dated(written),
      fingerprints: await Promise.all(
        placesOf(note).map(async (place) => ({ anchor: printAnchor(place), blob: await blobBefore(place.file) })),
      ),
    });
    return await Promise.all(notes.map((note) => {
      if (known.added[keyOf(note)] === "new") return ofNew(note);
      const commit = known.commits[known.added[keyOf(note)]];
      if (!commit) return null;
      const fingerprints = placesOf(note).map((place) => ({
        anchor: printAnchor(place),
        blob: commit.blobs[place.file],
        commit: known.added[keyOf(note)],
      }));
      return { fingerprints, at: dated(commit.time) };
    }));
  }

  async #learn(path: string, notes: StoredNote[], head: string): Promise<Known> {
    const { cache } = this.shadow;
    const epoch = await this.#epochs.get("", `${head} ${shallowCommits(this.shadow.git!)}`, () => this.#epoch(head));
    const slot = this.#known.get(path, epoch, () => ({ value: cache.get<Known>(CACHED, path, epoch) }));
    let known = slot.value;
    const isAnswered = (key: string) => known!.added[key] && (known!.added[key] !== "new" || known!.head === head);
    if (!known || !notes.map(keyOf).every(isAnswered)) known = await this.#trace(path, notes, head);

    const missing = new Map<string, () => Promise<unknown>>();
    for (const note of notes) {
      const id = known.added[keyOf(note)];
      const blobs = known.commits[id]?.blobs;
      for (const { file } of blobs ? placesOf(note) : []) {
        if (!Object.hasOwn(blobs, file)) {
          missing.set(id + file, async () => blobs[file] = await this.past.idAt(id, file));
        }
      }
    }
    await Promise.all([...missing.values()].map((ask) => ask()));
    if (known !== slot.value || missing.size > 0) slot.value = cache.set(CACHED, path, epoch, known);
    return known;
  }

  /** Walks a shadow file's history for the last commit that added each note. */
  async #trace(path: string, notes: StoredNote[], head: string): Promise<Known> {
    const revisions: Revision[] = await this.#revisionsOf(`${SHADOW_FOLDER}/${path}`) ?? [];
    const blobs = [...new Set(revisions.flatMap(({ before, after }) => [before, after]))];
    const idsIn = new Map(
      await Promise.all(blobs.map(async (blob) => {
        const bytes = blob ? await this.past.read(blob) : null;
        return [
          blob,
          new Set(parseNotes(path, bytes && decode(bytes)).notes.map(keyOf)),
        ] as const;
      })),
    );
    const added = new Map<string, Commit>();
    for (const { commit, isMerge, before, after } of revisions) {
      for (const id of idsIn.get(after)!) {
        if (!idsIn.get(before)!.has(id) && !(isMerge && added.has(id))) added.set(id, commit);
      }
    }
    const cut = shallowCommits(this.shadow.git!);
    const known: Known = { head, added: {}, commits: {} };
    for (const note of notes) known.added[keyOf(note)] = "new";
    for (const [id, commit] of added) {
      known.added[id] = cut.includes(commit.id) ? "hidden" : commit.id;
      if (known.added[id] !== "hidden") known.commits[commit.id] ??= { time: commit.time, blobs: {} };
    }
    return known;
  }

  /** A name for the line of history that we are on. It stays while commits are only added, and so do cached answers. */
  async #epoch(head: string): Promise<string> {
    const { cache, git, root } = this.shadow;
    const cut = `${shallowCommits(git!)}`;
    const last = cache.get<{ head: string; epoch: string }>(CACHED, "", cut);
    if (last?.head === head) return last.epoch;
    const epoch = last && await isAncestor(root, last.head, head) ? last.epoch : crypto.randomUUID();
    return cache.set(CACHED, "", cut, { head, epoch }).epoch;
  }

  /** For a note that is in no commit: the version of a file that its writer most likely saw. */
  async #blobWhenWritten(file: string, written: number, head: string, sources: Sources): Promise<string | null> {
    // A shadow that is kept out of git says itself which commit it describes.
    const described = await this.past.idAt(head, SHADOW_FOLDER) ? null : lastCommit(this.shadow);
    const atLastUpdate = described && await this.past.idAt(described, file);
    if (atLastUpdate) return atLastUpdate;
    const editedSince = (statOf(`${this.shadow.root}/${file}`)?.mtime?.getTime() ?? Infinity) > written;
    const then = editedSince && await this.past.idAt((await this.past.commitAt(head, written))?.id ?? head, file);
    const saved = then ? null : sources.saved(file);
    return then || (saved && await saved.blob());
  }
}
