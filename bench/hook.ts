/** An agent's hook as a whole process, on Django with 35,000 notes. Each run is a new session, so nothing is spared. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { djangoCopy, LARGE_FILE } from "./support/django.ts";
import { besideFrog, FROG } from "./support/frog.ts";
import { floor, inFloors, inTurns, LAUNCHER, printRows, type Row, timeProcess } from "./support/measure.ts";
import { SMALL_EDITS, timeSmallEdit } from "./support/timings.ts";

const WHAT = "Hook, on a whole-file write that changes many functions of a 2,000-line file";
const PARSED = "Hook, on such a write that also adds a function and a call, so that it is parsed";
/** One method in so many is changed. */
const EVERY = 4;

export async function measure(): Promise<Row[]> {
  using copy = await djangoCopy();
  const { root } = copy;
  const env = { XDG_STATE_HOME: join(root, "../state") };
  const stdin = writeEvents(root);
  const parsed = writeEvents(root, "\n\ndef added():\n    return Query(None)\n");
  const ours = (stdin: () => string, prints = /"deny"/) =>
    timeProcess([LAUNCHER, "hook", "claude"], { cwd: root, env, stdin, runs: 1, warmUps: 0, prints });
  // It tells a session of a file once, and remembers that in this folder.
  const theirs = () =>
    timeProcess(FROG!.hook, {
      cwd: root,
      env: { PATH: FROG!.path, SHADOWFROG_TMP_DIR: Deno.makeTempDirSync({ dir: join(root, "..") }) },
      stdin,
      runs: 1,
      warmUps: 0,
      prints: /Actionable discoveries/,
    });
  const all = async (where: string, most?: number) => {
    const [plain, withCall, ...frog] = await inTurns(15, [
      () => ours(stdin),
      () => ours(parsed),
      ...FROG ? [theirs] : [],
    ]);
    const rows = [besideFrog(WHAT + where, [plain, ...frog], most), besideFrog(PARSED + where, [withCall, ...frog])];
    for (const { what, file, floors } of SMALL_EDITS) {
      rows.push(inFloors(what + where, await timeSmallEdit(root, file), await floor(), floors));
    }
    return rows;
  };

  // The first runs fill the caches, and may give up.
  for (let run = 0; run < 5; run++) await ours(parsed, /^/);
  const alone = await all(", where the agent runs no MCP server of ours");
  await using _server = new Deno.Command(LAUNCHER, { args: ["mcp"], cwd: root, env, stdin: "piped" }).spawn();
  while (!existsSync(`${env.XDG_STATE_HOME}/shadow-ls/hooks`)) await new Promise((resolve) => setTimeout(resolve, 200));
  return [...await all("", 0.25), ...alone];
}

/** Each event adds a statement to the same methods, and no two have the same text. */
function writeEvents(root: string, ending = ""): () => string {
  const file_path = join(root, LARGE_FILE);
  const text = Deno.readTextFileSync(file_path);
  let events = 0;
  return () => {
    let methods = 0;
    events++;
    const content = text.replace(
      /^ {4}def \w+\(.*\):\n(?: {8}"""[^]*?"""\n)?/gm,
      (head) => methods++ % EVERY === 0 ? `${head}        edited = ${events}\n` : head,
    );
    const tool = { tool_name: "Write", tool_input: { file_path, content: content + ending } };
    return JSON.stringify({ session_id: crypto.randomUUID(), cwd: root, hook_event_name: "PreToolUse", ...tool });
  };
}

if (import.meta.main) printRows(await measure());
