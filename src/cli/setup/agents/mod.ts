import { readIfThere, statOf } from "../../../files.ts";
import type { Layout } from "../../../agents/agent.ts";
import { LAYOUTS } from "../../../agents/mod.ts";
import { Shadow } from "../../../store/shadow.ts";
import type { SetUp } from "../target.ts";
import { withInstructions, withTomlServer } from "./blocks.ts";
import { withHooks, withServer } from "./json.ts";
import { Plan } from "./plan.ts";

const SKILLS = ["reference", "init", "update", "dream", "meditate", "viewer"];

/** Sets up one repository for a coding agent. Nothing that it writes names a path of this machine. */
export const setUp: SetUp = (_context, target, { dryRun, remove, hooks, context }) => {
  const layout = LAYOUTS[target];
  const here = Shadow.around(".", ".");
  const root = here.git?.top ?? here.root;
  const plan = new Plan(root);
  const { hooksFile, mcpFile, instructionsFile, skillsFolder } = layout;
  const ours = (name: string) => remove ? null : Deno.readTextFileSync(new URL(name, import.meta.url));

  if (hooks) plan.edit(hooksFile, (text) => withHooks(text, layout, remove));
  plan.edit(mcpFile, (text) => (mcpFile.endsWith(".toml") ? withTomlServer : withServer)(text, layout, remove));
  if (context) plan.edit(instructionsFile, (text) => withInstructions(text, instructionsFile, ours("instructions.md")));
  for (const skill of SKILLS) {
    plan.edit(`${skillsFolder}/shadow-ls-${skill}/SKILL.md`, () => ours(`skills/${skill}.md`) ?? "");
  }

  const { changes } = plan;
  if (!dryRun) plan.apply();
  return Promise.resolve({ changes, notes: remove ? [] : adviceFor(root, layout) });
};

function adviceFor(root: string, { hooksFile, approval }: Layout): string[] {
  const isOnPath = Deno.env.get("PATH")?.split(":").some((folder) => statOf(`${folder}/shadow-ls`));
  // Copilot runs Claude's hooks too.
  const hookFiles = new Set([hooksFile, ".claude/settings.json", ".claude/settings.local.json", ...copilotHooks(root)]);
  const shadowFrogs = [...hookFiles].filter((file) =>
    /shadow-frog[\w-]*\.sh/.test(readIfThere(`${root}/${file}`) ?? "")
  );
  return [
    approval,
    ...isOnPath ? [] : ["The agent starts shadow-ls by name, and it is not on PATH; install it with npm's -g."],
    ...shadowFrogs.map((file) =>
      `ShadowFrog's hooks are in ${file}, and were left there; take them out, or the agent sees notes twice.`
    ),
  ];
}

function copilotHooks(root: string): string[] {
  const folder = ".github/hooks";
  if (!statOf(`${root}/${folder}`)?.isDirectory) return [];
  return [...Deno.readDirSync(`${root}/${folder}`)].map(({ name }) => `${folder}/${name}`).sort();
}
