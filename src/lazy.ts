/**
 * Imports a module on first use: `lazy<typeof import("./x.ts")>("./x.ts", import.meta)`. Deno reads the modules behind a
 * literal `import()` at start-up, and downloads their packages, whether or not it is ever run.
 */
export function lazy<Module>(specifier: string, from: ImportMeta): Promise<Module> {
  // A package's name resolves to a file in Deno's cache, and importing that file does not download it.
  return import(specifier.startsWith(".") ? from.resolve(specifier) : specifier);
}
