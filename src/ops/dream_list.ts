import { listDreams } from "../dream/archive/list.ts";
import { listCampaigns, startedDreams } from "../dream/campaign/mod.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { columns } from "../text.ts";
import { ANYONE, operation } from "./core/operation.ts";

/** Finished dreams are on branches or in the archive; only this checkout's journals know of the others. */
export default operation({
  actors: ANYONE,
  input: {},
  async run(context) {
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
    const rows = dreams.map((dream) => {
      const state = "reconciled" in dream ? `${dream.verdict}${dream.reconciled ? "" : ", waiting"}` : dream.outcome;
      const about = "reconciled" in dream ? dream.title : dream.problem ?? dream.title ?? dream.target;
      const parent = dream.parent ? ` (from ${dream.parent})` : "";
      return [dream.id, dream.category, state, shorten(oneLine(about), 100) + parent];
    });

    return {
      value: { dreams },
      text: () => rows.length > 0 ? columns(rows) : "No dreams yet; `shadow-ls dream` starts a campaign.",
    };
  },
});
