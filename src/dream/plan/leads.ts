/** Where a dream should look first: the past fixes and reverts of its code, and the gaps in its tests. */
import { diffOf, isFixOf, type PlacedFix } from "../../code/fixes/mod.ts";
import { parseAnchor, printAnchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import type { Project } from "../../notes/project.ts";
import { redactText } from "../archive/redact.ts";
import { withFixUndone } from "../evidence/undone.ts";
import type { Leads, PastChange } from "../types.ts";
import { fixesAt } from "./fixes.ts";
import { gapsIn } from "./gaps.ts";
import type { PlannedTask } from "./types.ts";

const MOST = { fixes: 8, inOneRound: 3, reverts: 3, gaps: 15, messageCharacters: 600, diffCharacters: 1_500 };

/**
 * Those of the target come first, then those of its sweep, and then the rest of their files'. Past changes go round the
 * functions, the newest of each first, so that one that was often fixed does not take every place.
 */
export async function leadsFor(project: Project, { target, sweep, base }: PlannedTask): Promise<Leads> {
  const anchors = sweep?.map(parseAnchor) ?? [target];
  const files = [...new Set(anchors.map(({ file }) => file))];
  const [history, gaps] = await Promise.all([fixesAt(project, base, files), gapsIn(project, files)]);
  const distance = (isAbout: (anchor: typeof target) => boolean) => isAbout(target) ? 0 : anchors.some(isAbout) ? 1 : 2;
  const changes = files.flatMap((file) => (history.get(file) ?? []).map((fix) => ({ file, fix })));
  const isOf = ({ file, fix }: Change, anchor: typeof target) =>
    anchor.file === file && (anchor.symbol === null || isFixOf(fix, anchor.symbol));
  const ofChange = (change: Change) => distance((anchor) => isOf(change, anchor));
  const placeOf = (change: Change) => anchors.findIndex((anchor) => isOf(change, anchor));
  const nearest = changes.sort((a, b) => ofChange(a) - ofChange(b) || b.fix.date.localeCompare(a.fix.date));
  const described = (kind: PlacedFix["kind"], most: number) => {
    const ofKind = nearest.filter(({ fix }) => fix.kind === kind);
    const byAnchor = Map.groupBy(ofKind, placeOf);
    const round = (change: Change) => {
      const place = placeOf(change);
      return place < 0 ? ofKind.length : Math.floor(byAnchor.get(place)!.indexOf(change) / MOST.inOneRound);
    };
    const chosen = ofKind.toSorted((a, b) => round(a) - round(b)).slice(0, most);
    return Promise.all(chosen.map((each) => describe(project, base, each)));
  };
  const ofGap = ({ anchor }: { anchor: string }) => distance((each) => printAnchor(each) === anchor);
  return {
    fixes: await described("fix", MOST.fixes),
    reverts: await described("revert", MOST.reverts),
    gaps: gaps.toSorted((a, b) => ofGap(a) - ofGap(b)).slice(0, MOST.gaps),
  };
}

interface Change {
  /** Its name today. */
  file: string;
  fix: PlacedFix;
}

async function describe(project: Project, base: string, { file, fix }: Change): Promise<PastChange> {
  const { commit, date, subject, reason, symbols, stands } = fix;
  // A secret that was cut short would not be recognized.
  const quoted = async (text: string, length: number) => shorten(await redactText(project, text), length);
  return {
    commit,
    date,
    message: await quoted(reason ? `${subject}\n\n${reason}` : subject, MOST.messageCharacters),
    anchors: (symbols.length > 0 ? symbols : [null]).map((symbol) => printAnchor({ file, symbol })),
    stands,
    undoable: stands && "replaced" in await withFixUndone(project.shadow.root, commit, base),
    diff: await quoted(importsLast(await diffOf(project, fix)), MOST.diffCharacters),
  };
}

/** Imports come first in a file, and would take the room of a diff that is cut short. */
function importsLast(diff: string): string {
  const changesCode = (hunk: string) => Number(/^[+-](?!\s*(?:$|(?:import|from|use|using|#include)\b))/m.test(hunk));
  return diff.split(/^(?=@@ )/m).sort((a, b) => changesCode(b) - changesCode(a)).join("");
}
