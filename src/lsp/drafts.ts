import { messageOf } from "../errors.ts";
import { readIfThere, realPathOf, statOf, writeAtomically } from "../files.ts";
import { slugOf } from "../format/claim.ts";
import type { Label } from "../format/vocabulary.ts";
import { placeOf } from "../notes/describe.ts";
import type { Draft } from "../notes/write/draft.ts";
import type { Address } from "../notes/write/edits.ts";
import { lazy } from "../lazy.ts";
import { Context } from "../ops/core/context.ts";
import { isRunning } from "../programs.ts";
import type { Refusal } from "./diagnostics.ts";
import type { Display } from "./display.ts";
import type { Document } from "./document.ts";
import { mayBeUnfinished, parseDraft, printDraft } from "./draft_text.ts";
import type { ServedShadow } from "./served_shadow.ts";
import { uriOfPath } from "../uris.ts";

/** Kept in a file beside each draft, so that the next server can finish what this one could not. */
interface Status {
  version: 1;
  /** The server that looks after it. */
  pid: number;
  anchor: string;
  /** The draft as it was last recorded, and the note that was added for it. */
  filed: string | null;
  note: Address | null;
}

interface OpenDraft {
  served: ServedShadow;
  status: Status;
  /** Its content when it was last refused. */
  refused?: string;
  /** It was written in an earlier editor, and has not been looked at in this one. */
  isLeftOver?: boolean;
  /** The line of the last edit. */
  line?: number;
  /** A refusal that is only marked in the draft, until the user leaves that. */
  untold?: unknown;
}

/** A recorded draft may still be open in an editor, so it is not removed at once. */
const KEPT_MS = 24 * 60 * 60 * 1000;

/**
 * Notes that are written in a file of their own. An editor may save at every pause, so the note follows the draft: each
 * save updates the one note, and emptying the draft takes it back.
 */
export class Drafts {
  #open = new Map<string, OpenDraft>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private display: Display) {}

