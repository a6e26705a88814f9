import type { InitializeParams, Position } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { unlessRefused } from "../errors.ts";
import { symbolAt } from "../code/locate.ts";
import { campaignsFolder } from "../dream/campaign/journal.ts";
import { statOf } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { lazy } from "../lazy.ts";
import { symbolsOf } from "../notes/find.ts";
import { Display } from "./display.ts";
import { Disk } from "./disk.ts";
import { type Document, guardKey } from "./document.ts";
import { Drafts } from "./drafts.ts";
import type { Editor } from "./editor.ts";
import { Mover } from "./mover.ts";
import type { ServedShadow } from "./served_shadow.ts";
import { isWithin } from "../uris.ts";
import { Workspace } from "./workspace.ts";

const campaigns = () => lazy<typeof import("./campaigns.ts")>("./campaigns.ts", import.meta);

/** One editor's connection: reacts to what happens in its buffers and on disk, and finishes writes before it ends. */
export class Session {
  readonly workspace: Workspace;
  readonly display: Display;
  readonly drafts: Drafts;

  #mover: Mover;
  #leaving = new AbortController();
  #resumed = new WeakSet<ServedShadow>();
  #writes = new Set<Promise<unknown>>();

  constructor(readonly editor: Editor, params: InitializeParams) {
    this.workspace = new Workspace(editor, params, () => this.display.reload([...this.workspace.shadows.values()]));
    this.display = new Display(this.workspace, new Disk(this.workspace, (paths) => this.changedOnDisk(paths)));
    this.drafts = new Drafts(this.display);
    this.#mover = new Mover(this.display);
  }

  /** The first diagnostics need the file's own shadow and nothing else. All other work comes after them. */
  async opened(buffer: TextDocument): Promise<void> {
    const document = this.workspace.open(buffer);
    if (!document) return;
    this.display.follow(document.served);
    await this.display.publisher.publish(document);
    const isNewlyWatched = this.display.disk.watch();
    // What changed before the watch began would otherwise be missed.
    if (isNewlyWatched) this.display.reassign();
    const { served } = document;
    this.#resume(served);
    if (!served.isLinked) await served.link().then(() => this.display.show(this.workspace.documentsIn(served)));
    else if (isNewlyWatched) await this.display.show([document]);
    await served.lookout.soon();
    const view = await document.view();
    if (view) this.#mover.see(document, view);
    if (view?.outline) await document.warm(view).catch(unlessRefused(null));
  }

  edited(document: Document, position?: Position): void {
    document.edited();
    this.workspace.notice(document, position);
    this.drafts.edited(document, position?.line);
    this.display.publisher.publish(document, { keystroke: true });
    this.display.follow(document.served, { isTyping: true });
    this.display.showDependentsOf(document);
  }

  /** Has notes follow their code, and repeats the guard's warning once for each: some editors save at every pause. */
  async saved(document: Document): Promise<void> {
    const moving = this.writing(this.#mover.saved(document)).catch((error) => this.editor.log(error));
    if (document.saved()) await this.display.show([document]);
    const view = await document.view();
    if (!view) return;
    this.#mover.see(document, view);
    // Code that has left may yet turn out to have moved.
    if (document.guardsIn(view).some((guard) => !document.repeated.has(guardKey(guard)))) await moving;
    await this.#repeatGuard(document);
  }

  closed(document: Document): void {
    this.workspace.close(document);
    this.writing(this.drafts.closed(document));
    this.workspace.dropUnused();
    this.display.publisher.clear(document.uri);
    if (this.workspace.shadows.has(document.served.shadow.root)) this.display.follow(document.served);
    this.display.showDependentsOf(document);
  }

  changedFolders(added: string[], removed: string[]): void {
    const { workspace } = this;
    workspace.folders = [...workspace.folders.filter((folder) => !removed.includes(folder)), ...added];
    this.display.reassign();
  }

  changedOnDisk(paths: string[]): void {
    const { workspace, display } = this;
    const moved = paths.some((path) => path.endsWith(`/${SHADOW_FOLDER}`)) ? workspace.reassign() : [];
    // A folder that has just appeared may have been filled before it was watched.
    const hasMissed = display.disk.watch();
    const touches = (target: string) =>
      hasMissed || paths.some((path) => isWithin(path, target) || isWithin(target, path));
    for (const served of workspace.shadows.values()) {
      const { root, folder, git } = served.shadow;
      const jobs = campaignsFolder(served.shadow);
      if (touches(served.draftsFolder)) this.fileDrafts();
      if (touches(jobs) && statOf(jobs)) campaigns().then(({ followCampaigns }) => followCampaigns(display, served));

      const files = paths.filter((path) => isWithin(root, path)).map((path) => path.slice(root.length + 1));
      const isAffected = (document: Document) => touches(document.path) || files.some((file) => document.restsOn(file));
      if (served.isOutdated) display.reload([served]);
      else if (moved.includes(served) || touches(folder) || (git && touches(`${git.gitDir}/index`))) {
        display.refresh(served);
      } else display.show(workspace.documentsIn(served).filter(isAffected));
      if (files.length > 0) display.follow(served);
    }
  }

  refresh(served: ServedShadow): Promise<void> {
    return this.display.refresh(served);
  }

  fileDrafts(): void {
    this.writing(this.drafts.fileAll());
  }

  /** Aborted once the editor is on its way out, to stop work that can be done again. */
  get leaving(): AbortSignal {
    return this.#leaving.signal;
  }

  /** Work that must land before the process ends. */
  async writing<T>(work: Promise<T>): Promise<T> {
    this.#writes.add(work);
    try {
      return await work;
    } finally {
      this.#writes.delete(work);
    }
  }

  async finishWrites(): Promise<void> {
    this.#leaving.abort();
    this.fileDrafts();
    while (this.#writes.size > 0) await Promise.allSettled(this.#writes);
  }

  async close(): Promise<void> {
    await this.finishWrites();
    await Promise.allSettled([...this.workspace.shadows.values()].map((served) => served.close()));
  }

  async #repeatGuard(document: Document): Promise<void> {
    const view = await document.view();
    const guards = view ? document.guardsIn(view) : [];
    const unsaid = guards.find((guard) => !document.repeated.has(guardKey(guard)));
    document.repeated.clear();
    for (const guard of guards) document.repeated.add(guardKey(guard));
    if (!view || !unsaid) return;
    const { notes, outline, source } = view;
    const note = notes.find(({ id }) => id === unsaid.id);
    const symbol = outline && symbolAt(outline, unsaid.range.start)?.name;
    // The warning on deleted code stands on a neighbour.
    const isDeleted = note && outline && unsaid.code === "edit-guard" &&
      !symbolsOf(note, source.file, outline, { involved: true }).some(({ name }) =>
        `${symbol}.`.startsWith(`${name}.`)
      );
    const subject = !isDeleted && symbol || "noted code";
    this.editor.warn(this.editor.brief(note ? `You edited ${subject}: ${note.text}` : unsaid.message));
  }

  /** Takes up the drafts and campaigns that an earlier editor left in a project. */
  async #resume(served: ServedShadow): Promise<void> {
    if (this.#resumed.has(served)) return;
    this.#resumed.add(served);
    this.writing(this.drafts.adopt(served));
    if (!statOf(campaignsFolder(served.shadow))) return;
    const { followCampaigns, tellOfMissedCampaign } = await campaigns();
    followCampaigns(this.display, served);
    tellOfMissedCampaign(this.display, served);
  }
}
