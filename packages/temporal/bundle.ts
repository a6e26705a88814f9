/** Temporal runs a workflow from one script, which webpack makes. It is kept until one of its sources changes. */
import { join } from "node:path";
import { userFolder } from "../../src/environment.ts";
import { readIfThere } from "../../src/files.ts";
import { hash } from "../../src/hash.ts";
import { Cache } from "../../src/store/cache.ts";
import { bundleWorkflowCode, Runtime, SDK_FOLDER } from "./sdk.ts";

const HERE = import.meta.dirname!;
const HOME = join(HERE, "../..");

const digestOf = (files: string[]): string => hash(files.map(readIfThere).join("\0"));

export async function workflowBundle(): Promise<{ code: string }> {
  const cache = new Cache(`${userFolder("state")}/cache`, () => true);
  const kept = cache.get<{ sources: string[]; digest: string; code: string }>("temporal", HOME, "");
  if (kept && kept.digest === digestOf(kept.sources)) return { code: kept.code };
  const sources = [import.meta.filename!, join(HERE, "package-lock.json")];
  const code = await build(sources);
  cache.set("temporal", HOME, "", { sources, digest: digestOf(sources), code });
  return { code };
}

/** Adds our files that it reads to `sources`. */
async function build(sources: string[]): Promise<string> {
  const isOurs = (path: string) => [HERE, join(HOME, "src")].some((folder) => path.startsWith(folder));
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(HERE, "workflow.ts"),
    logger: Runtime.instance().logger,
    webpackConfigHook(config) {
      // Once installed, our TypeScript is under node_modules, which the SDK's rule leaves out.
      for (const rule of config.module!.rules!) delete (rule as { exclude?: RegExp }).exclude;
      config.resolve!.modules = ["node_modules", join(SDK_FOLDER, "node_modules")];
      config.plugins!.push(({ hooks }) => {
        hooks.done.tap("sources", ({ compilation }) => {
          sources.push(...[...compilation.fileDependencies].filter((path) => isOurs(path) && path.endsWith(".ts")));
        });
      });
      return config;
    },
  });
  return code;
}
