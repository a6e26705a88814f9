import { join } from "node:path";
import { openProject } from "../../src/notes/project.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Repo } from "../support/repo.ts";

export const KILN = "class Kiln:\n    def fire(self):\n        return 1\n\n    def cool(self):\n        return 2\n";

/** Made up, and put together here so that no scanner takes this file for a leak. */
export const TOKEN = "ghp" + "_" + "a1B2c3D4e5".repeat(3) + "f6G7h8";

export const config = (settings) => ({ ".shadow/_config.json": JSON.stringify(settings) });

export const userConfig = (settings) => ({ "../config/shadow-ls/config.json": JSON.stringify(settings) });

/**
 * A project in this process, with plugins of the user's own, which lie outside it. Each is its default export as source
 * text, or `{ source, ...setting }`.
 */
export async function withPlugins(
  plugins,
  { files = {}, settings = {}, repo = Repo.create({ "kiln.py": KILN, ...files }) } = {},
) {
  const entries = plugins.map((plugin, index) => {
    const { source, ...setting } = typeof plugin === "string" ? { source: plugin } : plugin;
    repo.write({ [`../own/${index}.ts`]: /export default/.test(source) ? source : `export default ${source}` });
    return { path: join(repo.base, `own/${index}.ts`), ...setting };
  });
  const warnings = [];
  const project = await openProject(new Shadow(repo.root), {
    overrides: { ...settings, plugins: entries },
    warn: (message) => warnings.push(message),
  });
  return {
    repo,
    project,
    host: project.plugins,
    warnings,
    async [Symbol.asyncDispose]() {
      await project.close();
      repo[Symbol.dispose]();
    },
  };
}

export const PLACE = { file: "kiln.py", position: { line: 1, character: 8 }, symbol: "Kiln.fire", notes: [] };
