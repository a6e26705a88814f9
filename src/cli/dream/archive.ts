/** `dream list` and `dream prune`. */
import { listDreams } from "../../dream/archive/list.ts";
import { listCampaigns, startedDreams } from "../../dream/campaign/mod.ts";
import { tidy } from "../../dream/campaign/tidy.ts";
import { describePruning, prune as pruneBranches } from "../../dream/prune.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { CliContext } from "../context.ts";
import { columns } from "../../text.ts";
import { plain } from "../terminal.ts";
import type { DreamFlags } from "./options.ts";

/** Finished dreams are on branches or in the archive; only this checkout's journals know of the others. */
export async function list(context: CliContext): Promise<void> {
  const project = await context.project();
  const { shadow } = project;
  const others = [
    ...listCampaigns(shadow).flatMap(({ dreams }) => dreams).filter(({ outcome, heldIn }) =>
      outcome !== "finished" || heldIn
    ),
    ...startedDreams(shadow).map(({ dream }) => dream),
  ];
  const finished = (await listDreams(project)).map((dream) => ({ ...dream, outcome: "finished" as const }));
  const dreams = [...new Map([...others, ...finished].map((dream) => [dream.id, dream])).values()]
    .sort((a, b) => a.id < b.id ? -1 : 1);
  context.report({ dreams }, () => {
    const rows = dreams.map((dream) => {
      const state = "reconciled" in dream ? `${dream.verdict}${dream.reconciled ? "" : ", waiting"}` : dream.outcome;
      const about = "reconciled" in dream ? dream.title : dream.problem ?? dream.title ?? dream.target;
      const parent = dream.parent ? ` (from ${dream.parent})` : "";
      return [dream.id, dream.category, state, shorten(oneLine(about), 100) + parent].map(plain);
    });
    return rows.length > 0 ? columns(rows) : "No dreams yet; `shadow-ls dream` starts a campaign.";
  });
}

export async function prune(context: CliContext, _: string[], flags: DreamFlags): Promise<void> {
  const project = await context.project();
  const options = { dryRun: flags["dry-run"], push: flags.push, namespace: flags.namespace };
  if (!options.dryRun) await tidy(project);
  const pruning = await pruneBranches(project, options);
  context.report(pruning, () => plain(describePruning(pruning, options)));
}
