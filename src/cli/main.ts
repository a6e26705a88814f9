import manifest from "../../package.json" with { type: "json" };
import { messageOf, UserError } from "../errors.ts";
import { statOf } from "../files.ts";
import { parseArguments } from "./arguments.ts";
import { CliContext } from "./context.ts";
import { helpFor, overview } from "./help.ts";
import { isCommand, loadCommand, SUMMARIES } from "./table.ts";
import { clearProgress, print, warn } from "./terminal.ts";

/** Runs a command line, and gives its exit code. */
export async function runCli(argv: string[]): Promise<number> {
  try {
    return await dispatch(argv) ?? 0;
  } catch (error) {
    const cure = error instanceof UserError ? "" : "; set SHADOW_LS_DEBUG=1 to see where.";
    warn(messageOf(error) + cure);
    if (Deno.env.get("SHADOW_LS_DEBUG")) console.error(error);
    return 2;
  } finally {
    clearProgress();
  }
}

async function dispatch([name, ...rest]: string[]): Promise<number | void> {
  if (name === "-C") {
    if (!rest[0] || !statOf(rest[0])?.isDirectory) {
      throw new UserError(`-C needs a folder, and ${JSON.stringify(rest[0] ?? "")} is none.`);
    }
    Deno.chdir(rest[0]);
    return await dispatch(rest.slice(1));
  }
  if (name === "--version" || name === "-V") return print(`shadow-ls ${manifest.version}`);
  if (name === "help" && rest.length > 0) return await dispatch([rest[0], "--help"]);
  if (name === "help" || name === "--help" || name === "-h") return print(overview());
  // Editors start a server with no command.
  if (name === undefined || name === "--stdio") {
    return Deno.stdin.isTerminal() ? print(overview()) : await dispatch(["serve", ...rest]);
  }
  if (!isCommand(name)) {
    const near = [...SUMMARIES.keys()].filter((known) => known.slice(0, 3) === name.slice(0, 3));
    const cure = near.length > 0 ? `did you mean ${near.join(" or ")}?` : "`shadow-ls --help` lists them.";
    throw new UserError(`${JSON.stringify(name)} is no command; ${cure}`);
  }

  const command = await loadCommand(name);
  const { input, help, json } = parseArguments(name, command, rest);
  if (help) return print(helpFor(name, command));
  for (const [key, { stdin }] of Object.entries(command.input)) {
    if (stdin && input[key] === "-") input[key] = await new Response(Deno.stdin.readable).text();
  }
  await using context = new CliContext(Deno.cwd(), json);
  const result = await command.run(context, input);
  return typeof result === "object" ? await context.show(result) : result;
}
