import { type Ecosystem, lockedTables, namesIn, readManifest, type Release, versionsNamed } from "./manifests.ts";

export const crateName = (name: string): string => name.replaceAll("-", "_");

export const cargo: Ecosystem = {
  locked: (folder, name) => versionsNamed(cratesOf(folder), (other) => crateName(other) === crateName(name)),
  installed(folder) {
    const crates = cratesOf(folder);
    const sources = `${Deno.env.get("CARGO_HOME") || `${Deno.env.get("HOME")}/.cargo`}/registry/src`;
    return crates.length === 0
      ? []
      : namesIn(sources).flatMap((registry) =>
        crates.filter(({ name, version }) => !`${name}${version}`.includes("/")).map(({ name, version }) => (
          { name: crateName(name), folder: `${sources}/${registry}/${name}-${version}` }
        ))
      );
  },
};

function cratesOf(folder: string): Release[] {
  return readManifest(`${folder}/Cargo.lock`, parseCargoLock) ?? [];
}

/** What the workspace's own crates, which have no `source`, depend on. They name a version only among several. */
function parseCargoLock(text: string): Release[] {
  const own = text.split(/^\[\[package\]\]$/m).filter((table) => !/^source *=/m.test(table));
  const wanted = new Set(
    own.flatMap((table) =>
      /^dependencies *= *\[([^\]]*)\]/m.exec(table)?.[1].match(/(?<=")[\w-]+(?: \d[^" ]*)?(?=[" ])/g) ?? []
    ),
  );
  const all = lockedTables(text);
  const direct = all.filter(({ name, version }) => wanted.has(name) || wanted.has(`${name} ${version}`));
  return direct.length > 0 ? direct : all;
}
