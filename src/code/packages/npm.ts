import { type Ecosystem, firstOf, namesIn, readManifest, type Release, versionsNamed } from "./manifests.ts";

export interface PackageJson {
  name?: string;
  version?: string;
  /** Its dependencies of all kinds, with their ranges. */
  ranges: Map<string, string>;
}

export function packageJsonIn(folder: string): PackageJson | null {
  return readManifest(`${folder}/package.json`, parsePackageJson);
}

function parsePackageJson(text: string): PackageJson {
  const json = JSON.parse(text);
  const [name, version] = [json.name, json.version].map((value) => typeof value === "string" ? value : undefined);
  const kinds = [json.peerDependencies, json.optionalDependencies, json.devDependencies, json.dependencies];
  return { name, version, ranges: new Map(kinds.flatMap((kind) => Object.entries<string>(kind ?? {}))) };
}

/** `@scope/name/part` is in the package `@scope/name`. */
const packageIn = (imported: string): string => imported.split("/", imported.startsWith("@") ? 2 : 1).join("/");

export const npm: Ecosystem = {
  locked(folder, imported) {
    const name = packageIn(imported);
    const from = (file: string, parse: (text: string) => Release[]) => () =>
      versionsNamed(readManifest(`${folder}/${file}`, parse), (other) => other === name);
    const range = () => `${packageJsonIn(folder)?.ranges.get(name)}`;
    const inYarn = (fits: (wanted: string) => boolean) => () =>
      versionsNamed(readManifest(`${folder}/yarn.lock`, parseYarn), fits);
    return firstOf(
      from("npm-shrinkwrap.json", parseNpm),
      from("package-lock.json", parseNpm),
      from("pnpm-lock.yaml", parsePnpm),
      inYarn((wanted) =>
        wanted.startsWith(`${name}@`) && [`${name}@${range()}`, `${name}@npm:${range()}`].includes(wanted)
      ),
      inYarn((wanted) => wanted.startsWith(`${name}@`)),
      from("bun.lock", parseBun),
    );
  },
  present: (folder, imported) => [packageJsonIn(`${folder}/node_modules/${packageIn(imported)}`)?.version ?? []].flat(),
  installed(folder) {
    const modules = `${folder}/node_modules`;
    const all = () =>
      namesIn(modules).flatMap((name) =>
        name.startsWith("@") ? namesIn(`${modules}/${name}`).map((inner) => `${name}/${inner}`) : name
      );
    const names = firstOf(() => [...packageJsonIn(folder)?.ranges.keys() ?? []], all);
    return names.filter((name) => /^(?:@[\w.-]+\/)?\w[\w.-]*$/.test(name)).map((name) => (
      { name, folder: `${modules}/${name}` }
    ));
  },
};

/** A copy that another package has to itself is left out, since we do not import it. */
function parseNpm(text: string): Release[] {
  const { packages, dependencies = {} } = JSON.parse(text);
  return Object.entries<Partial<Release>>(packages ?? dependencies).flatMap(([path, { version }]) => {
    const parts = path.split("node_modules/");
    return version && (!packages || parts.length === 2) ? [{ name: parts.at(-1)!, version }] : [];
  });
}

/** The projects' own dependencies, and for any other package its entries under `packages`. */
function parsePnpm(text: string): Release[] {
  const [head, ...rest] = text.split(/^packages:$/m);
  const releases = (part: string, pattern: RegExp) =>
    Array.from(part.matchAll(pattern), ([, name, version]) => ({ name, version }));
  const own = releases(head, /^ +['"]?([^\s'":]+)['"]?:\n +specifier: .*\n +version: ['"]?(\d[^\s'"(]*)/gm);
  const names = new Set(own.map(({ name }) => name));
  const all = releases(rest.join(""), /^ {2}['"]?\/?((?:@[^/\s]+\/)?[^/@\s]+)[@/](\d[^\s'"(_:]*)/gm);
  return [...own, ...all.filter(({ name }) => !names.has(name))];
}

/** By each `name@range` that an entry satisfies. */
function parseYarn(text: string): Release[] {
  return [...text.matchAll(/^([^\s#].*):\n +version:? "?([^\s"]+)/gm)].flatMap(([, wanted, version]) =>
    wanted.replaceAll('"', "").split(", ").map((name) => ({ name, version }))
  );
}

function parseBun(text: string): Release[] {
  return Array.from(text.matchAll(/^ +"([^"]+)": \["\1@([^"]+)"/gm), ([, name, version]) => ({ name, version }));
}
