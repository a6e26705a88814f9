/** Committing and pushing. A dream with a `security` note holds a working exploit, and goes nowhere unless told to. */
import { UserError } from "../../errors.ts";
import { DREAM_INDEX_PATH } from "../../format/dream_index.ts";
import { DREAMS_FOLDER, SHADOW_FOLDER } from "../../format/paths.ts";
import { commitFolder, uncommittedFiles, unpushedFiles } from "../../git/commit.ts";
import { currentBranch, isIgnored, operationUnderWay, pushBranch, pushRemote } from "../../git/refs.ts";
import { resolveCommit } from "../../git/run.ts";
import type { Project } from "../../notes/project.ts";
import type { Shadow } from "../../store/shadow.ts";
import { transact, Transaction } from "../../store/transaction.ts";
import { hasSecurityNote, parseManifest } from "../archive/manifest.ts";
import { decode } from "../../text.ts";
import type { ReconcileOptions, Reconciliation } from "./types.ts";
import { dreamsToHold, withhold } from "./withhold.ts";

export interface Push {
  /** The remote that the branch went to; null where it stayed here. */
  pushed: string | null;
  /** The dreams with a `security` note that kept it here: its own, or ones that it builds on. */
  heldBack: string[];
}

/** Refuses before anything is merged. */
export async function checkPublishable(shadow: Shadow, { push }: ReconcileOptions): Promise<void> {
  const operation = operationUnderWay(shadow.git!);
  if (operation) {
    throw new UserError(`A ${operation} is under way; finish it, or reconcile without --commit and --push.`);
  }
  if (!await resolveCommit(shadow.root, "HEAD")) throw new UserError("This branch has no commit yet; make one first.");
  if (!push) return;
  const branch = await currentBranch(shadow.root);
  if (!branch) throw new UserError("HEAD is detached, so there is no branch to push; switch to one.");
  await remoteFor(shadow, branch);
}

export async function publish(
  project: Project,
  { push, publishSecurity }: ReconcileOptions,
): Promise<Pick<Reconciliation, "commit" | "pushed" | "heldBack">> {
  const { shadow } = project;
  if (await isIgnored(shadow.root, `${SHADOW_FOLDER}/${DREAM_INDEX_PATH}`)) {
    project.warn(`Git ignores ${SHADOW_FOLDER}/, so nothing was committed or pushed.`);
    return { commit: null, pushed: null, heldBack: [] };
  }
  // Under the lock, so that no change is committed in part.
  const { commit, held } = await transact(shadow, () => commitShadow(project, publishSecurity));
  const branch = push && await currentBranch(shadow.root);
  const { pushed = null, heldBack = [] } = branch ? await pushDream(project, branch, { publishSecurity }) : {};
  return { commit, pushed, heldBack: [...new Set([...held, ...heldBack])] };
}

async function commitShadow(project: Project, publishSecurity = false) {
  const { shadow } = project;
  const files = await uncommittedFiles(shadow.root, SHADOW_FOLDER);
  const paths = files.map((file) => file.slice(SHADOW_FOLDER.length + 1));
  const held = publishSecurity ? [] : await dreamsToHold(project, paths);
  const draft = new Transaction(shadow);
  if (held.length > 0) await withhold(project, draft, held, paths);
  const instead = new Map([...draft.changes()].map(([path, bytes]) => [`${SHADOW_FOLDER}/${path}`, bytes]));
  const ids = files.filter((file) => !instead.has(file)).flatMap((file) => dreamOfManifest(file) ?? []);
  const subject = ids.length === 0 ? "Update the shadow" : `Reconcile ${ids.length} dream${ids.length > 1 ? "s" : ""}`;
  const message = `${[subject, ids.join("\n")].filter(Boolean).join("\n\n")}\n`;
  const commit = files.length > 0
    ? await commitFolder(shadow.root, { folder: SHADOW_FOLDER, files, instead, message })
    : null;
  return { commit, held };
}

/** Pushes a local branch, unless that would be the first to take a dream with a `security` note to the remote. */
export async function pushDream(
  project: Project,
  branch: string,
  options: { publishSecurity?: boolean; remote?: string } = {},
): Promise<Push> {
  const { shadow } = project;
  const { publishSecurity } = options;
  const [remote, tip] = await Promise.all([
    options.remote ?? remoteFor(shadow, branch),
    resolveCommit(shadow.root, `refs/heads/${branch}`),
  ]);
  if (!tip) throw new UserError(`There is no local branch ${branch} to push.`);
  const heldBack = publishSecurity ? [] : await unpublishedExploits(project, remote, tip);
  if (heldBack.length > 0) return { pushed: null, heldBack };
  await pushBranch(shadow.root, remote, { name: branch, tip });
  return { pushed: remote, heldBack };
}

export async function remoteFor({ root }: Shadow, branch: string): Promise<string> {
  const remote = await pushRemote(root, branch);
  if (remote) return remote;
  throw new UserError("This repository has no remote to push to; add one, or leave out --push.");
}

async function unpublishedExploits({ shadow, past }: Project, remote: string, tip: string): Promise<string[]> {
  const files = await unpushedFiles(shadow.root, remote, tip, `${SHADOW_FOLDER}/${DREAMS_FOLDER}`);
  const ids = await Promise.all(files.map(async ({ blob, path }) => {
    const id = dreamOfManifest(path);
    const bytes = id && await past.read(blob);
    return bytes && mayHoldExploit(id, bytes) ? [id] : [];
  }));
  return [...new Set(ids.flat())].sort();
}

function mayHoldExploit(id: string, manifest: Uint8Array): boolean {
  try {
    return hasSecurityNote(parseManifest(id, manifest));
  } catch {
    return /security/i.test(decode(manifest));
  }
}

function dreamOfManifest(path: string): string | undefined {
  return /(?:^|\/)_dreams\/([^/]+)\/manifest\.json$/.exec(path)?.[1];
}
