import assert from "node:assert/strict";
import { readEvent } from "../../src/hook/event.ts";
import { respond } from "../../src/hook/respond.ts";
import { CHECKOUT, Repo } from "../support/repo.ts";

export const KILN = `class Kiln:
    def fire(self, heat):
        # Ramp up.
        return heat * 2

    def cool(self, heat):
        return heat - 1


def glaze():
    return "blue"
`;

/** A shadow file, from `{ symbol: [[text, metadata]] }`. */
export function shadowOf(sections) {
  return Object.entries(sections).map(([symbol, notes]) =>
    `## ${symbol === "File-Level" ? symbol : `\`${symbol}\``}\n\n` +
    notes.map(([text, metadata]) => `- ${text}\n  _(${metadata})_\n`).join("")
  ).join("\n");
}

export const BUG = "verified, source: exploration, labels: [bug]";
export const USER = "verified, source: user";

export function kiln(sections = { "Kiln.fire": [["A second call restarts the ramp.", BUG]] }, files = {}) {
  return Repo.create({ "oven/kiln.py": KILN, ".shadow/oven/kiln.py.md": shadowOf(sections), ...files });
}

export const FIRE = { file_path: "oven/kiln.py", old_string: "heat * 2", new_string: "heat * 3" };

/** An event in Claude's shape. */
export function event(repo, name, more = {}) {
  return { session_id: "one", cwd: repo.root, hook_event_name: name, ...more };
}

export function editEvent(repo, tool_input = FIRE, more = {}) {
  return event(repo, "PreToolUse", { tool_name: "Edit", tool_input, ...more });
}

export function readingEvent(repo, tool_input, more = {}) {
  return event(repo, "PostToolUse", { tool_name: "Read", tool_input, ...more });
}

/** The hook's answer, without its process and so without its deadline, which a busy machine could miss. */
export async function answer(input, agent = "claude") {
  const read = await readEvent(agent, JSON.stringify(input));
  const given = read && await respond(read);
  return given && { ...given, json: JSON.parse(read.print(given)) };
}

/** What the hook prints as a process of its own, with all the time that it needs. */
export async function hook(repo, input, { cwd = ".", env = {}, pluginsMs = 300_000 } = {}) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "-q", "--config", `${CHECKOUT}/deno.json`, `${CHECKOUT}/test/hook/patient.ts`, `${pluginsMs}`],
    cwd: `${repo.root}/${cwd}`,
    env: { ...repo.env, DENO_NO_PACKAGE_JSON: "1", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await new Blob([JSON.stringify(input)]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await child.output();
  assert.equal(code, 0);
  return await new Blob([stdout, stderr]).text();
}
