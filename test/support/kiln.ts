/** A small Python project that many tests share. */
import { record } from "../../src/notes/write/record.ts";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";

export const KILN = {
  "oven/kiln.py": `LIMIT = 1300


class Kiln:
    def fire(self, heat):
        if heat > LIMIT:
            raise ValueError("too hot")
        return heat

    def cool(self):
        return 0
`,
  "oven/ramp.py": "def plan(steps):\n    return sorted(steps)\n",
  "ui/dial.py": "class Dial:\n    def set(self, value):\n        self.value = value\n",
};

/** The project of a `Repo`, in this process. Each call starts with empty memory, as a command does. */
export function projectOf(repo, overrides = undefined) {
  return openProject(new Shadow(repo.root), { overrides });
}

export async function note(repo, anchor, text, more = {}) {
  return await record(await projectOf(repo), { anchor, text, ...more }, { by: more.via ?? "person" });
}

/** A per-file shadow with these lines between its header and its Cross-References. */
export function shadowOf(file, ...lines) {
  const body = [
    `# Shadow: ${file}`,
    "",
    ...lines,
    "",
    "## Cross-References",
    "",
    "_No cross-cutting discoveries yet._",
  ];
  return { [`.shadow/${file}.md`]: `${body.join("\n")}\n` };
}

export function crossOf(slug, text, refs, metadata = "verified, source: exploration") {
  const list = refs.map((ref) => `- \`${ref}\``).join("\n");
  const body = `# ${slug}\n\n**Category**: contract\n**Refs**:\n${list}\n\n**Discovery**: ${text}\n\n_(${metadata})_\n`;
  return { [`.shadow/_cross/${slug}.md`]: body };
}
