/** The notes on packages whose version a change moves. */
import { linesOf } from "../code/sources.ts";
import { unlessRefused } from "../errors.ts";
import { shorten } from "../format/claim.ts";
import type { Touched } from "../git/since.ts";
import { describeFreshness, placeOf } from "../notes/describe.ts";
import { storedOnPackages } from "../notes/find.ts";
import { lineRange, relatedTo, severityOf } from "../notes/findings.ts";
import { assess } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isLive } from "../notes/rank.ts";
import type { Finding } from "../plugin/api.ts";
import { decode } from "../text.ts";

const TELLS_VERSIONS = /lock|shrinkwrap|requirements|constraints|go\.mod$|pom\.xml$|gradle/;

/** A `changed` finding on the lock file, for each note whose version that file had at the base. */
export async function packageFindingsSince(project: Project, base: string, touched: Touched[]): Promise<Finding[]> {
  const { past, sources, settings } = project;
  const severity = severityOf(settings, "changed");
  const locks = touched.filter(({ was, now }) => now !== null && TELLS_VERSIONS.test(was));
  if (severity === "off" || locks.length === 0) return [];
  const notes = (await assess(project, storedOnPackages(project))).filter(isLive);
  const findings = new Map<string, Finding>();
  for (const { was, now } of notes.some(({ freshness }) => freshness === "changed") ? locks : []) {
    const before = decode(await past.read(await past.idAt(base, was) ?? ""));
    const after = await Promise.try(() => sources.get(now!)).catch(unlessRefused(null));
    if (!after) continue;
    for (const note of notes) {
      const { version, versionNow } = note.changed.find(({ versionNow }) => versionNow) ?? {};
      if (!version?.split(", ").every((each) => before.includes(each))) continue;
      const line = Math.max(0, after ? linesOf(after).findIndex((line) => line.includes(versionNow!)) : 0);
      const message = `Confirm or refute "${shorten(note.text, 80)}" on ${placeOf(note)}: ${describeFreshness(note)}.`;
      const { id, labels } = note;
      const place = { file: now!, line: line + 1, range: lineRange(line) };
      findings.set(id, { ...place, code: "changed", severity, message, id, labels, related: relatedTo(note) });
    }
  }
  return [...findings.values()];
}
