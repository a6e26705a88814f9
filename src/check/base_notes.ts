/** What a change did to the notes themselves. It is held to the guards that it started with. */
import { hasCodeOf } from "../code/same_code.ts";
import { unlessRefused } from "../errors.ts";
import { parseAnchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import { holdsNotes, LEDGER_FOLDER, SHADOW_FOLDER } from "../format/paths.ts";
import type { Touched } from "../git/since.ts";
import { successors } from "../notes/find.ts";
import { lineRange, relatedTo, severityOf } from "../notes/findings.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { isWarning } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import { isAccepted, isFixed, isProtected } from "../notes/rank.ts";
import { notesIn, placesOf, type StoredNote } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import { Ledgers } from "../store/ledger.ts";
import { Transaction } from "../store/transaction.ts";
import type { Scope } from "./scope.ts";

/** A guarding or fixed note of the base, and what it is today, if anything. */
interface Pair {
  was: Note;
  now?: Note;
}

export class BaseNotes {
  private constructor(
    private project: Project,
    private base: string,
    private pairs: Pair[],
    /** The times of the ledger events that the change adds. */
    private newEvents: Set<string>,
  ) {}

  /** Reads only the shadow files that the change touches, or whose ledgers it does. */
  static async since({ project, base, touched, added }: Scope): Promise<BaseNotes> {
    const { shadow, past } = project;
    const paths = [...touched.flatMap(({ was, now }) => [was, now ?? was]), ...added]
      .filter((path) => path.startsWith(`${SHADOW_FOLDER}/`)).map((path) => path.slice(SHADOW_FOLDER.length + 1))
      .filter((path) => holdsNotes(notePathOf(path)) || isLedger(path));
    // It is never committed, so it reads as the shadow of the base.
    const then = new Transaction(shadow);
    const newEvents = new Set<string>();
    const oldEvents = new Set<string>();
    const timesIn = (path: string) => isLedger(path) ? then.read(path)?.match(/(?<="at":\s*")[^"]+/g) ?? [] : [];
    const rewind = async (path: string) => {
      const blob = await past.idAt(base, `${SHADOW_FOLDER}/${path}`);
      const bytes = blob && await past.read(blob);
      for (const at of timesIn(path)) newEvents.add(at);
      if (bytes) then.write(path, bytes);
      else then.remove(path);
      for (const at of timesIn(path)) oldEvents.add(at);
    };
    await Promise.all([...new Set(paths)].map((path) => rewind(path).catch(unlessRefused(null))));

    const ledgers = new Ledgers(then);
    const read = (path: string) => Promise.try(() => notesIn(then, path).notes).catch(unlessRefused([]));
    const stored = (await Promise.all([...new Set(paths.map(notePathOf))].filter(holdsNotes).map(read))).flat();
    const old = stored.map((note) => ({ ...note, history: ledgers.historyOf(note.path, note.id) }))
      .filter((note) => note.kind !== "preference" && (isWarning(note) || isFixed(note)));
    let today: ReturnType<typeof successors> | undefined;
    const heirOf = ({ id, path }: StoredNote) =>
      project.files.read(path).notes.find((note) => note.id === id) ?? (today ??= successors(project))(id);
    const heirs = old.map(heirOf);
    const assessed = await assess(project, old.map((was, index) => heirs[index] ?? was));
    const pairs = old.map((was, index) => {
      const note = assessed[index];
      const baseline = was.history.baseline ?? note.baseline;
      const symbol = was.anchor?.symbol ?? null;
      return { was: { ...note, ...was, id: note.id, baseline, symbol }, now: heirs[index] && note };
    });
    return new BaseNotes(project, base, pairs, newEvents.difference(oldEvents));
  }

  /**
   * The notes of the base that no longer guard the same places in a file, as they were. The guard knows a symbol by its
   * name before the edit, so without these a change would pass it by running `update`, or by dropping the note.
   */
  lostFrom(file: string): Note[] {
    const spelled = (note: StoredNote) => placesOf(note).map(printAnchor).join("\n");
    return this.pairs.filter(({ was, now }) =>
      placesOf(was).some((place) => place.file === file) &&
      (!now || spelled(now) !== spelled(was) || now.status !== was.status || this.#harmTo({ was, now }))
    ).map(({ was, now }) => {
      const isStillAccepted = now && !this.#harmTo({ was, now }) && isAccepted(now);
      return isStillAccepted ? was : { ...was, history: { ...was.history, accepted: null } };
    });
  }

  /** One `removed` finding for each guarding note that the change deletes or disarms. */
  async removals(touched: Touched[]): Promise<Finding[]> {
    const { settings, sources } = this.project;
    const severity = severityOf(settings, "removed");
    if (severity === "off") return [];
    const findings: Finding[] = [];
    for (const { was, now } of this.pairs) {
      const harm = this.#harmTo({ was, now });
      if (!harm || was.freshness === "expired" || !await this.#hadCode(was)) continue;
      const [place] = placesOf(now ?? was);
      const file = touched.find(({ was }) => was === place.file)?.now ?? place.file;
      const outline = await Promise.try(() => sources.get(file)?.outline()).catch(unlessRefused(null));
      const range = resolveSymbol(outline?.symbols ?? [], place.symbol ?? "")[0]?.nameRange ?? lineRange(0);
      const kind = was.labels.find((label) => label === "security") ??
        (was.labels.includes("bug") ? "bug" : "person's");
      const message = `This change ${
        harm.replace("NOTE", `a ${kind} note on ${place.symbol ?? place.file}`)
      }: ${was.text}`;
      const { id, labels } = was;
      const related = now ? relatedTo(now) : [];
      findings.push({
        file,
        line: range.start.line + 1,
        range,
        code: "removed",
        severity,
        message,
        id,
        labels,
        related,
      });
    }
    return findings;
  }

  /** Who has checked a note against the very code that the change leaves, in words; null where nobody has. */
  async acknowledgement(id: string, today?: Note): Promise<string | null> {
    const note = today ?? this.pairs.find(({ now }) => now?.id === id)?.now;
    if (!note) return null;
    const { checked, vouched, baseline } = note.history;
    const isOwnRecord = vouched?.type === "recorded" && isProtected(note) && note.status !== "refuted";
    const word = checked ?? (isOwnRecord && baseline ? { ...vouched, ...baseline, by: "person" } : null);
    // The Markdown may have been edited since.
    if (!word || !this.newEvents.has(word.at) || (word.type === "resolved") !== (note.status === "refuted")) {
      return null;
    }
    for (const seen of word.fingerprints) {
      // Code that was gone when it was checked has no new home to compare.
      const fingerprint = seen.hash ? seen : { ...seen, now: undefined };
      const { file } = parseAnchor(fingerprint.now ?? fingerprint.anchor);
      const same = Promise.try(() => hasCodeOf(this.project, this.project.sources.get(file), fingerprint));
      if (!await same.catch(unlessRefused(null))) return null;
    }
    return word.by === "person" ? `a person ${word.type} it` : "a replay of its probe found it fixed";
  }

  /** What the change does to a guard, with NOTE for the note; null where it leaves it armed, or fixes its code. */
  #harmTo({ was, now }: Pair): string | null {
    if (!isWarning(was)) return null;
    if (!now) return "deletes NOTE";
    if (isFixed(now)) {
      if (now.history.closed!.by === "agent") return "takes an agent's word for the fix of NOTE";
      const isSame = now.freshness === "fresh" && now.history.closed!.by === "person";
      return isSame ? "marks NOTE as fixed, and leaves its code as it was" : null;
    }
    if (now.status === "refuted") return "refutes NOTE";
    if (isAccepted(now) && this.newEvents.has(now.history.accepted!.at)) return "accepts NOTE";
    const lost = was.labels.find((label) => (label === "bug" || label === "security") && !now.labels.includes(label));
    if (lost) return `takes the ${lost} label off NOTE`;
    if (!isWarning(now)) return "changes the source of NOTE";
    return was.anchor?.symbol && now.anchor?.symbol === null ? "takes NOTE off its symbol" : null;
  }

  /** Dropping a note whose code was gone already disarms nothing. */
  async #hadCode(note: Note): Promise<boolean> {
    const { past, sources } = this.project;
    for (const { file, symbol } of note.anchor ? [note.anchor] : note.refs) {
      const blob = await past.idAt(this.base, file);
      const outline = blob && await sources.outlineAt(file, blob).catch(unlessRefused(null));
      if (blob && (symbol === null || !outline || outline.plain || resolveSymbol(outline.symbols, symbol)[0])) {
        return true;
      }
    }
    return false;
  }
}

function isLedger(path: string): boolean {
  return path.startsWith(`${LEDGER_FOLDER}/`);
}

function notePathOf(path: string): string {
  return isLedger(path) ? path.slice(LEDGER_FOLDER.length + 1).replace(/\.jsonl$/, ".md") : path;
}
