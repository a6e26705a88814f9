import { dirname, join, resolve } from "node:path";
import { entryAt, isWithin, realPath } from "../machine/paths.ts";

/** What an agent asks permission to do. */
export interface Intent {
  command?: string;
  paths: string[];
  writes: boolean;
}

/** Gives the reason for a refusal, or null to allow the request. */
export type Permit = (intent: Intent) => string | null;

/** Programs and libraries, which any command may name. */
const SYSTEM = ["/bin", "/dev", "/lib", "/nix", "/opt", "/sbin", "/usr"];
const PUSH = /\bgit\s+(?:-[Cc]\s+\S+\s+|--\S+\s+)*push\b/;

/**
 * In a sandbox nearly anything goes. Without one, a request that names a place outside `folders` is refused. That stops
 * an agent that strays; it cannot stop one that means to get out, as a script can do what its command line does not say.
 */
export function permitFor(folders: string[], sandboxed: boolean, log: (line: string) => void): Permit {
  const [worktree] = folders;
  const own = folders.flatMap((folder) => [folder, realPath(folder) ?? folder]);
  const inside = (places: string[], path: string) => places.some((place) => isWithin(place, path));
  const objection: Permit = ({ command = "", paths, writes }) => {
    if (PUSH.test(command)) return "A dream never pushes.";
    if (sandboxed) return null;
    const stray = [...paths, ...pathsIn(command)].map((path) => resolve(worktree, path)).find((path) =>
      writes ? !inside(own, followLinks(path)) : !inside([...own, ...SYSTEM], path)
    );
    return stray ? `${stray} is outside this dream's worktree; keep all work in ${worktree}.` : null;
  };
  return (intent) => {
    const refusal = objection(intent);
    if (refusal) log(`refused: ${refusal}`);
    return refusal;
  };
}

/** The words of a command that lead out of its folder. `/^def/p` is no path, as there is no such top folder. */
function pathsIn(command: string): string[] {
  const words = command.replace(/(?<![\w/])~(?=\/|\s|$)|\$\{?HOME\b\}?/g, Deno.env.get("HOME") ?? "/root")
    .split(/[\s;|&<>()'"`=]+/);
  const isAbsolutePath = (word: string) => /^\/[^/]/.test(word) && entryAt(`/${word.split("/")[1]}`)?.isDirectory;
  return words.filter((word) => isAbsolutePath(word) || word.split("/").includes(".."));
}

/** Where a write would land, though the file may not exist yet. */
function followLinks(path: string): string {
  return realPath(path) ?? join(followLinks(dirname(path)), path.slice(dirname(path).length));
}

/** The paths among a tool's arguments, under the names that agents give them. */
export function pathsOf(input: unknown): string[] {
  return Object.entries(input ?? {}).filter(([key]) => /^(?:cwd|workdir|filename)$|path$/i.test(key))
    .map(([, value]) => value).filter((value) => typeof value === "string");
}
