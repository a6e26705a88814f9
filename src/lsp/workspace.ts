import type { InitializeParams, Position } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { parentOf, realPathOf, statOf } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { Memo } from "../memo.ts";
import { Shadow } from "../store/shadow.ts";
import { Document } from "./document.ts";
import type { Editor } from "./editor.ts";
import { ServedShadow } from "./served_shadow.ts";
import { EditorSettings } from "./settings.ts";
import { isWithin, pathOfUri, uriOfPath } from "../uris.ts";

/** What the editor has open, and the shadows that those files belong to. */
export class Workspace {
  readonly documents = new Map<string, Document>();
  /** By root. */
  readonly shadows = new Map<string, ServedShadow>();
  readonly settings: EditorSettings;
  folders: string[];
  /** Where the user was last seen, for commands that come with no argument. */
  focus: { document: Document; position?: Position } | null = null;

  #uris = new Memo<string>(2000);

  constructor(readonly editor: Editor, params: InitializeParams, onSettings: () => void) {
    const uris = params.workspaceFolders?.map(({ uri }) => uri) ?? [params.rootUri ?? ""];
    this.folders = uris.flatMap((uri) => pathOfUri(uri) ?? []);
    this.settings = new EditorSettings(editor, params.initializationOptions, onSettings);
  }

  /** Null for what is no file, such as an unnamed buffer. */
  open(buffer: TextDocument): Document | null {
    const path = pathOfUri(buffer.uri);
    if (path === null) return this.focus = null;
    const document = new Document(buffer, path, this.shadowOf(path));
    this.documents.set(buffer.uri, document);
    this.notice(document);
    return document;
  }

  close(document: Document): void {
    document.close();
    this.documents.delete(document.uri);
    if (this.focus?.document !== document) return;
    const last = [...this.documents.values()].findLast(({ file }) => file !== null);
    this.focus = last ? { document: last } : null;
  }

  /** The open document that a URI means, however it is spelled. */
  find(uri: string): Document | undefined {
    const path = this.documents.has(uri) ? null : pathOfUri(uri);
    return path === null ? this.documents.get(uri) : this.at(realPathOf(path));
  }

  notice(document: Document, position?: Position): void {
    if (document.file !== null) this.focus = { document, position };
  }

  /** The shadow whose state folder holds this path, as it does drafts and pages. */
  ownerOf(path: string): ServedShadow | undefined {
    return this.shadows.values().find(({ shadow }) => isWithin(realPathOf(shadow.stateFolder), realPathOf(path)));
  }

  /** The nearest shadow above a path, or the one that a first note would start. */
  shadowOf(path: string): ServedShadow {
    const owner = this.ownerOf(path);
    if (owner) return owner;
    const folder = this.folders.filter((folder) => isWithin(folder, path)).sort((a, b) => b.length - a.length)[0];
    const shadow = Shadow.around(path, folder ?? parentOf(path)!);
    let served = this.shadows.get(shadow.root);
    if (!served) this.shadows.set(shadow.root, served = new ServedShadow(shadow, this.editor, this.settings.current));
    const below = realPathOf(path).slice(shadow.root.length);
    if (path.endsWith(below)) served.spelledRoot = path.slice(0, path.length - below.length);
    return served;
  }

  /** The workspace folders' own shadows. A folder that has none may hold projects that do. */
  folderShadows(): ServedShadow[] {
    return this.folders.filter((folder) => statOf(folder)?.isDirectory).flatMap((folder) => {
      const own = this.shadowOf(folder);
      if (own.shadow.exists()) return [own];
      const children = [...Deno.readDirSync(folder)].map(({ name }) => `${folder}/${name}`);
      return [...children.filter(hasShadow).sort().map((child) => this.shadowOf(child)), own];
    });
  }

  /** Finds each file's shadow again, after a `.shadow/` or a folder has come or gone. Returns those that gained files. */
  reassign(): ServedShadow[] {
    return [...this.documents.values()].flatMap((document) => {
      const served = this.shadowOf(document.spelledPath);
      return served === document.served ? [] : [document.served = served];
    });
  }

  /** Closes the projects with no shadow and no open file, such as that of a library which was only looked at. */
  dropUnused(): void {
    const used = new Set([...this.documents.values()].map(({ served }) => served));
    const unused = [...this.shadows.values()].filter((served) =>
      !used.has(served) && !served.shadow.exists() && !statOf(served.shadow.stateFolder)
    );
    for (const served of unused) {
      this.shadows.delete(served.shadow.root);
      served.close();
    }
  }

  documentsIn(served: ServedShadow): Document[] {
    return [...this.documents.values()].filter((document) => document.served === served);
  }

  /** A project file's URI as the editor would spell it, so that it opens no second buffer. */
  uriOf({ shadow, spelledRoot }: ServedShadow, file: string): string {
    const path = `${spelledRoot}/${file}`;
    return this.at(`${shadow.root}/${file}`)?.uri ?? this.#uris.get(path, "", () => uriOfPath(path));
  }

  /** The open document at a path that has no symlink in it. */
  at(path: string): Document | undefined {
    return this.documents.values().find((document) => document.path === path);
  }
}

function hasShadow(folder: string): boolean {
  try {
    return statOf(`${folder}/${SHADOW_FOLDER}`) !== null;
  } catch {
    // It may not be read.
    return false;
  }
}
