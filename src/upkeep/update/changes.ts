/** One thing that `init`, `update` or a rename did. Those with an `id` are about a note, and the others about shadows. */
export interface UpkeepChange {
  /**
   * `added` and `removed`: a shadow, or with `symbol` a heading. `renamed`: a file's shadow. `refreshed`: other lines.
   * `moved`: a note followed its code. `relinked`: code that it names did. `changed`, `orphaned`, `restored`: its freshness.
   */
  type: "added" | "removed" | "renamed" | "refreshed" | "moved" | "relinked" | "changed" | "orphaned" | "restored";
  /** The source file; for one of the shadow's own files, its path from the root. */
  file: string;
  symbol?: string | null;
  /** The anchor or path that it had. */
  from?: string;
  id?: string;
  text?: string;
  /** The note's new status, where that changed. */
  status?: string;
  /** For an orphan: anchors that it may belong at, best first. */
  candidates?: string[];
}

export type OnProgress = (what: string, done?: number, total?: number) => void;
