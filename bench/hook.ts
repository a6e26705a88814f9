/** An agent's hook as a whole process, on Django with 35,000 notes. Each run is a new session, so nothing is spared. */
import { join } from "node:path";
import { resolveSymbol } from "../src/format/anchor.ts";
import { mayGuard } from "../src/notes/guard.ts";
import { storedAbout } from "../src/notes/find.ts";
import { openProject } from "../src/notes/project.ts";
import { Shadow } from "../src/store/shadow.ts";
import { django, FILE_WITHOUT_NOTES, LARGE_FILE } from "./support/django.ts";
import { floor, inFloors, LAUNCHER, percentile, printRows, type Row, timeProcess } from "./support/measure.ts";

const HOOK = [LAUNCHER, "hook", "claude"];
const ROUNDS = 7;

/** With a `scale`, also how much slower each case is in a repository of that many times the size. */
export async function measure(scale = 1): Promise<Row[]> {
  const small = await django();
  const roots = scale > 1 ? [small, await django({ scale })] : [small];
  const rows: Row[] = [];
  for (
    const [what, file, most] of [
      ["Hook, a file with no notes", FILE_WITHOUT_NOTES, 2],
      ["Hook, denying an edit in a 2,000-line file", LARGE_FILE, 4.4],
    ] as const
  ) {
    const events = await Array.fromAsync(roots, (root) => editEvent(root, file));
    const units: number[] = [];
    const times: number[][] = roots.map(() => []);
    // In turns, so that a change in the machine's load touches all alike.
    for (let round = 0; round < ROUNDS; round++) {
      units.push(await floor());
      for (const [index, stdin] of events.entries()) times[index].push(await timeProcess(HOOK, { stdin, runs: 5 }));
    }
    const [time, scaled] = times.map((values) => percentile(values, 0.5));
    rows.push(inFloors(what, time, percentile(units, 0.5), most));
    if (scale === 1) continue;
    const measured = `${scaled.toFixed(0)} ms, ${(scaled / time).toFixed(2)} times`;
    rows.push({
      what: `${what}, at ${scale} times the size`,
      measured,
      target: "1.2 times",
      met: scaled / time <= 1.2,
    });
  }
  return rows;
}

/** Adds a statement to a guarded function in the middle of the file, or with none to the file's last function. */
async function editEvent(root: string, file: string): Promise<() => string> {
  const project = await openProject(new Shadow(root));
  const source = project.sources.get(file)!;
  const { symbols } = await source.outline();
  const lines = source.text.split("\n");
  const guarded = storedAbout(project, file).filter((note) => mayGuard(note) && note.anchor?.file === file)
    .flatMap((note) => resolveSymbol(symbols, note.anchor!.symbol!)).filter(({ kind }) => kind === "method");
  const { start, end } = (guarded[guarded.length >> 1] ?? symbols.at(-1)).range;
  const old_string = lines.slice(start.line, end.line + 1).join("\n");
  const new_string = `${old_string}\n${" ".repeat(start.character + 4)}print(1)`;
  const event = () =>
    JSON.stringify({
      session_id: crypto.randomUUID(),
      cwd: root,
      hook_event_name: "PreToolUse",
      tool_name: "Edit",
      tool_input: { file_path: join(root, file), old_string, new_string },
    });
  // The first runs fill the caches. A hook that gives up is quick too, so the answer is checked.
  let answer = await answerTo(event());
  for (let tries = 0; tries < 20 && answer.includes("ran out of time"); tries++) answer = await answerTo(event());
  if (guarded.length > 0 ? !answer.includes('"deny"') : answer !== "") {
    throw new Error(`For ${file}, it said: ${answer}`);
  }
  return event;
}

async function answerTo(event: string): Promise<string> {
  const child = new Deno.Command(HOOK[0], { args: HOOK.slice(1), stdin: "piped", stdout: "piped", stderr: "piped" })
    .spawn();
  await new Blob([event]).stream().pipeTo(child.stdin);
  const { stdout, stderr } = await child.output();
  return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
}

if (import.meta.main) printRows(await measure(Number(Deno.args[0] ?? 1)));
