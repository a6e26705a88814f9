/**
 * Imports a module on first use: `lazy<typeof import("./x.ts")>("./x.ts", import.meta)`. Deno reads the modules behind a
 * literal `import()` at start-up, whether or not it is ever run.
 */
export function lazy<Module>(specifier: string, from: ImportMeta): Promise<Module> {
  return import(from.resolve(specifier));
}
