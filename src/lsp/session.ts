import type { InitializeParams, Position } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { campaignsFolder } from "../dream/campaign/journal.ts";
import { messageOf, unlessRefused } from "../errors.ts";
import { parentOf, statOf } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { symbolAt } from "../knowledge/locate.ts";
import { lazy } from "../lazy.ts";
import { type Document, guardKey } from "./document.ts";
import { Drafts, draftsFolderOf } from "./drafts.ts";
import type { Editor } from "./editor.ts";
import type { Home } from "./home.ts";
import { Publisher } from "./publisher.ts";
import { isWithin } from "./uris.ts";
import { Watcher } from "./watcher.ts";
import { Workspace } from "./workspace.ts";

/** How long typing must pause before other files, whose notes involve the edited one, are looked at again. */
const PAUSE_MS = 200;

/** Keeps what the editor shows in step with its buffers, its settings and the disk. */
export class Session {
  readonly workspace: Workspace;
  readonly publisher: Publisher;
  readonly drafts = new Drafts(this);

  #watcher = new Watcher((paths) => this.changedOnDisk(paths), (folder, error) => this.#cannotWatch(folder, error));
  #unwatchable = new Set<string>();
  #greeted = new WeakSet<Home>();
  #edited = new Set<Document>();
  #pause: ReturnType<typeof setTimeout> | undefined;
  #writes = new Set<Promise<unknown>>();

