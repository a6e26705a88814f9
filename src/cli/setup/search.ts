/** `setup search`: installs the runtime and the model, and has the model read this repository's notes. */
import { resolve } from "node:path";
import { statOf } from "../../files.ts";
import { findPart, partFolder } from "../../parts.ts";
import { checkedModel, idOf, installModel, installRuntime, runtimeLoads } from "../../search/meaning/install.ts";
import { Meaning } from "../../search/meaning/meaning.ts";
import { modelFolder } from "../../search/meaning/model.ts";
import { DEFAULT_MODEL, fromFolder, fromHub } from "../../search/meaning/sources.ts";
import { vectorsFolder } from "../../search/meaning/vectors.ts";
import { plural } from "../../text.ts";
import type { SetUp, SetupResult } from "./target.ts";

export const setUp: SetUp = async (context, part, { dryRun, remove, model }) => {
  if (remove) {
    const files = [modelFolder(), partFolder(part), vectorsFolder(context.shadow)].filter((file) => statOf(file));
    if (!dryRun) { for (const file of files) await Deno.remove(file, { recursive: true }); }
    return { changes: files.map((file) => ({ file, action: "removed" })), notes: [] };
  }
  const given = model === undefined ? null : fromFolder(resolve(context.cwd, model));
  const { changes, notes }: SetupResult = { changes: [], notes: [] };
  const willWrite = (file: string) => changes.push({ file, action: statOf(file) ? "updated" : "created" });

  if (!findPart(part) || !await runtimeLoads()) {
    willWrite(partFolder(part));
    if (!dryRun) await installRuntime();
  }
  const installed = await checkedModel().catch(() => null);
  if (!installed || (given && idOf(given) !== installed.id)) {
    willWrite(modelFolder());
    const downloading = context.counting(`Downloading ${DEFAULT_MODEL}, in MB`);
    if (!dryRun) await installModel(given ?? await fromHub(downloading));
  }
  if (dryRun || !context.shadow.exists()) return { changes, notes };

  await using meaning = new Meaning(await context.project());
  const count = await meaning.catchUp(context.counting("Reading notes"));
  return { changes, notes: [`${plural(count, "note")} here can be found by meaning, with ${meaning.model.name}.`] };
};
