import { type Ecosystem, readManifest, type Release } from "./manifests.ts";

export const go: Ecosystem = {
  locked(folder, path) {
    const holders = modulesOf(folder).filter(({ name }) => `${path}/`.startsWith(`${name}/`));
    return holders.sort((a, b) => b.name.length - a.name.length).slice(0, 1).map(({ version }) => version);
  },
  installed(folder) {
    const home = Deno.env.get("GOPATH")?.split(":")[0] || `${Deno.env.get("HOME")}/go`;
    const cache = Deno.env.get("GOMODCACHE") || `${home}/pkg/mod`;
    const escaped = (text: string) => text.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
    return modulesOf(folder).filter(({ name, isIndirect }) => !isIndirect && !name.includes("..")).map((
      { name, version },
    ) => ({ name, folder: `${cache}/${escaped(`${name}@${version}`)}` }));
  },
};

function modulesOf(folder: string): (Release & { isIndirect: boolean })[] {
  return readManifest(`${folder}/go.mod`, parseRequired) ?? [];
}

/** The required modules, each with the version that is built after `replace`. */
function parseRequired(text: string): (Release & { isIndirect: boolean })[] {
  const linesOf = (directive: string) =>
    [...text.matchAll(new RegExp(`^[ \\t]*${directive}\\b[ \\t]*(?:\\(([^]*?)^[ \\t]*\\)|(.+))`, "gm"))]
      .flatMap(([, block, line]) => (block ?? line).replaceAll('"', "").split("\n"));
  const replaced = linesOf("replace").map((line) => /^\s*(\S+)\s+(?:(v\S+)\s+)?=>\s*\S+(?:\s+(v\S+))?/.exec(line));
  return linesOf("require").flatMap((line) => {
    const [, name, required] = /^\s*([^\s/]\S*)\s+(v[^\s/]+)/.exec(line) ?? [];
    const other = replaced.find((match) => match && match[1] === name && (match[2] ?? required) === required);
    // A folder that stands in for a module has no version.
    const version = other ? other[3] : required;
    return version ? [{ name, version, isIndirect: /\/\/\s*indirect/.test(line) }] : [];
  });
}