  /** Opens a new draft; or one on the same anchor that was refused, so that its text is not lost. */
  async start(served: ServedShadow, draft: Draft & { anchor: string }): Promise<string> {
    const refused = [...this.#open].find(([, open]) =>
      open.refused && open.served === served && open.status.anchor === draft.anchor && draft.text === ""
    );
    const name = `${slugOf(draft.anchor.split(/::|\//).at(-1)!)}-${crypto.randomUUID().slice(0, 6)}`;
    const path = refused?.[0] ?? `${served.draftsFolder}/${name}.md`;
    if (!refused) {
      const content = printDraft(draft);
      // Text that comes with a draft was refused, and is tried again only once it is saved with a change.
      if (draft.text) this.display.publisher.setRefusal(path, { message: "This note is not recorded yet." });
      writeAtomically(path, content);
      this.#keep(path, {
        served,
        refused: draft.text ? content : undefined,
        status: { version: 1, pid: Deno.pid, anchor: draft.anchor, filed: null, note: null },
      });
      this.display.disk.watch();
    }
    await this.display.editor.open(uriOfPath(path), { aside: true });
    return path;
  }

  /** Records the drafts that have been saved with a change. Not every editor tells of that, so the disk is asked. */
  fileAll(): Promise<unknown> {
    for (const path of this.#open.keys()) this.#later(() => this.#file(path));
    return this.#queue;
  }

  /** Typing in a source file leaves the drafts behind too: Helix keeps a buffer open after `:wq`. */
  edited(document: Document, line?: number): void {
    for (const [path, open] of this.#open) {
      if (realPathOf(path) === document.path) open.line = line ?? 0;
      else if (open.untold && document.file !== null) this.#tell(path);
    }
  }

  /** A draft that is closed empty records nothing, though no save has come since it was emptied. */
  closed({ path: closed, buffer }: Document): Promise<unknown> {
    const path = this.#open.keys().find((path) => realPathOf(path) === closed);
    return path === undefined ? this.#queue : this.#later(async () => {
      await this.#file(path);
      // A buffer that was never edited may only be older than the file.
      const isEmptied = this.#open.get(path)!.line !== undefined && parseDraft(buffer.getText(), "").text === "";
      if (isEmptied) await this.#withdraw(path);
      else this.#tell(path);
    });
  }

  /** Takes over the drafts of servers that have ended. */
  async adopt(served: ServedShadow): Promise<void> {
    const folder = served.draftsFolder;
    if (!statOf(folder)) return;
    for (const { name } of [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".md.json"))) {
      const path = `${folder}/${name.slice(0, -".json".length)}`;
      const status = statusOf(path);
      if (status?.version !== 1 || isRunning(status.pid)) continue;
      const draft = parseDraft(readIfThere(path) ?? "", status.anchor);
      const isDone = draft.text === "" || JSON.stringify(draft) === status.filed;
      if (isDone && Date.now() - (statOf(path)?.mtime?.getTime() ?? 0) > KEPT_MS) {
        for (const file of [path, `${path}.json`].filter((file) => statOf(file))) Deno.removeSync(file);
      } else {
        // A note that an earlier editor's draft left behind may have been relied on since.
        const settled = draft.text === "" && { filed: null, note: null };
        this.#keep(path, { served, status: { ...status, ...settled, pid: Deno.pid }, isLeftOver: true });
      }
    }
    await this.fileAll();
  }

  #later(work: () => Promise<void>): Promise<unknown> {
    return this.#queue = this.#queue.then(work).catch((error) => this.display.editor.fail(error));
  }

  async #file(path: string): Promise<void> {
    const open = this.#open.get(path)!;
    const { editor, publisher, workspace } = this.display;
    const content = readIfThere(path);
    const shown = workspace.at(realPathOf(path))?.buffer.getText();
    // An editor that saves in place empties the file first.
    if (content === null || content === open.refused || (content === "" && shown?.trim())) return;
    const draft = parseDraft(content, open.status.anchor);
    open.refused = open.untold = undefined;
    let refusal: Refusal | undefined;
    try {
      const isNew = JSON.stringify(draft) !== open.status.filed;
      if (isNew && draft.text !== "") await this.#record(path, draft);
      else if (isNew && open.status.filed !== null) await this.#withdraw(path);
    } catch (error) {
      open.refused = content;
      refusal = { message: messageOf(error), isQuiet: shown !== undefined && mayBeUnfinished(content, open.line) };
      if (open.isLeftOver) editor.warn(`A draft is not recorded: ${messageOf(error)} It is in ${path}`);
      else open.untold = error;
      if (!refusal.isQuiet) this.#tell(path);
    }
    open.isLeftOver = false;
    publisher.setRefusal(path, refusal);
  }

  async #record(path: string, draft: Draft): Promise<void> {
    const open = this.#open.get(path)!;
    const { served, status } = open;
    const { editor } = this.display;
    const { default: record } = await lazy<typeof import("../ops/record.ts")>("../ops/record.ts", import.meta);
    const { anchor, text, labels, alsoInvolves } = draft;
    const { note, outcome } = await record.run(Context.within(await served.project, "person"), {
      anchor: anchor ?? undefined,
      text,
      labels: labels as Label[],
      alsoInvolves,
      replaces: status.note ? { ...status.note } : undefined,
    });
    // A note that was there before is not this draft's to replace.
    const added = outcome === "added" ? { path: note.path, id: note.id } : null;
    open.status = { ...status, filed: JSON.stringify(draft), note: added };
    this.#keep(path, open);
    editor.say(editor.brief(`${status.note ? "Updated the" : "Recorded a"} note on ${placeOf(note)}.`));
    this.display.refresh(served);
  }

  /** Takes back the note that a draft has added. What is on disk counts as dealt with. */
  async #withdraw(path: string): Promise<void> {
    const open = this.#open.get(path)!;
    const { served, status } = open;
    const { editor } = this.display;
    const filed = JSON.stringify(parseDraft(readIfThere(path) ?? "", status.anchor));
    if (status.note) {
      const { default: withdraw } = await lazy<typeof import("../ops/withdraw.ts")>("../ops/withdraw.ts", import.meta);
      const { value } = await withdraw.run(Context.within(await served.project, "person"), { id: status.note.id });
      if (value.text) editor.say(editor.brief(`The draft is empty, so its note is gone: ${value.text}`));
      this.display.refresh(served);
    }
    open.refused = open.untold = undefined;
    open.status = { ...status, filed, note: null };
    this.#keep(path, open);
  }

  /** Opens a refused draft again, since `:wq` may have closed it. Nothing waits for an editor that may have gone. */
  #tell(path: string): void {
    const open = this.#open.get(path)!;
    const { untold } = open;
    const { editor } = this.display;
    open.untold = undefined;
    if (untold) editor.open(uriOfPath(path)).then(() => editor.fail(untold));
  }

  #keep(path: string, draft: OpenDraft): void {
    writeAtomically(`${path}.json`, JSON.stringify(draft.status));
    this.#open.set(path, draft);
  }
}

/** Null where a power cut has damaged it, which must not hold up the other drafts. */
function statusOf(path: string): Status | null {
  try {
    return JSON.parse(Deno.readTextFileSync(`${path}.json`));
  } catch {
    return null;
  }
}
