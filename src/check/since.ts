/** What one change runs into: the guarded notes that it touches, and the notes that it makes stale. */
import { unlessRefused } from "../errors.ts";
import { type Anchor, parseAnchor } from "../format/anchor.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import type { Touched } from "../git/since.ts";
import type { Finding } from "../plugin/api.ts";
import { lineRange, noteMessage, relatedTo, severityOf } from "../notes/findings.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import { watchersOf } from "../notes/freshness/watchers.ts";
import { hashOfValues, valueIn } from "../code/names.ts";
import { FileDiff } from "../code/file_diff.ts";
import { guardFindings } from "../notes/guard.ts";
import { storedAbout } from "../notes/find.ts";
import type { Project } from "../notes/project.ts";
import { linesOf, type SourceFile } from "../code/sources.ts";
import type { Changed } from "../notes/freshness/inputs.ts";
import type { Range } from "../symbols/types.ts";
import { parseNotes, placesOf, type StoredNote } from "../notes/stored.ts";
import { decode } from "../text.ts";
import { BaseNotes } from "./base_notes.ts";
import { callFindingsSince } from "./calls.ts";
import { regressionsSince } from "./regressions.ts";
import type { Scope } from "./scope.ts";

interface Change extends Touched {
  before: SourceFile;
  /** Empty where the file is gone. */
  after: SourceFile;
}

/** A guard that the change ran into, and that was answered for the code that it leaves. */
export type Acknowledged = Pick<
  Finding,
  "file" | "line" | "code" | "message" | "id"
>;

export async function findingsSince(scope: Scope, acknowledged: Acknowledged[] = []): Promise<Finding[]> {
  const { project, base, touched: all } = scope;
  const { plugins } = project;
  const asksPlugins = plugins.has("beforeEdit");
  const atBase = await BaseNotes.since(scope);
  const watchers = watchersOf(
    project,
    all.flatMap(({ was, now }) => [was, now ?? was]),
  );
  const touched = all.filter(({ was, now }) =>
    !`/${was}`.includes(`/${SHADOW_FOLDER}/`) &&
    (asksPlugins || atBase.lostFrom(was).length > 0 ||
      [was, now ?? was].some((file) => storedAbout(project, file).length > 0 || watchers.get(file)?.length))
  );
  const loaded = await Promise.all(
    touched.map((file) => load(project, base, file).catch(unlessRefused(null))),
  );
  const changes = loaded.filter((change) => change !== null);
  const findings: Finding[] = [];
  const others = Map.groupBy(
    [
      ...(await Promise.all([callFindingsSince(scope), regressionsSince(scope)])).flat(),
      ...await atBase.removals(all),
    ],
    ({ file }) => file,
  );

  const names = [
    ...new Set(changes.flatMap(({ was, now }) => [was, now ?? was])),
  ];
  const notes = new Map(
    await Promise.all(
      names.map(async (file) => [file, await assess(project, await concerned(project, file, changes))] as const),
    ),
  );
  const watching = new Map(
    await Promise.all(
      names.map(async (file) => [file, await assess(project, watchers.get(file) ?? [])] as const),
    ),
  );
  const alreadyStale = await staleAt(
    project,
    base,
    changes,
    [...notes.values(), ...watching.values()].flat(),
  );
  for (const change of changes) {
    const found: Finding[] = [];
    const file = change.now ?? change.was;
    // A renamed file's notes are under its old name until `update` has moved them.
    for (const name of new Set([change.was, file])) {
      const before = name === change.was ? change.before : project.sources.of(name, change.before.text);
      const stale = [...notes.get(name)!, ...watching.get(name)!].filter((
        note,
      ) => isStale(note) && !alreadyStale.has(note.id));
      const guarding = [
        ...notes.get(name)!,
        ...name === change.was ? atBase.lostFrom(name) : [],
      ];
      found.push(
        ...await guardFindings(project, guarding, {
          before,
          after: change.after,
          since: base,
          by: "person",
        }),
      );
      found.push(...await staleFindings(project, stale, before, change.after));
    }
    const unique: Finding[] = [];
    for (
      const one of new Map(
        found.map((
          one,
        ) => [`${one.code} ${one.id ?? one.message}`, { ...one, file }]),
      ).values()
    ) {
      const { line, code, id } = one;
      const note = [...notes.get(change.was)!, ...notes.get(file)!].find((
        note,
      ) => note.id === id);
      const answer = id && (code === "edit-guard" || code === "regression") &&
        await atBase.acknowledgement(id, note);
      if (!answer) unique.push(one);
      else if (
        !acknowledged.some((other) => other.id === id && other.file === file)
      ) {
        acknowledged.push({
          file,
          line,
          code,
          id,
          message: `The guard of note ${id} is acknowledged: ${answer}.`,
        });
      }
    }
    unique.push(...others.get(file) ?? []);
    others.delete(file);
    findings.push(
      ...plugins.has("diagnostics")
        ? await plugins.sequence("diagnostics", unique, {
          file,
          text: change.after.text,
        })
        : unique,
    );
  }
  for (const [file, found] of others) {
    const text = await Promise.try(() => project.sources.get(file)?.text ?? "")
      .catch(unlessRefused(""));
    findings.push(
      ...await plugins.sequence("diagnostics", found, { file, text }),
    );
  }
  return findings;
}

