/** Reading a project's lock files and manifests. They may be large, so each is parsed once for as long as it stays. */
import { stampOf } from "../../files.ts";
import { LIMITS } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import { decode } from "../../text.ts";

const parsed = new Memo<unknown>(300);
const listings = new Memo<string[]>(300);

/** Null also for what we may not look at, which says nothing of any package. */
export function infoOf(path: string): Deno.FileInfo | null {
  try {
    return Deno.statSync(path);
  } catch {
    return null;
  }
}

/** Null for a file that is missing, too large or broken, as a lock file is in the middle of a merge. */
export function readManifest<T>(path: string, parse: (text: string) => T): T | null {
  const info = infoOf(path);
  if (!info?.isFile || info.size > LIMITS.lockFileBytes) return null;
  return parsed.get(`${path} ${parse.name}`, stampOf(info), () => {
    try {
      const text = decode(Deno.readFileSync(path)).replaceAll("\r\n", "\n");
      return /^<{7} /m.test(text) ? null : parse(text);
    } catch {
      return null;
    }
  }) as T | null;
}

/** The names in a folder, sorted; none where there is no folder. */
export function namesIn(folder: string): string[] {
  const info = infoOf(folder);
  if (!info?.isDirectory) return [];
  return listings.get(folder, stampOf(info), () => {
    try {
      return [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
    } catch {
      return [];
    }
  });
}

/** The value of `key = "value"` in a piece of TOML. A parser would cost an agent's hook more than all its other work. */
export function tomlValue(text: string, key: string): string | undefined {
  return new RegExp(`(?:^|[{,])[ \\t]*${key}[ \\t]*=[ \\t]*["']([^"'\\n]+)["']`, "m").exec(text)?.[1];
}

/** The names and versions in the `[[package]]` tables that uv, Poetry, PDM and Cargo write. */
export function lockedTables(text: string): Release[] {
  return text.split(/^\[\[packages?\]\][ \t]*$/m).slice(1).flatMap((table) => {
    const [name, version] = ["name", "version"].map((key) => new RegExp(`^${key} *= *"(.+)"`, "m").exec(table)?.[1]);
    return name && version ? [{ name, version }] : [];
  });
}

export interface Release {
  name: string;
  version: string;
}

/** A package as it is installed. */
export interface Installed {
  /** As it is imported. */
  name: string;
  folder: string;
}

/** One language's way to depend on packages. `folder` may hold a project's manifests, and `name` is as it is imported. */
export interface Ecosystem {
  /** The versions that the lock files give. They count first, since a whole team has the same. */
  locked(folder: string, name: string): string[];
  /** The version that is installed. */
  present?(folder: string, name: string): string[];
  /** The project's own dependencies, where their files are on this disk. */
  installed?(folder: string): Installed[];
}

export function versionsNamed(releases: Release[] | null, fits: (name: string) => boolean): string[] {
  return releases?.filter(({ name }) => fits(name)).map(({ version }) => version) ?? [];
}

/** The first answer that is not empty. */
export function firstOf<T>(...answers: (() => T[])[]): T[] {
  for (const answer of answers) {
    const found = answer();
    if (found.length > 0) return found;
  }
  return [];
}
