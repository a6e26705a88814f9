import { listDreams } from "../dream/archive/list.ts";
import { describeProgress, runningCampaigns, startedDreams } from "../dream/campaign/mod.ts";
import { readyFixes } from "../dream/fix/ready.ts";
import { type Census, takeCensus } from "../upkeep/census.ts";
import type { Project } from "../notes/project.ts";
import { columns, plural } from "../text.ts";
import type { Answer } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  input: { folder: { value: "DIR", flag: false } },
  examples: ["status", "status --json"],
  run: async (context, { folder }) => await statusOf(await context.project(folder), context.counting()),
});

async function statusOf(project: Project, onProgress: (done: number, total: number) => void): Promise<Answer> {
  const [census, listed] = await Promise.all([takeCensus(project, onProgress), listDreams(project)]);
  const fixes = await readyFixes(project).catch(project.warnOfGit) ?? [];
  const campaigns = runningCampaigns(project.shadow);
  const running = campaigns.flatMap(({ dreams }) => dreams.filter(({ outcome }) => outcome === "running"));
  const dreams = {
    reconciled: listed.filter(({ reconciled }) => reconciled).length,
    running: [...running, ...startedDreams(project.shadow).map(({ task }) => task)].map(({ id }) => id),
    waiting: listed.filter(({ reconciled }) => !reconciled).map(({ id }) => id),
    campaigns: campaigns.map((state) => ({ id: state.id, ...describeProgress(state) })),
  };
  const rows = [
    ...census.shadow === "none"
      ? [["Shadow", `none in ${census.root}; \`shadow-ls record\` or \`shadow-ls dream\` starts one`]]
      : censusRows(census),
    ["Dreams", listOf({ reconciled: dreams.reconciled, running: dreams.running.length }) || "none"],
    ...dreams.campaigns.map(({ message }) => ["Campaign", message]),
    [
      "Waiting",
      dreams.waiting.length > 0
        ? `${plural(dreams.waiting.length, "dream")} not yet merged; run \`shadow-ls reconcile\``
        : "",
    ],
    ["Fixes", fixes.length > 0 ? `${fixes.length} ready to merge; see \`shadow-ls fix list\`` : ""],
    ["Trust", project.awaitsTrust ? "plugins or commands wait for `shadow-ls trust`" : ""],
  ];
  return {
    value: { ...census, dreams, fixes, awaitsTrust: project.awaitsTrust },
    text: () => columns(rows.filter(([, text]) => text)),
  };
}

function censusRows({ root, shadow, total, kinds, coverage, behind, ...census }: Census): string[][] {
  const percent = coverage.files > 0 ? ` (${Math.floor(100 * coverage.covered / coverage.files)}%)` : "";
  const others = listOf({
    "cross-cutting": kinds.cross,
    "for the project": kinds.preference,
    "with a receipt": census.receipts,
  });
  const { statuses, fixed, accepted, disputed } = census;
  const lag = behind?.files
    ? `${plural(behind.commits, "commit")} and ${plural(behind.files, "file")} behind HEAD; run \`shadow-ls update\``
    : "up to date with HEAD";
  return [
    ["Shadow", `${root}, ${shadow}`],
    ["Notes", `${total}${others && ` (${others})`}`],
    ["Status", listOf({ ...statuses, refuted: statuses.refuted - fixed, fixed, accepted, disputed })],
    ["Source", listOf(census.sources)],
    ["Labels", listOf(census.labels)],
    ["Freshness", listOf(census.freshness)],
    ["Coverage", `${coverage.covered} of ${plural(coverage.files, "file")} with a live note${percent}`],
    ["Upkeep", behind ? lag : "no update on record here"],
  ];
}

function listOf(counts: Record<string, number>): string {
  return Object.entries(counts).filter(([, count]) => count > 0).map(([word, count]) => `${count} ${word}`).join(", ");
}
