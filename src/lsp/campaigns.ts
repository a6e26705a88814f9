import {
  type CampaignState,
  cancelCampaigns,
  describeProgress,
  followCampaign,
  headline,
  listCampaigns,
  runningCampaigns,
} from "../dream/campaign/mod.ts";
import { waitingDreams } from "../dream/campaign/state.ts";
import { describeSpend } from "../dream/campaign/summary.ts";
import { traitsOf } from "../dream/dreamers/traits.ts";
import { readIfThere, writeAtomically } from "../files.ts";
import { withSettings } from "./advice.ts";
import type { Display } from "./display.ts";
import type { ServedShadow } from "./served_shadow.ts";

const followed = new Set<string>();

/** Shows the progress of each running campaign, whoever started it, and then how it ended. */
export function followCampaigns(display: Display, served: ServedShadow): void {
  for (const { id } of runningCampaigns(served.shadow)) follow(display, served, id);
}

/** Tells how the last campaign ended, if no editor was there to see it. */
export function tellOfMissedCampaign(display: Display, served: ServedShadow): void {
  const [last] = listCampaigns(served.shadow);
  const isNews = last && last.status !== "running" && !followed.has(last.id);
  if (isNews && readIfThere(toldFileOf(served)) !== last.id) tell(display, served, last);
}

/** Holds the id of the last campaign that the user was told of. */
function toldFileOf({ shadow }: ServedShadow): string {
  return `${shadow.stateFolder}/told`;
}

export async function follow(display: Display, served: ServedShadow, id: string): Promise<void> {
  if (followed.has(id)) return;
  followed.add(id);
  const progress = display.editor.progress("Dreaming", () => cancelCampaigns(served.shadow, id));
  let last: CampaignState | undefined;
  try {
    for await (last of followCampaign(served.shadow, id)) {
      const { message, percent } = describeProgress(last);
      if (last.status === "running") progress.report(message, percent);
    }
    await display.refresh(served);
  } finally {
    progress.end();
  }
  // A campaign on Temporal can be taken up again.
  if (last?.status === "dead") followed.delete(id);
  if (last) tell(display, served, last);
}

/** Reports a campaign's end in one message. Opening a page would take the focus from someone who is typing. */
function tell({ editor }: Display, served: ServedShadow, state: CampaignState): void {
  const problems = state.dreams.flatMap(({ outcome, problem }) => outcome !== "finished" && problem || []);
  const hasFailed = state.status !== "cancelled" && !state.dreams.some(({ outcome }) => outcome === "finished");
  const skipped = state.skipped[0]?.reason;
  // An editor shows a message's beginning, so a failure's cause comes before the tally.
  const cause = hasFailed ? state.reason ?? problems[0] ?? skipped : undefined;
  const message = withSettings(
    [
      "Dreams:",
      cause,
      headline(cause ? { ...state, reason: null } : state),
      waitingDreams(state).length > 0 && "The notes wait for shadow.reconcile.",
      !cause && !state.reason && problems[0],
      traitsOf(state.agent).usesModel && state.dreams.length > 0 && `Cost: ${describeSpend(state.spend)}.`,
      skipped && skipped !== cause && `Skipped ${state.skipped.length}: ${skipped}`,
    ].filter(Boolean).join(" "),
  );
  if (hasFailed) editor.warn(message);
  else editor.say(editor.brief(message));
  writeAtomically(toldFileOf(served), state.id);
}
