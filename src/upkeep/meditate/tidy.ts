import { UserError } from "../../errors.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import type { Transaction } from "../../store/transaction.ts";
import type { Project } from "../../notes/project.ts";
import { type NoteFile, notesIn } from "../../notes/stored.ts";
import { editable } from "../../notes/write/edits.ts";

export interface Repair {
  kind:
    | "merged"
    | "joined"
    | "promoted"
    | "demoted"
    | "pointer"
    | "index"
    | "conflict"
    | "metadata"
    | "heading"
    | "wording";
  /** The shadow file, relative to the shadow's root. */
  file: string;
  message: string;
}

/** A pass of repairs over a whole shadow, within one transaction. */
export class Tidy {
  readonly repairs: Repair[] = [];
  #read = new Set<string>();
  #paths: Set<string>;

  constructor(readonly project: Project, readonly tx: Transaction) {
    this.#paths = new Set(project.shadow.notePaths());
  }

  /** Every file that can be edited, with the repairs made so far. */
  *files(): Generator<[path: string, file: NoteFile]> {
    for (const path of this.#paths) {
      const file = this.read(path);
      if (file) yield [path, file];
    }
  }

  /** Null for a file that has a merge conflict or cannot be read. It is left alone, and `check` reports it. */
  read(path: string): NoteFile | null {
    try {
      editable(this.tx, path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.project.warn(error.message);
      return null;
    }
    this.#read.add(path);
    return notesIn(this.tx, path);
  }

  did(kind: Repair["kind"], path: string, message: string): void {
    if (this.#read.has(path)) this.#paths.add(path);
    this.repairs.push({ kind, file: `${SHADOW_FOLDER}/${path}`, message });
  }
}
