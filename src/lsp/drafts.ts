import process from "node:process";
import { messageOf } from "../errors.ts";
import { readIfThere, statOf, writeAtomically } from "../files.ts";
import { slugOf } from "../format/claim.ts";
import type { Label } from "../format/vocabulary.ts";
import { placeOf } from "../notes/describe.ts";
import type { Draft } from "../notes/write/draft.ts";
import type { Address } from "../notes/write/edits.ts";
import { lazy } from "../lazy.ts";
import { Context } from "../ops/core/context.ts";
import type { Display } from "./display.ts";
import { parseDraft, printDraft } from "./draft_text.ts";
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
}

/** A recorded draft may still be open in an editor, so it is not removed at once. */
const KEPT_MS = 24 * 60 * 60 * 1000;

/** Notes that are written in a file of their own, and recorded when that is saved. Each save updates the one note. */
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
      if (draft.text) this.display.publisher.setRefusal(path, "This note is not recorded yet.");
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
    for (const path of this.#open.keys()) {
      this.#queue = this.#queue.then(() => this.#file(path)).catch((error) => this.display.editor.fail(error));
    }
    return this.#queue;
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
      } else this.#keep(path, { served, status: { ...status, pid: Deno.pid }, isLeftOver: true });
    }
    await this.fileAll();
  }

  async #file(path: string): Promise<void> {
    const open = this.#open.get(path)!;
    const { served, status } = open;
    const { editor, publisher } = this.display;
    const content = readIfThere(path) ?? "";
    const draft = parseDraft(content, status.anchor);
    const filed = JSON.stringify(draft);
    if (content === open.refused) return;
    open.refused = undefined;
    let refusal: string | undefined;
    if (draft.text !== "" && filed !== status.filed) {
      try {
        const { default: record } = await lazy<typeof import("../ops/record.ts")>("../ops/record.ts", import.meta);
        const context = Context.within(await served.project, "person");
        const { anchor, text, labels, alsoInvolves } = draft;
        const input = { anchor: anchor ?? undefined, text, labels: labels as Label[], alsoInvolves };
        const { note, outcome } = await record.run(context, {
          ...input,
          replaces: status.note ? { ...status.note } : undefined,
        });
        // A note that was there before is not this draft's to replace.
        const added = outcome === "added" ? { path: note.path, id: note.id } : null;
        this.#keep(path, { served, status: { ...status, filed, note: added } });
        editor.say(editor.brief(`${status.note ? "Updated the" : "Recorded a"} note on ${placeOf(note)}.`));
        this.display.refresh(served);
      } catch (error) {
        open.refused = content;
        refusal = messageOf(error);
        if (open.isLeftOver) editor.warn(`A draft is not recorded: ${messageOf(error)} It is in ${path}`);
        else this.#reopen(path, error);
      }
    }
    open.isLeftOver = false;
    publisher.setRefusal(path, refusal);
  }

  /** Opens a refused draft again, since `:wq` may have closed it. */
  async #reopen(path: string, error: unknown): Promise<void> {
    const { editor } = this.display;
    await editor.open(uriOfPath(path));
    editor.fail(error);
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

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
