/** Temporal runs a workflow from one script, which webpack makes. It is kept until one of its sources changes. */
import { createRequire, isBuiltin } from "node:module";
import { isAbsolute, join } from "node:path";
import { userFolder } from "../../src/environment.ts";
import { readIfThere } from "../../src/files.ts";
import { hash } from "../../src/hash.ts";
import { Cache } from "../../src/store/cache.ts";
import { bundleWorkflowCode, Runtime } from "./sdk.ts";

const HERE = import.meta.dirname!;
const HOME = join(HERE, "../..");

const digestOf = (files: string[]): string => hash(files.map(readIfThere).join("\0"));

export async function workflowBundle(): Promise<{ code: string }> {
  const cache = new Cache(`${userFolder("state")}/cache`, () => true);
  const kept = cache.get<{ sources: string[]; digest: string; code: string }>("temporal", HOME, "");
  if (kept && kept.digest === digestOf(kept.sources)) return { code: kept.code };
  const sources = [import.meta.filename!, join(HERE, "deno.lock")];
  const code = await build(sources);
  cache.set("temporal", HOME, "", { sources, digest: digestOf(sources), code });
  return { code };
}

/** Adds our files that it reads to `sources`. */
async function build(sources: string[]): Promise<string> {
  const sdk = import.meta.resolve("npm:@temporalio/worker@1.28.0");
  const isOurs = (path: string) => [HERE, join(HOME, "src")].some((folder) => path.startsWith(folder));
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(HERE, "workflow.ts"),
    logger: Runtime.instance().logger,
    webpackConfigHook(config) {
      // Once installed, our TypeScript is under node_modules, which the SDK's rule leaves out.
      for (const rule of config.module!.rules!) delete (rule as { exclude?: RegExp }).exclude;
      // Or else webpack would leave an `npm:` import for a browser to load.
      config.externalsPresets = { web: false };
      config.plugins!.push(({ hooks }) => {
        // Deno's packages are in no node_modules, so Deno is asked where they are.
        hooks.normalModuleFactory.tap("deno", ({ hooks }) =>
          hooks.beforeResolve.tap("deno", (data) => {
            const { context } = data;
            const name = data.request.replace(/^npm:(.+)@[\d.]+$/, "$1");
            if (isAbsolute(name) || /^\.|^__temporal/.test(name) || isBuiltin(name)) return;
            data.request = createRequire(isOurs(context) ? sdk : join(context, "index.js")).resolve(name);
          }));
        hooks.done.tap("sources", ({ compilation }) => {
          sources.push(...[...compilation.fileDependencies].filter((path) => isOurs(path) && path.endsWith(".ts")));
        });
      });
      return config;
    },
  });
  return code;
}
