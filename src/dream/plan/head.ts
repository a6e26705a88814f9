import { UserError } from "../../errors.ts";
import type { Project } from "../../notes/project.ts";

/** The commit that new dreams start from. */
export async function headToDreamOn({ shadow, past }: Project): Promise<string> {
  if (!shadow.git) throw new UserError(`${shadow.root} is not in a git repository; run git init and commit the code.`);
  const head = await past.head();
  if (!head) throw new UserError("This repository has no commit yet; commit the code first.");
  return head;
}
