/** What may enter a workflow's history, which everyone with access to the namespace can read. */
import { lineageOf, listDreams } from "../../src/dream/archive/list.ts";
import { redactText, redactValue } from "../../src/dream/archive/redact.ts";
import type { DreamEnding } from "../../src/dream/campaign/state.ts";
import type { Background } from "../../src/dream/types.ts";
import type { Project } from "../../src/notes/project.ts";
import type { Terms } from "./protocol.ts";

/**
 * A message without what it quotes: a command or a program's output, either of which may hold a credential. We put
 * those in brackets or quotation marks, or after a colon. A message that ends a campaign closes with advice, which is kept.
 */
export function ownWords(message: string, hasCure = false): string {
  const at = message.search(/ ?[("]|: /);
  if (at < 0) return message;
  const cure = hasCure && /; ([^;]+)$/.exec(message.slice(at))?.[1];
  return `${message.slice(0, at)} (…)${cure ? `; ${cure}` : "."}`;
}

/** An ending with nothing in it that an agent wrote. */
export async function discreetEnding(project: Project, ending: DreamEnding, worker: string): Promise<DreamEnding> {
  const { dream, fatal, passedOver } = ending;
  const tell = (message: string) => redactText(project, ownWords(message, fatal));
  const where = dream.outcome === "failed" && !ending.skipped ? ` The output of worker ${worker} has the rest.` : "";
  return {
    ...ending,
    dream: {
      ...dream,
      worker,
      title: null,
      discoveries: [],
      problem: dream.problem && await tell(dream.problem) + where,
    },
    passedOver: await Promise.all(
      (passedOver ?? []).map(async ({ target, reason }) => ({ target, reason: await tell(reason) })),
    ),
  };
}

/** Leaves out secrets, security findings unless they are to be published, and then the end of what is too long. */
export async function discreetBackground(project: Project, known: Background, terms: Terms): Promise<Background> {
  let { notes, reports, preferences } = known;
  if (!terms.publishSecurity) {
    const dreams = reports.length > 0 ? await listDreams(project) : [];
    notes = notes.filter(({ labels }) => !labels.includes("security"));
    reports = reports.filter(({ id }) => !lineageOf(id, dreams).some((dream) => dream.hasSecurityNote));
  }
  ({ notes, reports, preferences } = await redactValue(project, { notes, reports, preferences }));
  let room = terms.backgroundBytes;
  const fits = (item: unknown) => {
    const size = new TextEncoder().encode(JSON.stringify(item)).length;
    return size <= room && (room -= size, true);
  };
  // The parent's report comes before the notes, of which a file can have hundreds.
  const [first, ...rest] = reports.map((each) => ({ ...each, report: each.report.slice(0, room / 3).toWellFormed() }));
  preferences = preferences.filter(fits);
  const nearest = first && fits(first) ? [first] : [];
  return { preferences, notes: notes.filter(fits), reports: [...nearest, ...rest.filter(fits)] };
}
