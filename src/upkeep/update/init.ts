/** Starts a shadow, or fills in what an existing one lacks. It only ever adds. */
import { begun, UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { IGNORE_PATH, PREFERENCES_PATH, SHADOW_FOLDER, shadowPathOf, STATE_PATH } from "../../format/paths.ts";
import { EMPTY_PREFERENCES } from "../../format/preferences.ts";
import { NEW_SHADOW_FILES } from "../../format/scaffold.ts";
import { shallowCommits } from "../../git/folders.ts";
import { lastModified } from "../../git/tree.ts";
import { lazy } from "../../lazy.ts";
import { LIMITS } from "../../limits.ts";
import { readState } from "../../store/state.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import type { Outline, SourceFile } from "../../symbols/types.ts";
import type { Project } from "../../notes/project.ts";
import { decode } from "../../text.ts";
import { mergeSave } from "../merge/saved.ts";
import type { OnProgress, UpkeepChange } from "./changes.ts";
import { keepsDerived, LOCAL_IGNORE, refreshDerived } from "./derived.ts";
import { isSparse, sourceFiles } from "./files.ts";
import { addMissing } from "./shape.ts";
import { markCursor, uncommitted } from "./scope.ts";
import { asSaved, editableTest } from "./update.ts";

export interface InitOptions {
  /** A shadow only where there is a note. */
  sparse?: boolean;
  /** Keeps the shadow out of git. */
  local?: boolean;
  onProgress?: OnProgress;
}

export interface InitResult {
  /** The shadows that there are now, their headings and their notes; and how many of the shadows are new. */
  files: number;
  symbols: number;
  discoveries: number;
  created: number;
  sparse: boolean;
  local: boolean;
  changes: UpkeepChange[];
}

export async function init(given: Project, options: InitOptions = {}): Promise<InitResult> {
  const project = asSaved(given);
  const { shadow, past } = project;
  const { sparse = false, onProgress } = options;
  const head = await past.head();
  if (options.local && head && await past.idAt(head, SHADOW_FOLDER)) {
    throw new UserError(
      `${SHADOW_FOLDER}/ is committed, so it cannot be local; run \`git rm -r --cached ${SHADOW_FOLDER}\` and commit first.`,
    );
  }
  const dating = head && !sparse &&
    begun(lastModified(shadow.root, { head, since: null, cut: shallowCommits(shadow.git!) }));
  const sinceHead = begun(uncommitted(project, head));
  const sources = sparse ? [] : readAll(project, await sourceFiles(project));
  const outlines = await outlineAll(project, sources, onProgress);
  const dates = await dating || new Map<string, string>();
  const saveCursor = await markCursor(project, { head, sinceHead: await sinceHead });

  let isNew = false;
  const result = await transact(shadow, async (tx) => {
    // Notes that are there already may be behind the code, which is for `update` to find out.
    isNew = shadow.notePaths().every((path) => path === PREFERENCES_PATH);
    const write = tx.read(STATE_PATH) === null || sparse !== isSparse(tx) || undefined;
    addOwnFiles(tx, options);
    onProgress?.("Writing shadows");
    const isEditable = editableTest(tx, project);
    const changes: UpkeepChange[] = [];
    for (const [index, { path: file, text }] of sources.entries()) {
      const change = isEditable(shadowPathOf(file)) &&
        addMissing(tx, file, text, outlines[index].symbols, dates.get(file));
      if (change) changes.push(change);
    }
    const commit = isNew && tx.read(STATE_PATH) === null && head || undefined;
    await refreshDerived(tx, { type: "init", commit, sparse, write: write ?? await keepsDerived(shadow, tx) });
    const state = readState(tx);
    const count = (key: string) => Number(state?.[key]) || 0;
    return {
      files: count("total_files"),
      symbols: count("total_symbols"),
      discoveries: count("total_discoveries"),
      created: changes.filter(({ type }) => type === "added").length,
      sparse,
      local: tx.read(LOCAL_IGNORE.path)?.includes(LOCAL_IGNORE.text) ?? false,
      changes,
    };
  }, { merge: mergeSave });
  if (isNew) await saveCursor(shadow.stamps());
  return result;
}

function addOwnFiles(tx: Transaction, { local }: InitOptions): void {
  const files = { ...NEW_SHADOW_FILES, [PREFERENCES_PATH]: EMPTY_PREFERENCES };
  for (const [path, text] of Object.entries(files)) if (!tx.shadow.info(path)) tx.write(path, text);
  const ignore = tx.read(LOCAL_IGNORE.path) ?? "";
  if (local && !ignore.includes(LOCAL_IGNORE.text)) {
    tx.write(LOCAL_IGNORE.path, ignore.replace(/(?<=[^\n])$/, "\n") + LOCAL_IGNORE.text);
  }
}

function readAll({ shadow, warn }: Project, files: string[]): SourceFile[] {
  return files.flatMap((file) => {
    const path = `${shadow.root}/${file}`;
    if ((statOf(path)?.size ?? 0) <= LIMITS.sourceBytes) {
      return [{ path: file, text: decode(Deno.readFileSync(path)) }];
    }
    warn(`${file} is past the size limit, and gets no shadow; name it in ${SHADOW_FOLDER}/${IGNORE_PATH}.`);
    return [];
  });
}

/** What no plugin outlines is parsed on all cores. Headings need no fingerprints, which halves the work. */
async function outlineAll({ plugins }: Project, files: SourceFile[], onProgress?: OnProgress): Promise<Outline[]> {
  const answers: (Outline | null | undefined)[] = [];
  for (const { path, text } of files) answers.push(await plugins.first("outline", { file: path, text }));
  const { outlineMany } = await lazy<typeof import("../../symbols/mod.ts")>("../../symbols/mod.ts", import.meta);
  const rest = files.filter((_, index) => !answers[index]);
  const parsed = (await outlineMany(rest, {
    fingerprints: false,
    onProgress: (done) => onProgress?.("Reading code", done, rest.length),
  })).values();
  return answers.map((answer) => answer ?? parsed.next().value!);
}
