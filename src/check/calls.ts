/** The guarded calls that a change adds, also in files that are new or have no notes, and the versions that it moves. */
import { isResolvable } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import { guardCalls } from "../notes/call_guard.ts";
import type { Finding } from "../plugin/api.ts";
import { hasAnyShadow } from "../notes/find.ts";
import { packageFindingsSince } from "./packages.ts";
import type { Scope } from "./scope.ts";

export async function callFindingsSince({ project, base, touched, added }: Scope): Promise<Finding[]> {
  const { past, sources } = project;
  if (!await hasAnyShadow(project)) return [];
  const load = async (was: string | null, now: string | null) => {
    const file = now ?? was!;
    if (!isResolvable({ file, text: "" })) return [];
    const blob = was && await past.idAt(base, was);
    const before = blob && await sources.at(was, blob);
    if (was && !before) return [];
    return [{ before: before || sources.of(file, ""), after: now && sources.get(now) || sources.of(file, "") }];
  };
  const edits = await Promise.all(
    [...touched, ...added.map((now) => ({ was: null, now }))].map(({ was, now }) =>
      load(was, now).catch(unlessRefused([]))
    ),
  );
  const calls = (await guardCalls(project, edits.flat(), { since: base })).map(({ finding }) => finding);
  return [...calls, ...await packageFindingsSince(project, base, touched)];
}
