/** Whether the program starts, and what the user sees while it does not. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, Disposable, ProgressLocation, window } from "vscode";
import manifest from "../package.json" with { type: "json" };

const run = promisify(execFile);
/** The first start bundles the program's packages. */
const PATIENCE_MS = 120_000;

/** Why a program cannot serve, with the cure; null if it can. The client's own attempt would raise an error at each step. */
export async function problemWith(program: string): Promise<string | null> {
  try {
    await run(program, ["--version"], { timeout: PATIENCE_MS });
    return null;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cure = "install shadow-ls, or set shadow.path in your user settings.";
    const said = lastLineOf(error);
    if (said.startsWith("shadow-ls: ")) return said.replace(":", " does not start:");
    return `${program} does not start (${code === "ENOENT" ? "it is not found" : said || code}); ${cure}`;
  }
}

/** Says what is wrong, and again at each command, until it is disposed. `own` commands have a handler already. */
export function showProblem(problem: string, own: string[]): Disposable {
  const names = manifest.contributes.commands.map(({ command }) => command).filter((name) => !own.includes(name));
  tell(problem);
  return Disposable.from(...names.map((name) => commands.registerCommand(name, () => void tell(problem))));
}

/** An error with buttons stays until it is closed, and takes the place of its like. */
async function tell(problem: string): Promise<void> {
  const folder = /run 'npm install' in (.+)\.$/.exec(problem)?.[1];
  const answer = await window.showErrorMessage(problem, folder ? "Run npm install" : "Open the Setting", "Try Again");
  if (!answer) return;
  if (answer === "Open the Setting") {
    return await commands.executeCommand("workbench.action.openSettings", "shadow.path");
  }
  if (answer === "Run npm install") await install(folder!);
  await commands.executeCommand("shadow.restart");
}

async function install(cwd: string): Promise<void> {
  const progress = { location: ProgressLocation.Notification, title: `Running npm install in ${cwd}` };
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  try {
    await window.withProgress(progress, () => run("npm", args, { cwd }));
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    window.showErrorMessage(`npm install failed: ${stderr || message}`);
  }
}

function lastLineOf(error: unknown): string {
  return (error as { stderr?: string }).stderr?.trim().split("\n").at(-1) ?? "";
}
