import { git } from "../../src/git/run.ts";
import { openProject, type Project } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";

/** A throwaway clone that shares a repository's objects, so that no cache is written into the repository itself. */
export async function openClone(repo: string): Promise<{ project: Project; root: string } & AsyncDisposable> {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "shadow-bench-" }));
  await git(root, ["clone", "-q", "--shared", "--no-checkout", "--", repo, "."]);
  const project = await openProject(new Shadow(root));
  return {
    project,
    root,
    async [Symbol.asyncDispose]() {
      await project.close();
      await Deno.remove(root, { recursive: true });
    },
  };
}
