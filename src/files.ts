import { decode } from "./text.ts";

/** The few file and path operations that an agent's hook needs. `node:fs` and `node:path` cost it too much to load. */

/** A file's details, or null where there is none. */
export function statOf(path: string, { follow = true } = {}): Deno.FileInfo | null {
  try {
    return follow ? Deno.statSync(path) : Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) throw error;
    return null;
  }
}

/** Changes whenever the file does. */
export function stampOf(info: Deno.FileInfo | null): string {
  return info ? `${info.ino}:${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}` : "none";
}

export function readIfThere(path: string): string | null {
  return statOf(path)?.isFile ? decode(Deno.readFileSync(path)) : null;
}

/** The folder that holds an absolute path; null for the top one. */
export function parentOf(path: string): string | null {
  return path === "/" ? null : path.slice(0, path.lastIndexOf("/")) || "/";
}

/** An absolute path with no symlink in it, also where its end does not exist yet. */
export function realPathOf(path: string, cwd: string = Deno.cwd()): string {
  const absolute = path.startsWith("/") ? path : `${cwd}/${path}`;
  if (statOf(absolute)) return Deno.realPathSync(absolute);
  const folder = realPathOf(parentOf(absolute)!);
  const name = absolute.slice(absolute.lastIndexOf("/") + 1);
  if (name === "" || name === ".") return folder;
  return name === ".." ? parentOf(folder) ?? "/" : `${folder === "/" ? "" : folder}/${name}`;
}

/** Writes a file outside the shadow, whole or not at all, and makes its folder. */
export function writeAtomically(path: string, text: string): void {
  Deno.mkdirSync(parentOf(path)!, { recursive: true });
  const temporary = `${path}.${Deno.pid}.tmp`;
  Deno.writeTextFileSync(temporary, text);
  Deno.renameSync(temporary, path);
}
