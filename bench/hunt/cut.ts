import { UserError } from "../../src/errors.ts";
import { statOf } from "../../src/files.ts";
import { git } from "../../src/git/run.ts";
import { commitBefore } from "./later.ts";

/** The git setting in which a cut repository keeps the commit that it was cut at. */
export const CUT_SETTING = "hunt.cut";

/** Makes a repository of a history up to a day. It has no later object, no tag, and no trace of where it came from. */
export async function cut(repo: string, day: string, folder: string): Promise<string> {
  if (statOf(folder)) throw new UserError(`${folder} is there already; name a new folder.`);
  const commit = await commitBefore(repo, day);
  Deno.mkdirSync(folder, { recursive: true });
  await git(folder, ["init", "-q", "--initial-branch=main"]);
  // A clone would copy every object; a fetch is sent only those that the commit leads to.
  const options = ["-q", "--no-tags", "--no-write-fetch-head", "--update-shallow"];
  await git(folder, ["-c", "protocol.version=2", "fetch", ...options, "--", repo, commit]);
  await git(folder, ["reset", "-q", "--hard", commit]);
  await git(folder, ["config", CUT_SETTING, commit]);
  return commit;
}
