/** Runs the commands that plugins add, for the editor and the command line alike. */
import { UserError } from "../../errors.ts";
import type { Actor } from "../../format/ledger.ts";
import type { Discovery } from "../../plugin/api.ts";
import { toDiscovery } from "../describe.ts";
import { allStored, assessMany } from "../find.ts";
import type { Project } from "../project.ts";
import { record } from "./record.ts";

export interface CommandOutcome {
  message: string | null;
  data: unknown;
  recorded: Discovery[];
}

/** `name` is `PLUGIN.KEY`, or a key that only one plugin has. `project.plugins.commands()` lists them. */
export async function runCommand(
  project: Project,
  name: string,
  argument: Record<string, unknown> = {},
  { by }: { by: Actor },
): Promise<CommandOutcome> {
  const all = await project.plugins.commands();
  const exact = all.find((command) => command.name === name);
  const found = exact ? [exact] : all.filter((command) => command.name.endsWith(`.${name}`));
  if (found.length > 1) {
    throw new UserError(`Several plugins have that command; use ${found.map(({ name }) => name).join(" or ")}.`);
  }
  if (found.length === 0) {
    const cure = project.awaitsTrust && project.layers.supplied.plugins
      ? "this repository's plugins wait for `shadow-ls trust`"
      : "`shadow-ls run` lists the commands";
    throw new UserError(`No plugin has the command ${JSON.stringify(name)}; ${cure}.`);
  }
  const notes = found[0].readsNotes ? await assessMany(project, allStored(project)) : [];
  const { message = null, data = null, record: drafts = [] } = await found[0].run(argument, notes.map(toDiscovery));
  const recorded: Discovery[] = [];
  for (const draft of drafts) recorded.push(toDiscovery(await record(project, draft, { by })));
  return { message, data, recorded };
}
