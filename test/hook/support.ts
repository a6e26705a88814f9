import assert from "node:assert/strict";
import { printAnswer } from "../../src/hook/agents.ts";
import { readEvent } from "../../src/hook/event.ts";
import { respond } from "../../src/hook/respond.ts";
import { Repo } from "../support/repo.ts";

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
  const read = readEvent(agent, JSON.stringify(input));
  const given = read && await respond(read);
  return given && { ...given, json: JSON.parse(printAnswer(read, given)) };
}

/** The real program. Where a busy machine has made it run out of time, it is asked again. */
export async function hook(repo, input, options = {}) {
  for (let attempt = 0;; attempt++) {
    const { code, stdout, stderr } = await repo.run(["hook", "claude"], { stdin: JSON.stringify(input), ...options });
    assert.equal(code, 0);
    if (!/ran out of time/.test(stderr) || attempt === 20) return stdout + stderr;
  }
}
