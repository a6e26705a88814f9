import { campaignsFolder } from "../dream/campaign/journal.ts";
import { messageOf } from "../errors.ts";
import { parentOf } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { isWithin } from "../uris.ts";
import { Watcher } from "./watcher.ts";
import type { Workspace } from "./workspace.ts";

/** Each watch slows every other, so only this many folders are watched for the code that open files' notes involve. */
const MOST_INVOLVED = 24;

/** Chooses the folders to watch for changes that are made outside the editor. */
export class Disk {
  #watcher = new Watcher((paths) => this.onChange(paths), (folder, error) => this.#cannotWatch(folder, error));
  #unwatchable = new Set<string>();

  constructor(private workspace: Workspace, private onChange: (paths: string[]) => void) {}

  /** Watches the shadows, and the folders that open files depend on. Returns whether any folder is newly watched. */
  watch(): boolean {
    const { documents, shadows } = this.workspace;
    const flat = new Set<string>();
    for (const { path, served } of documents.values()) {
      for (let folder = parentOf(path); folder && isWithin(served.shadow.root, folder); folder = parentOf(folder)) {
        flat.add(folder);
      }
    }
    const involved = [...documents.values()].reverse()
      .flatMap(({ served, involved }) =>
        involved.filter(isSafePath).map((file) => parentOf(`${served.shadow.root}/${file}`)!)
      );
    for (const folder of [...new Set(involved)].slice(0, MOST_INVOLVED)) flat.add(folder);
    for (const served of shadows.values()) {
      const { root, git } = served.shadow;
      const settings = served.inputs.map((file) => parentOf(file)!);
      for (
        const folder of [root, git?.gitDir ?? root, served.draftsFolder, campaignsFolder(served.shadow), ...settings]
      ) {
        flat.add(folder);
      }
    }
    const deep = [...shadows.values()].map(({ shadow }) => shadow.folder);
    const folders = [...deep, ...[...flat].filter((folder) => !deep.some((shadow) => isWithin(shadow, folder)))];
    const watchable = folders.filter((folder) => !this.#unwatchable.has(folder));
    return this.#watcher.watch(new Map(watchable.map((folder) => [folder, deep.includes(folder)])));
  }

  #cannotWatch(folder: string, error: unknown): void {
    if (error instanceof Deno.errors.NotFound) return;
    this.#unwatchable.add(folder);
    const message = `Changes in ${folder} will show only when a file is opened again (${messageOf(error)}).`;
    if (folder.endsWith(`/${SHADOW_FOLDER}`)) this.workspace.editor.warn(message);
    else this.workspace.editor.log(message);
  }
}
