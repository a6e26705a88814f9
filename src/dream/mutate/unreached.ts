/** The section of a report that lists plain lack of coverage. The planner reads it back, as leads. */
import type { Leads } from "../types.ts";

const HEADING = "## Code that the tests did not come to";

export function printGaps(gaps: Leads["gaps"]): string[] {
  return gaps.length > 0 ? [HEADING, gaps.map(({ anchor, text }) => `- \`${anchor}\`: ${text}`).join("\n")] : [];
}

export function readGaps(report: string): Leads["gaps"] {
  const section = report.split(`\n${HEADING}`)[1]?.split("\n## ")[0] ?? "";
  return [...section.matchAll(/^- `(.+?)`: (.+)/gm)].map(([, anchor, text]) => ({ anchor, text }));
}
