import type { InitializeParams, Position } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { unlessRefused } from "../errors.ts";
import { symbolAt } from "../code/locate.ts";
import { Disk } from "./disk.ts";
import { type Document, guardKey } from "./document.ts";
import { Drafts } from "./drafts.ts";
import type { Editor } from "./editor.ts";
import type { ServedShadow } from "./served_shadow.ts";
import { Publisher } from "./publisher.ts";
import { Workspace } from "./workspace.ts";

/** How long typing must pause before other files, whose notes involve the edited one, are looked at again. */
const PAUSE_MS = 200;

/** Keeps what the editor shows in step with its buffers, its settings and the disk. */
export class Session {
  readonly workspace: Workspace;
  readonly publisher: Publisher;
  readonly drafts = new Drafts(this);
  readonly disk = new Disk(this);

  #leaving = new AbortController();
  #edited = new Set<Document>();
  #pause: ReturnType<typeof setTimeout> | undefined;
  #writes = new Set<Promise<unknown>>();

  constructor(readonly editor: Editor, params: InitializeParams) {
    this.workspace = new Workspace(editor, params, () => this.reload([...this.workspace.shadows.values()]));
    this.publisher = new Publisher(this.workspace, this.drafts);
  }

  /** The first diagnostics need the file's own shadow and nothing else. All other work comes after them. */
  async opened(buffer: TextDocument): Promise<void> {
    const document = this.workspace.open(buffer);
    if (!document) return;
    await this.publisher.publish(document);
    const isNewlyWatched = this.disk.watch();
    // What changed before the watch began would else go unseen.
    if (isNewlyWatched) this.#reassign();
    const { served } = document;
    this.disk.greet(served);
    if (!served.isLinked) await served.link().then(() => this.show(this.workspace.documentsIn(served)));
    else if (isNewlyWatched) await this.show([document]);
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
    const view = await document.view();
    const guards = view ? document.guardsIn(view) : [];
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
    this.workspace.dropUnused();
    this.publisher.clear(document.uri);
    this.#showDependentsOf(document);
  }

  changedFolders(added: string[], removed: string[]): void {
    const { workspace } = this;
    workspace.folders = [...workspace.folders.filter((folder) => !removed.includes(folder)), ...added];
    this.#reassign();
  }

  /** Shows a shadow anew, after it has changed. */
  async refresh(served: ServedShadow): Promise<void> {
    await this.show(this.workspace.documentsIn(served));
    if (this.disk.watch()) await this.show(this.workspace.documentsIn(served));
    if (served.isOutdated) this.reload([served]);
    else this.#relink(served);
  }

  reload(shadows: ServedShadow[]): void {
    for (const served of shadows) {
      served.reload(this.workspace.settings.current);
      this.refresh(served);
    }
  }

  /** Looks at documents afresh, and pushes their diagnostics. */
  async show(documents: Document[]): Promise<void> {
    for (const document of documents) document.outdated();
    await Promise.all(documents.map((document) => document.attach()));
    await Promise.all(documents.map((document) => this.publisher.publish(document)));
    if (documents.some(({ served }) => served.shadow.exists())) this.editor.refreshLenses();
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
    this.drafts.fileAll();
    while (this.#writes.size > 0) await Promise.allSettled(this.#writes);
  }

  async close(): Promise<void> {
    await this.finishWrites();
    await Promise.allSettled([...this.workspace.shadows.values()].map((served) => served.close()));
  }

  #reassign(): void {
    for (const served of new Set(this.workspace.reassign())) this.refresh(served);
  }

  /** Links take a look at the whole shadow, so they follow later, and only for the files whose links have changed. */
  async #relink(served: ServedShadow): Promise<void> {
    const { links } = await served.project;
    const documents = this.workspace.documentsIn(served);
    const linksOf = ({ file }: Document) => served.isLinked && file !== null && links.into(file).join("\n");
    const before = new Map(documents.map((document) => [document, linksOf(document)]));
    await served.link();
    await this.show(
      this.workspace.documentsIn(served).filter((document) => linksOf(document) !== before.get(document)),
    );
  }

  #showDependentsOf(edited: Document): void {
    this.#edited.add(edited);
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      const changed = [...this.#edited].filter(({ file }) => file !== null);
      const depends = (document: Document) =>
        changed.some((other) =>
          other !== document && other.served === document.served && document.restsOn(other.file!)
        );
      this.#edited.clear();
      this.show([...this.workspace.documents.values()].filter(depends));
    }, PAUSE_MS);
  }
}
