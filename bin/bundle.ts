/**
 * Bundles the packages that we import into the folder given, with a Deno config that points there. The launcher runs
 * this once after an install. Deno will not both run TypeScript from under `node_modules` and read packages from there,
 * and a package in one file loads several times faster than one in a hundred.
 */
import { pathToFileURL } from "node:url";
import { writeAtomically } from "../src/files.ts";
import { INSTALLATION, packageFolder } from "../src/installation.ts";

/** Every package that `src/` and `plugins/` import, as they name it. */
export const IMPORTED = [
  "@agentclientprotocol/sdk",
  "@decimalturn/toml-patch",
  "@modelcontextprotocol/server",
  "@modelcontextprotocol/server/stdio",
  "@secretlint/core",
  "@secretlint/profiler",
  "@secretlint/secretlint-rule-preset-recommend",
  "d3-hierarchy",
  "diff",
  "ignore",
  "isomorphic-git",
  "jsonc-parser",
  "markdown-it",
  "stemmer",
  "vscode-languageserver-textdocument",
  "vscode-languageserver",
  "vscode-uri",
  "web-tree-sitter",
  "zod",
];

/** These are CommonJS and are imported by name, but the bundle of such a package has only a default export. */
const COMMON_JS = ["vscode-languageserver"];

const fileNameOf = (specifier: string): string => specifier.replace("@", "").replaceAll("/", "+");

async function bundleInto(folder: string): Promise<void> {
  // An editor and a hook may both be the first to run. Each builds apart, and the files then land one by one.
  const scratch = Deno.makeTempDirSync({ dir: folder });
  try {
    await runEsbuild(scratch);
    const imports = Object.fromEntries(IMPORTED.map((name) => [name, `./${fileNameOf(name)}.mjs`]));
    for (const name of COMMON_JS) imports[name] = await addNamedExports(scratch, imports[name]);
    for (const { name } of [...Deno.readDirSync(scratch)]) Deno.renameSync(`${scratch}/${name}`, `${folder}/${name}`);
    const config = { imports, nodeModulesDir: "none", lock: false };
    writeAtomically(`${folder}/deno.json`, JSON.stringify(config));
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

export const ESBUILD_FLAGS = [
  ..."--bundle --format=esm --platform=node --main-fields=module,main --log-level=error".split(" "),
  ..."--minify-whitespace --minify-syntax --tsconfig-raw={}".split(" "),
  // Where it sees Node, web-tree-sitter loads four of Node's modules to read a file that we hand it anyway.
  "--define:process.versions.node=undefined",
  // All that is left to `require` is Node's own modules, and `node:module` is slow to load.
  "--banner:js=const require = (name) => globalThis.process.getBuiltinModule(name);",
];

export function esbuildProgram(): string {
  const platform = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
  return `${packageFolder(`@esbuild/${platform}`, packageFolder("esbuild"))}/bin/esbuild`;
}

async function runEsbuild(output: string): Promise<void> {
  const entries = IMPORTED.map((name) => `${fileNameOf(name)}=${name}`);
  const args = [...entries, ...ESBUILD_FLAGS, "--splitting", "--out-extension:.js=.mjs", `--outdir=${output}`];
  const { success } = await new Deno.Command(esbuildProgram(), { args, cwd: INSTALLATION }).spawn().status;
  if (!success) throw new Error("esbuild failed.");
}

/** Writes a module that exports each of a bundle's members, and gives its specifier. */
async function addNamedExports(folder: string, bundle: string): Promise<string> {
  const names = Object.keys((await import(pathToFileURL(`${folder}/${bundle}`).href)).default);
  const named = bundle.replace(/\.mjs$/, ".named.mjs");
  Deno.writeTextFileSync(`${folder}/${named}`, `import all from "${bundle}";\nexport const { ${names} } = all;\n`);
  return named;
}

if (import.meta.main) await bundleInto(Deno.args[0]);
