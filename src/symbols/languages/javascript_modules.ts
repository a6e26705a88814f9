/** Which file an import means: by a path, `tsconfig.json`, an import map or a package of the workspace. */
import { parse } from "jsonc-parser";
import { type Files, folderOf, foldersAbove, foldersMatching, joined, type Module, type Package } from "../bindings.ts";

type Json = Record<string, unknown>;

/** `paths` count from `baseUrl`, or else from the folder of the file that has them. */
interface Options {
  baseUrl?: string;
  paths?: Json;
  pathsFolder?: string;
}

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];
const BUILT = /(^|\/)(?:dist|lib|build|out)(?:\/(?:esm?|cjs|types|src))?\//;

function objectOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? value as Json : {};
}

function json(text: string): Json {
  return objectOf(parse(text, [], { allowTrailingComma: true }));
}

function pnpmPatterns(text: string): string[] {
  return [...text.matchAll(/^\s*-\s*["']?([^\s"'#]+)/gm)].map(([, pattern]) => pattern);
}

/** Every string in a value, such as the targets of an export under all its conditions. */
function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(objectOf(value)).flatMap(stringsIn);
}

/** TypeScript's sources are imported by the names that they will be compiled to. */
function fileAt(path: string, files: Files): string | undefined {
  const sources = /\.[cm]?jsx?$/.test(path) ? [path.replace(/js(x?)$/, "ts$1"), path.replace(/\.js$/, ".tsx")] : [];
  const endings = [...EXTENSIONS, ...EXTENSIONS.map((extension) => `/index${extension}`)];
  return [...sources, path, ...endings.map((end) => joined(path + end))].find((each) => files.isFile(each));
}

/** The targets of the best key of a table such as `paths` or `exports`. */
function mapped(table: unknown, specifier: string): string[] {
  const entries = objectOf(table);
  if (Object.hasOwn(entries, specifier)) return stringsIn(entries[specifier]);
  const [best] = Object.keys(entries).map((key) => [key, ...key.replace(/\/$/, "/*").split("*")])
    .filter(([, start, end]) => end !== undefined && specifier.startsWith(start) && specifier.endsWith(end))
    .sort((a, b) => b[1].length - a[1].length);
  if (!best) return [];
  const middle = specifier.slice(best[1].length, specifier.length - best[2].length);
  return stringsIn(entries[best[0]]).map((target) => target.replace(/\*|(?<=\/)$/, () => middle));
}

function optionsIn(path: string, files: Files, depth = 0): Options {
  const config = depth < 8 ? files.read(path, json) ?? files.read(`${path}.json`, json) : null;
  if (!config) return {};
  const folder = folderOf(path);
  const inherited = stringsIn(config.extends).map((base) => {
    const home = base.startsWith(".") ? folder : foldersAbove(path).map((above) => joined(above, "node_modules"))
      .find((modules) => files.list(folderOf(joined(modules, base))).length > 0);
    return home === undefined ? {} : optionsIn(joined(home, base), files, depth + 1);
  });
  // Vite's templates keep the options in files that the main one only refers to.
  const referred = stringsIn(config.references).filter((each) => /^(?:\.\/)?[^/]+\.json$/.test(each))
    .map((each) => optionsIn(joined(folder, each), files, depth + 4));
  const { baseUrl, paths } = objectOf(config.compilerOptions);
  return Object.assign(
    {},
    ...referred,
    ...inherited,
    typeof baseUrl === "string" ? { baseUrl: joined(folder, baseUrl) } : {},
    paths ? { paths: objectOf(paths), pathsFolder: folder } : {},
  );
}

/** The paths that settings give a name, the best first. */
function* aliased(specifier: string, from: string, files: Files): Generator<string> {
  const nearest = (...names: string[]) =>
    foldersAbove(from).flatMap((folder) => names.map((name) => joined(folder, name))).find((path) =>
      files.isFile(path)
    );
  const config = nearest("tsconfig.json", "jsconfig.json");
  const { baseUrl, paths, pathsFolder } = config ? optionsIn(config, files) : {} as Options;
  yield* mapped(paths, specifier).map((target) => joined(baseUrl ?? pathsFolder!, target));
  if (baseUrl !== undefined) yield joined(baseUrl, specifier);
  for (const manifest of [nearest("package.json"), nearest("deno.json", "deno.jsonc")]) {
    const targets = manifest ? mapped(files.read(manifest, json)?.imports, specifier) : [];
    yield* targets.filter((target) => target.startsWith(".")).map((target) => joined(folderOf(manifest!), target));
  }
}

/** The folder of a package that is a part of this repository. */
function workspaceFolder(name: string, from: string, files: Files): string | undefined {
  const manifestOf = (folder: string) => files.read(joined(folder, "package.json"), json);
  for (const folder of foldersAbove(from)) {
    const installed = files.real(joined(folder, "node_modules", name));
    if (installed !== null) return installed.split("/").includes("node_modules") ? undefined : installed;
    const manifest = manifestOf(folder);
    if (manifest?.name === name) return folder;
    const linked = stringsIn([manifest?.dependencies, manifest?.devDependencies].map((table) => objectOf(table)[name]))
      .find((range) => /^(?:file|link):/.test(range));
    if (linked) return joined(folder, linked.slice("file:".length));
    const patterns = [
      ...stringsIn(objectOf(manifest?.workspaces).packages ?? manifest?.workspaces),
      ...files.read(joined(folder, "pnpm-workspace.yaml"), pnpmPatterns) ?? [],
    ];
    const members = patterns.flatMap((pattern) => foldersMatching(files, folder, pattern));
    // The folder that is named as the package is read first.
    const likely = members.filter((member) => member.endsWith(name.slice(name.indexOf("/") + 1)));
    const found = [...likely, ...members].find((member) => manifestOf(member)?.name === name);
    if (found !== undefined) return found;
  }
}

/** A package's entry is often built, so the source that it is built from is preferred. */
function entryOf(folder: string, subpath: string, files: Files): string | undefined {
  const { exports, source, module, main, types } = files.read(joined(folder, "package.json"), json) ?? {};
  const hasSubpaths = Object.keys(objectOf(exports)).some((key) => key.startsWith("."));
  const targets = [
    ...mapped(hasSubpaths ? exports : { ".": exports }, `.${subpath}`),
    ...subpath ? [`.${subpath}`, `src${subpath}`] : stringsIn([source, module, main, types, "index", "src/index"]),
  ];
  const sources = targets.filter((target) => BUILT.test(target))
    .map((target) => target.replace(BUILT, "$1src/").replace(/(?:\.d)?\.[cm]?[jt]s$/, ""));
  const isTypes = (target: string) => /\.d\.[cm]?ts$/.test(target);
  return [...sources, ...targets.filter((target) => !isTypes(target)), ...targets.filter(isTypes)].values()
    .map((target) => fileAt(joined(folder, target), files)).find(Boolean);
}

export function locate(specifier: string, from: string, files: Files): Module | Package | null {
  const moduleOf = (file?: string) =>
    file && !file.split("/").includes("node_modules") ? { files: () => [file] } : null;
  if (/^\.\.?(?:\/|$)/.test(specifier)) {
    const path = joined(folderOf(from), specifier);
    const isFolder = /(?:^|\/)\.{0,2}$/.test(specifier);
    return moduleOf((isFolder ? undefined : fileAt(path, files)) ?? entryOf(path, "", files));
  }
  if (/^(?:node|bun|npm|jsr):/.test(specifier)) {
    return { package: specifier.replace(/^(?:npm|jsr):(@?[^@]+)(?:@[^/]*)?/, "$1") };
  }
  const alias = moduleOf(aliased(specifier, from, files).map((path) => fileAt(path, files)).find(Boolean));
  const [, name, subpath] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(\/.*|)$/.exec(specifier) ?? [];
  if (alias || !name) return alias;
  const folder = workspaceFolder(name, from, files);
  return folder === undefined ? { package: specifier } : moduleOf(entryOf(folder, subpath, files));
}
