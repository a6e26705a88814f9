/** What an agent is told when its session starts. */
import { GitError } from "../errors.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { lagOf } from "../upkeep/lag.ts";
import { allPreferences } from "../notes/find.ts";
import { byTrust } from "../notes/rank.ts";
import type { Shadow } from "../store/shadow.ts";
import { plural } from "../text.ts";
import type { Answer } from "../agents/agent.ts";
import { compose } from "./message.ts";
import { open } from "./open.ts";
import type { Visit } from "./types.ts";

const HOW_TO_RECORD = "shadow-ls keeps notes on this code. When you learn something that the code does not say, use " +
  'its record tool, or: shadow-ls record FILE::SYMBOL "TEXT" --source exploration --status uncertain --via agent';
/** Two starts this close together are one, heard through two hook configurations. */
const ECHO_MS = 5000;
/** Git's own words must leave room for the notes. */
const LONGEST_CAUSE = 160;

export async function greet(visit: Visit, forgot: boolean): Promise<Answer | null> {
  await using opened = await open(visit);
  const { project, session, maxChars } = opened;
  const [head, wishes, lag] = await Promise.all([
    project.past.head().catch(project.warnOfGit),
    allPreferences(project),
    lagReminder(visit.shadow),
  ]);
  const items = wishes.sort(byTrust).map(({ id, text, history, origin }) => {
    return { id, place: "", text, standing: origin ? `linked from ${origin}` : history.via ? "via agent" : "" };
  });
  const heading = items.length > 0 && "Preferences on record, quoted:";
  const opening = [HOW_TO_RECORD, lag, heading].filter(Boolean).join("\n");
  const { text } = compose({ opening, items, command: `see ${SHADOW_FOLDER}/_prefs.md` }, maxChars);
  session.forgetOldOnes();
  return await session.tell((told) => {
    const hasIt = told.greetedAt && !told.lostGreeting && (!forgot || Date.now() - told.greetedAt < ECHO_MS);
    if (hasIt) return null;
    Object.assign(told, { greetedAt: Date.now(), head, lostGreeting: false }, forgot && { shown: [], guarded: [] });
    return { text, deny: false };
  });
}

/** Empty where the shadow is up to date, or does not say which commit it describes. */
export async function lagReminder(shadow: Shadow): Promise<string> {
  try {
    const files = (await lagOf(shadow))?.files;
    if (!files) return "";
    return `The notes are behind the code by ${plural(files, "changed file")}; \`shadow-ls update\` catches up.`;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return `The notes may be behind the code; ${error.message.slice(0, LONGEST_CAUSE)}`;
  }
}
