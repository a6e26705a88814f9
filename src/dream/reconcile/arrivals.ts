/** Reads a dream's branch, and makes all of it ready to store. None of this needs the lock. */
import { UserError } from "../../errors.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import type { DreamRow } from "../../format/dream_index.ts";
import { parseFrontmatter } from "../../format/frontmatter.ts";
import { PREFERENCES_PATH, SHADOW_FOLDER } from "../../format/paths.ts";
import { mergeBase } from "../../git/commit.ts";
import { isObjectId } from "../../git/run.ts";
import { type Draft, prepare, type Prepared } from "../../notes/write/draft.ts";
import type { Project } from "../../notes/project.ts";
import { parseNotes } from "../../notes/stored.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import { type DreamBranch, summaryOf } from "../archive/list.ts";
import { artifactPath, ARTIFACTS, type Manifest, parentBranchOf, parseManifest } from "../archive/manifest.ts";
import { draftsOf, isRefusal } from "../archive/notes.ts";
import { digestOf, hasPassedPlugins } from "../archive/origin.ts";
import { readOnBranch, withoutFiller } from "../archive/read.ts";
import { redactBytes, redactValue } from "../archive/redact.ts";
import { decode } from "../../text.ts";
import type { MergedDream } from "./types.ts";

export interface Arrival {
  manifest: Manifest;
  row: DreamRow;
  /** By shadow path, redacted. */
  artifacts: Map<string, Uint8Array>;
  notes: Prepared[];
  refused: MergedDream["refused"];
}

const TIP_DIGITS = 12;

/** Null where the branch has no manifest. A dream that cannot be used is a `UserError`. */
export async function readArrival(project: Project, branch: DreamBranch): Promise<Arrival | null> {
  const { id, tip } = branch;
  const paths = ARTIFACTS.map((name) => artifactPath(id, name));
  let files = await Promise.all(paths.map((path) => readOnBranch(project, tip, path)));
  if (!files[0]) return null;
  for (const [at, path] of paths.entries()) refuseOversized(path, files[at]?.length ?? 0, LIMITS.shadowFileBytes);
  const vetted = hasPassedPlugins(project, digestOf(parseManifest(id, files[0]), withoutFiller(files[2])));
  if (!vetted) files = await Promise.all(files.map((bytes, at) => bytes && redacted(project, paths[at], bytes)));

  const manifest = parseManifest(id, files[0]!);
  const report = decode(files[1]);
  const base = await baseOf(project, manifest, report, tip);
  const wishes = manifest.shadow_ls || !base ? [] : await preferencesAdded(project, base, tip);
  const drafts = [...draftsOf(manifest, base), ...wishes];
  const attempts = await Promise.all(drafts.map((draft, index) => {
    const op = manifest.discoveries[index]?.op ?? "add";
    return prepareOne(project, { ...draft, vetted }, op).catch((error) =>
      isRefusal(error) ? { anchor: draft.anchor, text: draft.text, reason: error.message } : Promise.reject(error)
    );
  }));
  return {
    manifest,
    row: { ...rowOf(manifest, report), branch: branch.name, tip: tip.slice(0, TIP_DIGITS) },
    artifacts: new Map(paths.flatMap((path, at) => files[at] ? [[path, files[at]]] : [])),
    notes: attempts.filter((attempt) => "fingerprints" in attempt),
    refused: attempts.filter((attempt) => "reason" in attempt),
  };
}

/** The fields of a dream's index row that its artifacts decide. */
export function rowOf(manifest: Manifest, report: string): Omit<DreamRow, "tip"> {
  const { fields, body } = parseFrontmatter(report);
  const { dream_id: id, category, verdict } = manifest;
  const field = (name: string) => [fields[name] ?? []].flat()[0];
  return {
    id,
    category,
    verdict,
    title: manifest.title || /^# (.+)/m.exec(body)?.[1] || id,
    branch: manifest.branch || field("branch") || "",
    parent: parentBranchOf(manifest) ?? field("parent_branch") ?? "main",
  };
}

async function redacted(project: Project, path: string, bytes: Uint8Array): Promise<Uint8Array> {
  if (!path.endsWith(".json")) return await redactBytes(project, bytes);
  const value = JSON.parse(decode(bytes));
  const clean = JSON.stringify(await redactValue(project, value), null, 2);
  return clean === JSON.stringify(value, null, 2) ? bytes : new TextEncoder().encode(`${clean}\n`);
}

/** The user's code that a dream saw. The `base_commit` of a child is its parent's experiment, and will not do. */
async function baseOf(project: Project, manifest: Manifest, report: string, tip: string): Promise<string | undefined> {
  const named = manifest.shadow_ls?.base ??
    (!summaryOf(manifest).parent && parseFrontmatter(report).fields.base_commit);
  if (isObjectId(named) && await hasCode(project, named, manifest)) return named;
  return await mergeBase(project.shadow.root, "HEAD", tip) ?? undefined;
}

/** Whether this clone has the commit. It asks for the notes' files, which are needed next anyway, to save a git process. */
async function hasCode({ past }: Project, commit: string, manifest: Manifest): Promise<boolean> {
  const files = draftsOf(manifest).map(({ anchor }) => parseAnchor(anchor!).file);
  return (await Promise.all(files.map((file) => past.idAt(commit, file)))).some(Boolean);
}

/** ShadowFrog's manifest has no place for a preference, so its agents write them into the branch's shadow alone. */
async function preferencesAdded(project: Project, base: string, tip: string): Promise<Draft[]> {
  const [before, after] = await Promise.all([base, tip].map(async (commit) => {
    const bytes = await readOnBranch(project, commit, PREFERENCES_PATH);
    return parseNotes(PREFERENCES_PATH, decode(bytes)).notes;
  }));
  const old = new Set(before.map(({ text }) => claimKey(text)));
  return after.filter(({ text }) => !old.has(claimKey(text))).map(({ text, source }) => (
    { anchor: null, text, source: source === "exploration" ? "interaction" : source, via: "agent" }
  ));
}

async function prepareOne(project: Project, draft: Draft, op: string): Promise<Prepared> {
  const { anchor, dream } = draft;
  if (op.toLowerCase() !== "add") throw new UserError(`Its op is ${JSON.stringify(op)}, and only "add" is known.`);
  if (anchor === "") throw new UserError("It names no code.");
  if (anchor !== null && !anchor.includes("::")) {
    const { file } = parseAnchor(anchor);
    const isFile = (dream?.commit && await project.past.idAt(dream.commit, file)) || project.sources.get(file);
    if (!isFile) throw new UserError(`Its anchor is neither path::Symbol nor a file beside ${SHADOW_FOLDER}/.`);
  }
  return await prepare(project, draft);
}
