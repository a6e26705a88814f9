import { lazy } from "./lazy.ts";

// A hook is a new process before each of an agent's edits, so it does without the command line's machinery.
if (Deno.args[0] === "hook" && !Deno.args.includes("--help")) {
  await (await lazy<typeof import("./hook/main.ts")>("./hook/main.ts", import.meta)).runHook(Deno.args.slice(1));
} else {
  Deno.exit(await (await lazy<typeof import("./cli/main.ts")>("./cli/main.ts", import.meta)).runCli(Deno.args));
}
