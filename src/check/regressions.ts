/** The past fixes that a change undoes. It needs no cache, and reads the fixes of the touched files alone. */
import { isOwnCode } from "../code/fixes/files.ts";
import { unlessRefused } from "../errors.ts";
import { guardFixes, hiddenHistory, loadFixes, usesHistory } from "../notes/regression.ts";
import type { Finding } from "../plugin/api.ts";
import type { Scope } from "./scope.ts";

export async function regressionsSince({ project, base, touched, added }: Scope): Promise<Finding[]> {
  const { past, sources } = project;
  const own = touched.filter(({ was }) => isOwnCode(was));
  if (!usesHistory(project) || own.length === 0) return [];
  const hidden = hiddenHistory(project);
  if (hidden) project.warn(hidden);
  const read = async () =>
    await (await (await loadFixes()).FixHistory.at(project, base))?.ofAll(own.map(({ was }) => was));
  const fixes = await read().catch(project.warnOfGit);

  const editOf = async (was: string | null, now: string | null) => {
    const blob = was && await past.idAt(base, was);
    const before = blob ? await sources.at(was, blob) : sources.of(now ?? "", "");
    const after = now ? sources.get(now) : null;
    return before && after && { before, after };
  };
  const load = (was: string | null, now: string | null) => editOf(was, now).catch(unlessRefused(null));
  const findings: Finding[] = [];
  for (const { was, now } of own) {
    const edit = fixes?.get(was)?.length ? await load(was, now) : null;
    if (!edit) continue;
    const others = async () => {
      const arrived = added.filter(isOwnCode).map((now) => ({ was: null, now }));
      const rest = [...own.filter((other) => other.was !== was), ...arrived];
      return (await Promise.all(rest.map(({ was, now }) => load(was, now)))).filter((edit) => edit !== null);
    };
    findings.push(...(await guardFixes(project, fixes!.get(was)!, edit, others)).map(({ finding }) => finding));
  }
  return findings;
}
