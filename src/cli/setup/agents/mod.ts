import { readIfThere, realPathOf, statOf } from "../../../files.ts";
import type { Layout } from "../../../agents/agent.ts";
import { LAYOUTS } from "../../../agents/mod.ts";
import { findOnPath } from "../../../programs.ts";
import { Shadow } from "../../../store/shadow.ts";
import type { SetUp } from "../target.ts";
import { withInstructions, withPlugin, withTomlServer } from "./blocks.ts";
import { withHooks, withServer } from "./json.ts";
import { Plan } from "./plan.ts";

const SKILLS = ["reference", "init", "update", "dream", "meditate", "viewer"];

/** Sets up one repository for a coding agent. Nothing that it writes names a path of this machine. */
export const setUp: SetUp = (_context, target, { dryRun, remove, hooks, context }) => {
  const layout = LAYOUTS[target];
  const here = Shadow.around(".", ".");
  const root = here.git?.top ?? here.root;
  const plan = new Plan(root);
  const { hooksFile, mcpFile, skillsFolder, plugin } = layout;
  const ours = (name: string) => remove ? null : Deno.readTextFileSync(new URL(name, import.meta.url));
  const needed = remove ? neededByOthers(root, target) : new Set();
  const edit = (file: string, change: (text: string) => string) => {
    if (!needed.has(realPathOf(file, root))) plan.edit(file, change);
  };

  if (hooks) plan.edit(hooksFile, (text) => (plugin ? withPlugin : withHooks)(text, layout, remove));
  edit(mcpFile, (text) => (mcpFile.endsWith(".toml") ? withTomlServer : withServer)(text, layout, remove));
  if (context) {
    const { file, opening } = placeOfInstructions(root, layout);
    const instructions = ours("instructions.md");
    edit(file, (text) => withInstructions(text, file, instructions && opening + instructions));
  }
  for (const skill of SKILLS) edit(skillFile(skillsFolder, skill), () => ours(`skills/${skill}.md`) ?? "");

  const { changes } = plan;
  if (!dryRun) plan.apply();
  return Promise.resolve({ changes, notes: remove ? [] : adviceFor(root, layout) });
};

function skillFile(folder: string, skill: string): string {
  return `${folder}/shadow-ls-${skill}/SKILL.md`;
}

/** A file that held only our block would make the agent stop reading the team's instructions in its fallback. */
function placeOfInstructions(root: string, { instructionsFile, fallback }: Layout): { file: string; opening: string } {
  const plain = { file: instructionsFile, opening: "" };
  if (!fallback || realPathOf(instructionsFile, root) === realPathOf(fallback.file, root)) return plain;
  const [own, other] = [instructionsFile, fallback.file].map((file) => readIfThere(`${root}/${file}`));
  const teamsPartOf = (text: string | null, file: string) => withInstructions(text ?? "", file, null);
  const { file, include } = fallback;
  if (!include) return own === null && teamsPartOf(other, file).trim() ? { file, opening: "" } : plain;
  const teams = teamsPartOf(own, instructionsFile);
  const wasIncluded = own?.includes(include) && !teams.includes(include);
  const isNeeded = wasIncluded || (!teams.trim() && teamsPartOf(other, file).trim());
  return isNeeded ? { ...plain, opening: `${include}\n\n` } : plain;
}

/** The real paths of the files that other agents which are set up here use, under the same name or through a link. */
function neededByOthers(root: string, target: string): Set<string> {
  const real = (file: string) => realPathOf(file, root);
  const has = (file: string, text: string) => readIfThere(`${root}/${file}`)?.includes(text);
  const others = Object.entries(LAYOUTS).filter(([name, { hooksFile, mcpFile }]) =>
    name !== target && (has(hooksFile, `shadow-ls hook ${name}`) ||
      (real(mcpFile) !== real(LAYOUTS[target].mcpFile) && has(mcpFile, "shadow-ls")))
  );
  const files = others.flatMap(([, layout]) => [
    layout.mcpFile,
    placeOfInstructions(root, layout).file,
    ...SKILLS.map((skill) => skillFile(layout.skillsFolder, skill)),
  ]);
  return new Set(files.map(real));
}

function adviceFor(root: string, { hooksFile, approval }: Layout): string[] {
  // Copilot runs Claude's hooks too.
  const hookFiles = new Set([hooksFile, ".claude/settings.json", ".claude/settings.local.json", ...copilotHooks(root)]);
  const shadowFrogs = [...hookFiles].filter((file) =>
    /shadow-frog[\w-]*\.sh/.test(readIfThere(`${root}/${file}`) ?? "")
  );
  return [
    approval,
    ...findOnPath("shadow-ls")
      ? []
      : ["The agent starts shadow-ls by name, and it is not on PATH; install it with npm's -g."],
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