  constructor(readonly editor: Editor, params: InitializeParams) {
    this.workspace = new Workspace(editor, params, () => this.#reload([...this.workspace.homes.values()]));
    this.publisher = new Publisher(this.workspace, this.drafts);
  }

  /** Call once the editor takes requests. */
  start(): void {
    this.workspace.settings.start();
  }

  /** The first diagnostics need the file's own shadow and nothing else. All other work comes after them. */
  async opened(buffer: TextDocument): Promise<void> {
    const document = this.workspace.open(buffer);
    if (!document) return;
    await this.publisher.publish(document);
    const { home } = document, isNewlyWatched = this.watch();
    if (!home.isLinked) await home.link().then(() => this.#show(this.workspace.documentsIn(home)));
    else if (isNewlyWatched) await this.#show([document]);
    this.#greet(home);
    const view = await document.view();
    if (view?.outline) await document.warm(view).catch(unlessRefused(null));
  }

  edited(document: Document, position?: Position): void {
    document.edited();
    this.workspace.notice(document, position);
    this.publisher.publish(document);
    this.#showDependentsOf(document);
  }

  /** Repeats the guard's warning, once for each note: some editors save at every pause. */
  async saved(document: Document): Promise<void> {
    const view = await document.view(), guards = view ? document.guardsIn(view) : [];
    const unsaid = guards.find((guard) => !document.repeated.has(guardKey(guard)));
    document.repeated.clear();
    for (const guard of guards) document.repeated.add(guardKey(guard));
    if (!view || !unsaid) return;
    const note = view.notes.find(({ id }) => id === unsaid.id);
    const symbol = view.outline && symbolAt(view.outline, unsaid.range.start)?.name;
    this.editor.warn(this.editor.brief(note ? `You edited ${symbol ?? "noted code"}: ${note.text}` : unsaid.message));
  }

  closed(document: Document): void {
    this.workspace.close(document);
    this.publisher.clear(document.uri);
    this.#showDependentsOf(document);
  }

  changedFolders(added: string[], removed: string[]): void {
    const { workspace } = this;
    workspace.folders = [...workspace.folders.filter((folder) => !removed.includes(folder)), ...added];
    for (const home of this.#rehome()) this.refresh(home);
    workspace.dropUnused();
    this.watch();
  }

  /** Shows a shadow anew, after it has changed. */
  async refresh(home: Home): Promise<void> {
    await home.link({ again: true });
    this.watch();
    if (home.isOutdated) return this.#reload([home]);
    await this.#show(this.workspace.documentsIn(home));
  }

  changedOnDisk(paths: string[]): void {
    const { workspace } = this, isNew = this.watch(), homes = [...workspace.homes.values()];
    const touches = (target: string) => paths.some((path) => isWithin(path, target) || isWithin(target, path));
    const moved = paths.some((path) => path.endsWith(`/${SHADOW_FOLDER}`)) ? this.#rehome() : [];
    this.#reload(homes.filter((home) => home.isOutdated));
    if (homes.some((home) => touches(draftsFolderOf(home)))) this.drafts.fileAll();
    for (const home of new Set([...homes, ...moved])) {
      const { root, folder, git } = home.shadow, campaigns = campaignsFolder(home.shadow);
      if (touches(campaigns) && statOf(campaigns)) this.#followCampaigns(home);
      if (isNew || moved.includes(home) || touches(folder) || (git && touches(`${git.gitDir}/index`))) {
        this.refresh(home);
        continue;
      }
      const files = paths.filter((path) => isWithin(root, path)).map((path) => path.slice(root.length + 1));
      const isAffected = (document: Document) => touches(document.path) || files.some((file) => document.restsOn(file));
      this.#show(workspace.documentsIn(home).filter(isAffected));
    }
  }

  /** Watches each shadow, its settings, its drafts, git's index, and the folders on the way to each open file. */
  watch(): boolean {
    const folders = new Map<string, boolean>();
    for (const { path, home } of this.workspace.documents.values()) {
      for (let folder = parentOf(path); folder && isWithin(home.shadow.root, folder); folder = parentOf(folder)) {
        if (!isWithin(home.shadow.folder, folder)) folders.set(folder, false);
      }
    }
    for (const home of this.workspace.homes.values()) {
      for (const file of home.inputs) folders.set(parentOf(file)!, false);
      if (home.shadow.git) folders.set(home.shadow.git.gitDir, false);
      folders.set(campaignsFolder(home.shadow), false);
      folders.set(draftsFolderOf(home), false).set(home.shadow.root, false).set(home.shadow.folder, true);
    }
    for (const folder of this.#unwatchable) folders.delete(folder);
    return this.#watcher.watch(folders);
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
    this.drafts.fileAll();
    while (this.#writes.size > 0) await Promise.allSettled(this.#writes);
  }

  async close(): Promise<void> {
    await this.finishWrites();
    await Promise.allSettled([...this.workspace.homes.values()].map((home) => home.close()));
  }

  /** Takes up what an earlier editor left in a project. */
  #greet(home: Home): void {
    if (this.#greeted.has(home)) return;
    this.#greeted.add(home);
    this.drafts.adopt(home);
    if (statOf(campaignsFolder(home.shadow))) this.#followCampaigns(home, { tellsOfMissed: true });
  }

  async #followCampaigns(home: Home, { tellsOfMissed = false } = {}): Promise<void> {
    const campaigns = await lazy<typeof import("./campaigns.ts")>("./campaigns.ts", import.meta);
    campaigns.followCampaigns(this, home);
    if (tellsOfMissed) campaigns.tellOfMissedCampaign(this, home);
  }

  async #show(documents: Document[]): Promise<void> {
    if (documents.length === 0) return;
    for (const document of documents) document.outdated();
    await Promise.all(documents.map((document) => document.attach()));
    await Promise.all(documents.map((document) => this.publisher.publish(document)));
    if (documents.some(({ home }) => home.shadow.exists())) this.editor.refreshLenses();
  }

  #showDependentsOf(edited: Document): void {
    this.#edited.add(edited);
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      const changed = [...this.#edited].filter(({ file }) => file !== null);
      const depends = (document: Document) =>
        changed.some((other) => other !== document && other.home === document.home && document.restsOn(other.file!));
      this.#edited.clear();
      this.#show([...this.workspace.documents.values()].filter(depends));
    }, PAUSE_MS);
  }

  #reload(homes: Home[]): void {
    for (const home of homes) {
      home.reload(this.workspace.settings.current);
      this.refresh(home);
    }
  }

  /** A `.shadow/` has come or gone, and so some files may belong to another. Gives their new homes. */
  #rehome(): Home[] {
    return [...this.workspace.documents.values()].flatMap((document) => {
      const home = this.workspace.homeOf(document.spelledPath);
      return home === document.home ? [] : [document.home = home];
    });
  }

  #cannotWatch(folder: string, error: unknown): void {
    if (error instanceof Deno.errors.NotFound) return;
    this.#unwatchable.add(folder);
    const message = `Changes in ${folder} will show only when a file is opened again (${messageOf(error)}).`;
    if (folder.endsWith(`/${SHADOW_FOLDER}`)) this.editor.warn(message);
    else this.editor.log(message);
  }
}
