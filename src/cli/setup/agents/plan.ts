import { UserError } from "../../../errors.ts";
import { parentOf, realPathOf, statOf, writeAtomically } from "../../../files.ts";
import type { SetupResult } from "../target.ts";
import { decodeExactly } from "../../../text.ts";

/** Changes to a repository's files. All are worked out before any is made, so that one bad file changes nothing. */
export class Plan {
  #files = new Map<string, { before: string; after: string }>();

  constructor(private root: string) {}

  /** A file that is not there is empty, and one that ends up empty is removed. */
  edit(file: string, change: (text: string) => string): void {
    const before = this.#files.get(file)?.before ?? this.#read(file);
    const now = this.#files.get(file)?.after ?? before;
    const bom = now.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.#files.set(file, { before, after: bom + change(now.slice(bom.length)) });
  }

  get changes(): SetupResult["changes"] {
    return [...this.#files].filter(([, { before, after }]) => before !== after).map(([file, { after }]) => {
      const info = statOf(`${this.root}/${file}`, { follow: false });
      return { file, action: !info ? "created" : after === "" && !info.isSymlink ? "removed" : "updated" };
    });
  }

  apply(): void {
    for (const { file, action } of this.changes) {
      const path = realPathOf(file, this.root);
      const mode = statOf(path)?.mode;
      if (action === "removed") {
        this.#remove(path);
        continue;
      }
      writeAtomically(path, this.#files.get(file)!.after);
      if (mode) Deno.chmodSync(path, mode);
    }
  }

  /** `CLAUDE.md` is often a link to `AGENTS.md`, so links are followed, but not out of the repository. */
  #read(file: string): string {
    const path = realPathOf(file, this.root);
    const info = statOf(path, { follow: false });
    if (!path.startsWith(`${this.root}/`) || path.includes("/.git/") || info?.isFile === false) {
      throw new UserError(`${file} does not lead to a file in this repository; move it away, and run this again.`);
    }
    for (let folder = parentOf(path)!; folder !== this.root; folder = parentOf(folder)!) {
      if (statOf(folder, { follow: false })?.isDirectory !== false) continue;
      throw new UserError(`${folder.slice(this.root.length + 1)} is no folder; move it away, and run this again.`);
    }
    const bytes = info ? Deno.readFileSync(path) : new Uint8Array();
    try {
      return decodeExactly(bytes);
    } catch {
      throw new UserError(`${file} is not UTF-8 text; save it as UTF-8.`);
    }
  }

  /** With the folders that this leaves empty. */
  #remove(path: string): void {
    Deno.removeSync(path);
    const folder = parentOf(path)!;
    if (folder !== this.root && [...Deno.readDirSync(folder)].length === 0) this.#remove(folder);
  }
}
