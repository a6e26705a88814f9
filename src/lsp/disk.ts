import { campaignsFolder } from "../dream/campaign/journal.ts";
import { messageOf } from "../errors.ts";
import { parentOf, statOf } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { lazy } from "../lazy.ts";
import type { Document } from "./document.ts";
import { draftsFolderOf } from "./drafts.ts";
import type { ServedShadow } from "./served_shadow.ts";
import type { Session } from "./session.ts";
import { isWithin } from "./uris.ts";
import { Watcher } from "./watcher.ts";

const campaigns = () => lazy<typeof import("./campaigns.ts")>("./campaigns.ts", import.meta);

/** Each watch slows every other, so only this many folders are watched for the code that open files' notes involve. */
const MOST_INVOLVED = 24;

/** What happens outside the editor: which folders are watched, and what follows from a change in each. */
export class Disk {
  #watcher = new Watcher((paths) => this.changed(paths), (folder, error) => this.#cannotWatch(folder, error));
  #unwatchable = new Set<string>();
  #greeted = new WeakSet<ServedShadow>();

  constructor(private session: Session) {}

  /** Takes up the drafts and campaigns that an earlier editor left in a project. */
  async greet(served: ServedShadow): Promise<void> {
    if (this.#greeted.has(served)) return;
    this.#greeted.add(served);
    this.session.drafts.adopt(served);
    if (!statOf(campaignsFolder(served.shadow))) return;
    const { followCampaigns, tellOfMissedCampaign } = await campaigns();
    followCampaigns(this.session, served);
    tellOfMissedCampaign(this.session, served);
  }

  /** Says whether any folder was not watched before. Of the working tree, only what open files depend on is. */
  watch(): boolean {
    const { documents, shadows } = this.session.workspace;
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
        const folder of [root, git?.gitDir ?? root, draftsFolderOf(served), campaignsFolder(served.shadow), ...settings]
      ) {
        flat.add(folder);
      }
    }
    const deep = [...shadows.values()].map(({ shadow }) => shadow.folder);
    const folders = [...deep, ...[...flat].filter((folder) => !deep.some((shadow) => isWithin(shadow, folder)))];
    const watchable = folders.filter((folder) => !this.#unwatchable.has(folder));
    return this.#watcher.watch(new Map(watchable.map((folder) => [folder, deep.includes(folder)])));
  }

  changed(paths: string[]): void {
    const { session } = this;
    const { workspace } = session;
    const moved = paths.some((path) => path.endsWith(`/${SHADOW_FOLDER}`)) ? workspace.reassign() : [];
    // A folder that has just appeared may have been filled before it was watched.
    const hasMissed = this.watch();
    const touches = (target: string) =>
      hasMissed || paths.some((path) => isWithin(path, target) || isWithin(target, path));
    for (const served of workspace.shadows.values()) {
      const { root, folder, git } = served.shadow;
      const jobs = campaignsFolder(served.shadow);
      if (touches(draftsFolderOf(served))) session.drafts.fileAll();
      if (touches(jobs) && statOf(jobs)) campaigns().then(({ followCampaigns }) => followCampaigns(session, served));

      const files = paths.filter((path) => isWithin(root, path)).map((path) => path.slice(root.length + 1));
      const isAffected = (document: Document) => touches(document.path) || files.some((file) => document.restsOn(file));
      if (served.isOutdated) session.reload([served]);
      else if (moved.includes(served) || touches(folder) || (git && touches(`${git.gitDir}/index`))) {
        session.refresh(served);
      } else session.show(workspace.documentsIn(served).filter(isAffected));
    }
  }

  #cannotWatch(folder: string, error: unknown): void {
    if (error instanceof Deno.errors.NotFound) return;
    this.#unwatchable.add(folder);
    const message = `Changes in ${folder} will show only when a file is opened again (${messageOf(error)}).`;
    if (folder.endsWith(`/${SHADOW_FOLDER}`)) this.session.editor.warn(message);
    else this.session.editor.log(message);
  }
}
