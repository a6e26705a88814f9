/**
 * How many notes `meditate` proposes as near-duplicates: `bench/duplicates.ts [--tuning]`. Each case is a claim, the same
 * in other words, and another claim about the same code. They are model-written.
 */
import { parseAnchor } from "../src/format/anchor.ts";
import { shadowPathOf } from "../src/format/paths.ts";
import { openProject } from "../src/notes/project.ts";
import { parseNotes } from "../src/notes/stored.ts";
import { Shadow } from "../src/store/shadow.ts";
import { findPairs, pairsAmong } from "../src/upkeep/meditate/pairs.ts";
import rewordings from "./needles/rewordings.json" with { type: "json" };
import { djangoCopy } from "./support/django.ts";
import { printRows } from "./support/measure.ts";

const cases = Deno.args.includes("--tuning") ? rewordings.tuning : rewordings.heldOut;
using copy = await djangoCopy({ notes: 0 });
const project = await openProject(new Shadow(copy.root));
for (const [second, what] of [["same", "the same claim in other words"], ["other", "another claim"]] as const) {
  const notes = cases.flatMap((each) => {
    const { file, symbol } = parseAnchor(each.anchor);
    const entries = [each.text, each[second]].map((text) => `- ${text}\n  _(verified, source: exploration)_\n`);
    return parseNotes(shadowPathOf(file), `## \`${symbol}\`\n\n${entries.join("")}`).notes;
  });
  printRows([
    { what: `${what}, by words`, measured: `${pairsAmong(notes).length} of ${cases.length}` },
    { what: `${what}, as set up here`, measured: `${(await findPairs(project, notes)).length} of ${cases.length}` },
  ]);
}
