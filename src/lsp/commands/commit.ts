import { UserError } from "../../errors.ts";
import { describeCommit } from "../../git/changes.ts";
import { isObjectId, resolveCommit } from "../../git/run.ts";
import { fixesAt } from "../../notes/past_fixes.ts";
import { anchorOf, type Call, showPage } from "./call.ts";

/** Opens a commit's message and diff. With no id, those of the latest fix here. */
export async function commit(call: Call): Promise<void> {
  const { project, project: { shadow } } = call;
  const id = call.argument.id ?? (await fixesAt(project, await anchorOf(call)))[0]?.commit;
  if (id === undefined) throw new UserError("History has no fix to this code.");
  const found = shadow.git && isObjectId(id) && await resolveCommit(shadow.root, id);
  if (!found) throw new UserError(`${JSON.stringify(id)} is no commit in this clone; check its id.`);
  await showPage(call, `${found.slice(0, 7)}.diff`, await describeCommit(shadow.root, found));
}