async function load(
  { past, sources }: Project,
  base: string,
  { was, now }: Touched,
): Promise<Change | null> {
  const blob = await past.idAt(base, was);
  const before = blob && await sources.at(was, blob);
  if (!before || before.text.includes("\0")) return null;
  return {
    was,
    now,
    before,
    after: (now !== null && sources.get(now)) || sources.of(was, ""),
  };
}

/** The notes about a file that its change may bear on. Judging the others would read every file that they involve. */
async function concerned(project: Project, file: string, changes: Change[]): Promise<StoredNote[]> {
  const stored = storedAbout(project, file);
  const change = changes.find(({ was, now }) => was === file && now === file);
  if (!change) return stored;
  const { before, after } = change;
  const edit = new FileDiff(before, await before.outline(), after, await after.outline());
  const values = await Promise.all([before, after].map((source) => hashOfValues(project, source)));
  if (values[0] !== values[1]) return stored;
  // A dream's note also rests on tests, and a refuted one may be a fix that is undone.
  return stored.filter((note) =>
    note.dream !== null || note.status === "refuted" ||
    placesOf(note).some((place) => place.file === file && edit.changes(place.symbol))
  );
}

async function committedNotes(
  { past }: Project,
  commit: string,
  path: string,
): Promise<StoredNote[]> {
  const blob = await past.idAt(commit, `${SHADOW_FOLDER}/${path}`);
  const bytes = blob ? await past.read(blob) : null;
  return parseNotes(path, bytes && decode(bytes)).notes;
}

function isStale(note: Note): boolean {
  return note.status !== "refuted" &&
    (note.orphaned || note.changed.length > 0);
}

/** The ids of the notes that were there at the base, and stale by then. */
async function staleAt(
  project: Project,
  base: string,
  changes: Change[],
  notes: Note[],
): Promise<Set<string>> {
  const { sources } = project;
  const byPath = Map.groupBy(notes.filter(isStale), ({ path }) => path);
  const committed = await Promise.all([...byPath].map(async ([path, notes]) => {
    const ids = new Set(
      (await committedNotes(project, base, path)).map(({ id }) => id),
    );
    return notes.filter(({ id }) => ids.has(id));
  }));
  for (const { was, before } of changes) sources.setBuffer(was, before);
  try {
    return new Set(
      (await assess(project, committed.flat())).filter(isStale).map(({ id }) => id),
    );
  } finally {
    for (const { was } of changes) sources.setBuffer(was, null);
  }
}

/** One finding, on the edited lines, for each stale note whose code this file's change is in. */
async function staleFindings(
  project: Project,
  notes: Note[],
  before: SourceFile,
  after: SourceFile,
): Promise<Finding[]> {
  if (notes.length === 0) return [];
  const { file } = before;
  const edit = new FileDiff(
    before,
    await before.outline(),
    after,
    await after.outline(),
  );
  const isGone = project.sources.get(file) === null;
  const editedRange = async (note: Note): Promise<Range | undefined> => {
    const own = note.orphaned ? note.anchor ? [note.anchor] : note.refs : [];
    const places: (Anchor & Partial<Changed>)[] = [
      ...own,
      ...note.changed.map((one) => ({
        ...one,
        ...parseAnchor(one.now ?? one.anchor),
      })),
    ];
    for (
      const { symbol, isValue, tests } of places.filter((place) => place.file === file)
    ) {
      if (isGone) return lineRange(0);
      if (isValue) {
        const [was, is] = await Promise.all(
          [before, after].map((source) => valueIn(project, source, symbol!)),
        );
        if (was?.fingerprint !== is?.fingerprint) {
          return is ? wholeLines(after, is.lines[0]) : edit.rangeIn(null);
        }
      } else if (edit.changes(symbol)) {
        return tests?.added[0] ? wholeLines(after, tests.added[0].lines) : edit.rangeIn(symbol);
      }
    }
  };
  const ranges = await Promise.all(notes.map(editedRange));
  return notes.flatMap((note, index) => {
    const range = ranges[index];
    const code = note.orphaned ? "orphaned" : "changed";
    const severity = severityOf(project.settings, code, note);
    if (!range || severity === "off") return [];
    const { id, labels } = note;
    const cure = note.orphaned ? "run `shadow-ls update`, or move or forget it" : "confirm or refute it";
    const message = `This change leaves a note stale; ${cure}: ${noteMessage(note)}`;
    return [{
      file,
      line: range.start.line + 1,
      range,
      code,
      severity,
      message,
      id,
      labels,
      related: relatedTo(note),
    }];
  });
}

function wholeLines(
  source: SourceFile,
  [first, last]: [number, number],
): Range {
  return {
    start: { line: first, character: 0 },
    end: { line: last, character: linesOf(source)[last].length },
  };
}
