import { UserError } from "../../errors.ts";
import { parentOf, realPathOf, statOf } from "../../files.ts";
import { oneLine } from "../../format/claim.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { FILE_LEVEL, printAnchor } from "../../format/anchor.ts";
import { check } from "../../check/mod.ts";
import { toDiscovery } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { listNotes } from "../../notes/list.ts";
import { allStored, assessMany, notesAbout, preferences } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { byTrust, isLive } from "../../notes/rank.ts";
import { placesOf } from "../../notes/stored.ts";
import { manyNotes } from "../../ops/core/answer.ts";
import status from "../../ops/status.ts";
import { asText } from "../check/formats.ts";
import { command } from "../command.ts";
import type { CliContext } from "../context.ts";
import { plain } from "../terminal.ts";

const VIEWS = ["summary", "search", "prefs", "labels", "recent", "top", "check-invariants"] as const;
const CUT = "\n(...)";

export default command({
  usage: ["[--summary | --search TEXT | --prefs | --labels LIST | --recent [N] | --top FILE | --check-invariants]"],
  input: {
    "summary": { help: "Counts, as `status` gives them (the default)" },
    "search": { value: "TEXT", help: "Every note whose text, path or symbol holds this text, in any case" },
    "prefs": { help: "The preferences" },
    "labels": { value: "LIST", help: "The notes with one of these labels" },
    "recent": { value: "[N]", type: "number", bare: "10", help: "The newest notes (10 by default)" },
    "top": { value: "FILE", help: "A file's most trusted live notes, in a few lines" },
    "top-labels": { value: "LIST", help: "The labels that --top takes (bug,security by default; empty for all)" },
    "top-limit": { value: "N", type: "number", least: 0, help: "How many notes --top gives (3 by default)" },
    "top-max-chars": {
      value: "N",
      type: "number",
      least: 0,
      help: "Where --top is cut (600 by default; 0 for nowhere)",
    },
    "check-invariants": { help: "What is broken in the shadow; exits 1 if anything is" },
    "shadow-dir": { value: "DIR", help: "The .shadow folder to read" },
  },
  examples: ["view --labels bug,security", "view --top oven/kiln.py --top-limit 5"],
  async run(context, flags) {
    const asked = VIEWS.filter((view) => flags[view] !== undefined);
    if (asked.length > 1) throw new UserError(`--${asked[0]} and --${asked[1]} are two views; ask for one at a time.`);
    const project = await context.project(rootOf(context.cwd, flags["shadow-dir"]));
    switch (asked[0] ?? "summary") {
      case "summary":
        return await status.run(context, { folder: project.shadow.root });
      case "search":
        return manyNotes({ notes: await holding(project, flags.search!) }, "No note matches.");
      case "prefs":
        return manyNotes({ notes: await preferences(project) }, "No preferences.");
      case "labels":
        return manyNotes(await listNotes(project, { label: wordsOf(flags.labels!) }));
      case "recent":
        return manyNotes(await listNotes(project, { recent: flags.recent }));
      case "top":
        return await reportTop(context, project, flags.top!, {
          labels: wordsOf(flags["top-labels"] ?? "bug,security"),
          limit: flags["top-limit"] ?? 3,
          maxChars: flags["top-max-chars"] ?? 600,
        });
      case "check-invariants": {
        const findings = (await check(project)).filter(({ code }) => code === "format");
        context.report({ findings }, () => asText(findings) || "The shadow's invariants hold.");
        return findings.length > 0 ? 1 : 0;
      }
    }
  },
});

function rootOf(cwd: string, folder?: string): string {
  if (folder === undefined) return ".";
  const path = realPathOf(folder, cwd);
  if (path.endsWith(`/${SHADOW_FOLDER}`) && statOf(path)?.isDirectory) return parentOf(path)!;
  throw new UserError(`${JSON.stringify(folder)} is no ${SHADOW_FOLDER} folder; give the path of one.`);
}

function wordsOf(list: string): string[] {
  return list.toLowerCase().match(/[^\s,]+/g) ?? [];
}

function holding(project: Project, text: string): Promise<Note[]> {
  const found = allStored(project).filter((note) =>
    [note.text, note.path, ...placesOf(note).map(printAnchor)].some((part) =>
      part.toLowerCase().includes(text.toLowerCase())
    )
  );
  return assessMany(project, found);
}

/** Scripts read this view, so its lines have the shape of ShadowFrog's. As there, the path may be from the shadow's root. */
async function reportTop(
  context: CliContext,
  project: Project,
  path: string,
  { labels, limit, maxChars }: { labels: string[]; limit: number; maxChars: number },
): Promise<void> {
  const real = realPathOf(path, context.cwd);
  const file = (statOf(real) && project.shadow.relative(real)) || path.replace(/^\.\//, "");
  const notes = (await notesAbout(project, file)).filter((note) =>
    isLive(note) && (note.anchor?.file ?? file) === file &&
    (labels.length === 0 || note.labels.some((label) => labels.includes(label)))
  ).sort(byTrust);
  const shown = notes.slice(0, limit);
  context.report({ discoveries: shown.map(toDiscovery), total: notes.length }, () => {
    if (notes.length === 0) return plain(`No actionable discoveries for ${file}.`);
    const lines = shown.map(({ labels, symbol, anchor, path, status, text }) =>
      `- [${labels}] \`${anchor ? symbol ?? FILE_LEVEL : path}\` (${status}): ${oneLine(text)}`
    );
    const text = plain(
      [`Top ${shown.length} of ${notes.length} actionable discoveries for ${file}:`, ...lines].join("\n"),
    );
    return maxChars === 0 || text.length <= maxChars
      ? text
      : text.slice(0, Math.max(0, maxChars - CUT.length)).toWellFormed() + CUT;
  });
}
