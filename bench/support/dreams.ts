/** A large archive of made-up dreams. Their notes are filler, and are not put into the shadow files. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { artifactPath, ARTIFACTS, MANIFEST_VERSION } from "../../src/dream/archive/manifest.ts";
import type { Receipt } from "../../src/dream/types.ts";
import { DREAM_INDEX_PATH, type DreamRow, putRows } from "../../src/format/dream_index.ts";
import { DREAMS_FOLDER, SHADOW_FOLDER } from "../../src/format/paths.ts";
import { DREAM_CATEGORIES } from "../../src/format/vocabulary.ts";
import { git, gitFields } from "../../src/git/run.ts";
import { fillerNote, identifiersIn } from "./filler.ts";
import { Random } from "./random.ts";

const HOUR = 3_600_000;
const SECTIONS = ["Motivation", "Hypothesis", "Implementation", "Evaluation", "Takeaways"];

/** Each has three receipts, a report of 20 sentences and a patch of 100 lines. Half build on a recent dream. */
export async function addArchivedDreams(root: string, count: number): Promise<void> {
  const random = new Random(2);
  const rows: DreamRow[] = [];
  const shadow = join(root, SHADOW_FOLDER);
  const files = (await gitFields(root, ["ls-files", "-z"])).filter((file) => file.endsWith(".py"));
  const base = await git(root, ["rev-parse", "HEAD"]);
  while (rows.length < count) {
    const file = random.pick(files);
    const text = Deno.readTextFileSync(join(root, file));
    const lines = text.split("\n");
    if (lines.length < 100) continue;
    const words = identifiersIn(text);
    const sentence = () => fillerNote(random, words);
    const at = new Date(Date.now() - (count - rows.length) * HOUR).toISOString();
    const id = `${at.replace(/[-:]|\.\d+/g, "").replace("T", "-")}-bench-${rows.length}`;
    const parent = rows.length > 0 && random.next() < 0.5 ? random.pick(rows.slice(-12)) : null;
    const row: DreamRow = {
      id,
      category: parent && random.next() < 0.7 ? parent.category : random.pick(DREAM_CATEGORIES),
      verdict: random.next() < 0.15 ? "dead_end" : "useful",
      title: sentence(),
      branch: `dream/django/${id}`,
      parent: parent?.branch ?? "main",
      tip: "unknown",
    };
    const receipt: Receipt = {
      version: 1,
      anchor: file,
      command: "python3 probe.py",
      files: { "probe.py": lines.slice(0, 25).join("\n") },
      on: "base",
      commit: base,
      exitCode: 0,
      output: sentence(),
      durationMs: 400,
      tripwire: "reached",
      sandbox: "none",
      agent: "command",
      at,
    };
    const skipped = random.next() < 0.1 ? [{ target: random.pick(files), reason: "No test reaches it." }] : [];
    const manifest = {
      dream_id: id,
      branch: row.branch,
      parent_branch: row.parent,
      category: row.category,
      verdict: row.verdict,
      title: row.title,
      discoveries: Array.from({ length: 3 }, () => ({ anchor: file, text: sentence(), receipt })),
      shadow_ls: { version: MANIFEST_VERSION, base, start: base, agent: "command", targets: [file], skipped },
    };
    const sections = SECTIONS.map((name) => `## ${name}\n\n${Array.from({ length: 4 }, sentence).join(" ")}\n`);
    const artifacts = {
      "manifest.json": JSON.stringify(manifest, null, 2),
      "report.md": [`# ${row.title}\n`, ...sections].join("\n"),
      "patch.diff": `--- /dev/null\n+++ b/trial.py\n@@ -0,0 +1,100 @@\n+${lines.slice(0, 100).join("\n+")}\n`,
    };
    mkdirSync(join(shadow, DREAMS_FOLDER, id), { recursive: true });
    for (const name of ARTIFACTS) Deno.writeTextFileSync(join(shadow, artifactPath(id, name)), artifacts[name]);
    rows.push(row);
  }
  Deno.writeTextFileSync(join(shadow, DREAM_INDEX_PATH), putRows(null, rows));
}
