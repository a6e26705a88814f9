import type { Disk } from "./disk.ts";
import type { Document } from "./document.ts";
import type { Editor } from "./editor.ts";
import { readFixes } from "./fixes.ts";
import { Publisher } from "./publisher.ts";
import type { ServedShadow } from "./served_shadow.ts";
import type { Workspace } from "./workspace.ts";

/** How long typing must pause before other files, whose notes involve the edited one, are looked at again. */
const PAUSE_MS = 200;

/** Keeps the diagnostics and lenses of open files up to date. */
export class Display {
  readonly editor: Editor;
  readonly publisher: Publisher;

  #edited = new Set<Document>();
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly workspace: Workspace, readonly disk: Disk) {
    this.editor = workspace.editor;
    this.publisher = new Publisher(workspace);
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

  /** Looks shortly for code that has left its notes, and then shows them where it went. */
  follow(served: ServedShadow, options?: { isTyping?: boolean }): void {
    const documents = () => this.workspace.documentsIn(served);
    served.lookout.ask({
      async project() {
        if (!served.isLinked) await served.link();
        await Promise.all(documents().map((document) => document.attach()));
        return await served.project;
      },
      openFiles: () => documents().flatMap(({ file }) => file ?? []),
      show: () => this.show(documents()),
      log: (error) => this.editor.log(error),
    }, options);
    this.#showFixes(served).catch((error) => this.editor.log(error));
  }

  /** Shows anew the files whose past fixes have just become known, or have changed with HEAD. */
  async #showFixes(served: ServedShadow): Promise<void> {
    const documents = () => this.workspace.documentsIn(served);
    const changed = await readFixes(await served.project, documents().flatMap(({ file }) => file ?? []));
    if (changed.length > 0) await this.show(documents().filter(({ file }) => changed.includes(file!)));
  }

  reassign(): void {
    for (const served of new Set(this.workspace.reassign())) this.refresh(served);
  }

  /** Finding referrers reads the whole shadow, so it comes last. Only files whose referrers have changed are shown again. */
  async #relink(served: ServedShadow): Promise<void> {
    const { referrers } = await served.project;
    const documents = this.workspace.documentsIn(served);
    const linksOf = ({ file }: Document) => served.isLinked && file !== null && referrers.into(file).join("\n");
    const before = new Map(documents.map((document) => [document, linksOf(document)]));
    await served.link();
    this.follow(served);
    await this.show(
      this.workspace.documentsIn(served).filter((document) => linksOf(document) !== before.get(document)),
    );
  }

  showDependentsOf(edited: Document): void {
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
