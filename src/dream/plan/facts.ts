/** Gathers the facts that the planner weighs, from the user's commit and from the shadow. */
import { unlessRefused, UserError } from "../../errors.ts";
import { readIfThere, statOf } from "../../files.ts";
import { type Anchor, parseAnchor } from "../../format/anchor.ts";
import { isSafePath, languageOf, SHADOW_FOLDER } from "../../format/paths.ts";
import { filesAt, recentChanges } from "../../git/survey.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { isTest } from "../../code/fixes/files.ts";
import { locateIn } from "../../code/locate.ts";
import { allStored, assessMany, storedAbout } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { isLive } from "../../notes/rank.ts";
import type { SourceFile } from "../../code/sources.ts";
import { amongSources } from "../../upkeep/update/files.ts";
import { hasGrammar } from "../../symbols/registry.ts";
import { fixesAt } from "./fixes.ts";
import { countFanIn } from "./imports.ts";
import type { FileFacts } from "./types.ts";

const RECENT_COMMITS = 200;
/** A commit that touches more is a reformat or an import, and says nothing of where the work is. */
const SWEEPING_FILES = 50;
/** A larger source file was hardly written by hand. */
const GENERATED_BYTES = 500_000;

const TEST_AID = /(?:^|\/)(?:__mocks__|fixtures)\/|[._-](?:tests|test-d|bench)\.\w+$/;
const GENERATED = /\.d\.[mc]?ts$|\.pyi$|[._](?:pb|pb2|gen|generated|min)\.\w+$/;

const isForTests = (file: string) => isTest(file) || TEST_AID.test(file);

export interface CodeFacts {
  files: FileFacts[];
  /** The scope, where that is one file or symbol. */
  aim: Anchor | null;
}

export interface FactsOptions {
  base: string;
  scope?: string;
  accepts?(file: string): boolean;
  /** Leaves out all other files. */
  only?: { has(file: string): boolean };
}

export async function gatherFacts(project: Project, options: FactsOptions): Promise<CodeFacts> {
  const { base, scope = "", accepts, only } = options;
  const { shadow } = project;
  const [sizes, commits] = await Promise.all([
    filesAt(shadow.root, base),
    recentChanges(shadow.root, base, RECENT_COMMITS),
  ]);
  const tracked = [...sizes.keys()].filter((file) => isSafePath(file) && !`/${file}`.includes(`/${SHADOW_FOLDER}/`));
  const sources = new Set(await amongSources(shadow, tracked));
  const byHand = (file: string) => sizes.get(file)! <= GENERATED_BYTES && !GENERATED.test(file);
  const isCandidate = (file: string) =>
    (accepts ?? hasGrammar)(file) && (sources.has(file) || languageOf(file) === null) && byHand(file);

  const { aim, within } = await readScope(project, base, scope, tracked);
  const candidates = within.filter(isCandidate);
  const code = candidates.filter((file) => !isForTests(file));
  const inScope = aim ? [aim.file] : code.length > 0 || !scope ? code : candidates;
  const chosen = inScope.filter((file) => only?.has(file) ?? true);

  const importers = [...sources].filter((file) => hasGrammar(file) && byHand(file) && !isForTests(file));
  const fanIn = await countFanIn(importers, (file) => readIfThere(`${shadow.root}/${file}`) ?? "");
  const churn = Map.groupBy(commits.filter((files) => files.length <= SWEEPING_FILES).flat(), (file) => file);
  const notes = await notesOn(project, chosen);
  const fixes = await fixesAt(project, base, chosen);
  const files = chosen.map((file): FileFacts => ({
    file,
    bytes: sizes.get(file)!,
    fanIn: fanIn.get(file) ?? 0,
    churn: churn.get(file)?.length ?? 0,
    fixes: (fixes.get(file) ?? []).filter(({ kind }) => kind === "fix"),
    notes: (notes.get(file) ?? []).map((note) => ({ symbol: note.symbol, doubt: doubtAbout(note) })),
  }));
  return { files, aim };
}

async function readScope(
  project: Project,
  base: string,
  scope: string,
  tracked: string[],
): Promise<{ aim: Anchor | null; within: string[] }> {
  const { file, symbol } = parseAnchor(scope);
  const folder = file.replace(/^\.$|\/+$/, "");
  if (tracked.includes(file)) return { aim: await locateAt(project, base, { file, symbol }), within: [file] };
  const within = tracked.filter((each) => folder === "" || each.startsWith(`${folder}/`));
  if (symbol === null && (within.length > 0 || folder === "")) return { aim: null, within };
  const info = isSafePath(folder) ? statOf(`${project.shadow.root}/${folder}`) : null;
  if (info && (info.isFile || symbol === null)) throw notCommitted(folder);
  throw new UserError(
    `${JSON.stringify(file)} is no ${symbol ? "file" : "file or folder"} of this project; check the path.`,
  );
}

/** A file as a commit has it. */
async function sourceAt({ past, sources }: Project, commit: string, file: string): Promise<SourceFile | null> {
  const blob = await past.idAt(commit, file);
  return blob ? await sources.at(file, blob) : null;
}

/** An anchor with its symbol's full name, or a `UserError` that says why the commit has no such one. */
export async function locateAt(project: Project, commit: string, { file, symbol }: Anchor): Promise<Anchor> {
  const source = await sourceAt(project, commit, file);
  if (!source) throw new UserError(`${file} is no source file of commit ${commit.slice(0, 7)}; check the path.`);
  try {
    return await locateIn(source, symbol);
  } catch (error) {
    const today = project.sources.get(file);
    const isNew = today && await locateIn(today, symbol).catch(unlessRefused(null));
    throw isNew ? notCommitted(`${file}::${symbol}`) : error;
  }
}

function notCommitted(what: string): UserError {
  return new UserError(`${what} is not committed, and dreams start from a commit; commit it first.`);
}

async function notesOn(project: Project, files: string[]): Promise<Map<string, Note[]>> {
  const wanted = new Set(files);
  const stored = files.length === 1 ? storedAbout(project, files[0], { linked: false }) : allStored(project);
  const own = stored.filter(({ anchor, status }) => anchor && wanted.has(anchor.file) && status !== "refuted");
  return Map.groupBy((await assessMany(project, own)).filter(isLive), (note) => note.anchor!.file);
}

function doubtAbout({ freshness, status, orphaned }: Note): "changed" | "uncertain" | null {
  if (orphaned) return null;
  return freshness === "changed" ? "changed" : status === "uncertain" ? "uncertain" : null;
}
