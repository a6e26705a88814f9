/** The copy of a linked repository on this machine. Only `link` calls this. */
import { GitError, messageOf, UserError } from "../../errors.ts";
import { parentOf, statOf } from "../../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../../format/paths.ts";
import { contentsOf, fetchTip, type RemoteFile } from "../../git/copy.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import { fitsOnDisk } from "../../store/shadow.ts";
import { hasGrammar } from "../../symbols/registry.ts";

const NOTES = /^\.shadow\/(?!_dreams\/).*\.(?:md|jsonl)$/;
const MANIFESTS =
  /(?:^|\/)(?:package\.json|[jt]sconfig.*\.json|pnpm-workspace\.yaml|go\.(?:mod|work)|(?:Cargo|pyproject)\.toml|pom\.xml|build\.gradle.*)$/;

/** Its notes, and the code and manifests that say what they are on. */
function isKept({ path, size }: RemoteFile): boolean {
  if (!isSafePath(path)) return false;
  if (path.startsWith(`${SHADOW_FOLDER}/`)) return NOTES.test(path) && size <= LIMITS.shadowFileBytes;
  return (hasGrammar(path) || MANIFESTS.test(path)) && size <= LIMITS.sourceBytes;
}

/** Replaces `folder` with the repository's files of today. Where that fails, the last copy stays. */
export async function fetchCopy(url: string, folder: string, signal?: AbortSignal): Promise<void> {
  Deno.mkdirSync(parentOf(folder)!, { recursive: true });
  const scratch = Deno.makeTempDirSync({ dir: parentOf(folder)!, prefix: "fetching-" });
  const [store, copy] = [`${scratch}/git`, `${scratch}/new`];
  try {
    Deno.mkdirSync(store);
    const all = await fetchTip(store, url, signal);
    if (!all.some(({ path }) => path.startsWith(`${SHADOW_FOLDER}/`))) {
      throw new UserError(`${url} has no ${SHADOW_FOLDER}/ on its default branch; commit one there.`);
    }
    const files = all.filter((file) => isKept(file) && fitsOnDisk(`${copy}/${file.path}`));
    refuseOversized(url, files.reduce((total, { size }) => total + size, 0), LIMITS.linkedBytes);
    Deno.mkdirSync(`${copy}/${SHADOW_FOLDER}`, { recursive: true });
    for await (const [path, bytes] of contentsOf(store, files)) {
      Deno.mkdirSync(parentOf(`${copy}/${path}`)!, { recursive: true });
      Deno.writeFileSync(`${copy}/${path}`, bytes);
    }
    if (statOf(folder)) Deno.renameSync(folder, `${scratch}/old`);
    Deno.renameSync(copy, folder);
  } catch (error) {
    if (error instanceof UserError && !(error instanceof GitError)) throw error;
    throw new UserError(`${url} could not be fetched: ${messageOf(error)}`, { cause: error });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
