import { isUtf8 } from "node:buffer";
import { mkdirSync } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import { UserError } from "../../errors.ts";
import { refuseOversized } from "../../limits.ts";
import { entryAt, realPath } from "../machine/paths.ts";
import type { Probe } from "../types.ts";
import { decodeExactly } from "../../text.ts";

/** A probe's files are stored whole in every receipt that uses them. */
const MOST_FILES = 50;
const MOST_BYTES = 1024 * 1024;

/** The path of a file in `folder`, if it gets there by no `..`, no link and no git directory. */
export function plainPath(folder: string, file: string): string | null {
  const parts = normalize(file).split("/");
  if (isAbsolute(file) || file.includes("\0") || parts.some((part) => /^(?:\.\.?|\.git|)$/i.test(part))) return null;
  let path = realPath(folder) ?? folder;
  for (const part of parts) {
    if (entryAt(path)?.isDirectory === false || entryAt(path = join(path, part))?.isSymlink) return null;
  }
  return path;
}

function pathOfProbeFile(folder: string, file: string): string {
  const path = plainPath(folder, file);
  if (path) return path;
  throw new UserError(
    `The probe's file ${file} is not a plain path inside the project; give a relative path with no "..", link or .git in it.`,
  );
}

/** Reads a probe's files from the dream's worktree. One that cannot be used is a `UserError`, worded for the agent. */
export function readProbeFiles(
  worktree: string | { path: string },
  probe: Pick<Probe, "files">,
): Record<string, string> {
  if (probe.files.length > MOST_FILES) {
    throw new UserError(`The probe lists ${probe.files.length} files, past the limit of ${MOST_FILES}; list fewer.`);
  }
  let total = 0;
  return Object.fromEntries(probe.files.map((file) => {
    const path = pathOfProbeFile(typeof worktree === "string" ? worktree : worktree.path, file);
    const entry = entryAt(path);
    if (!entry?.isFile) {
      throw new UserError(`The probe's file ${file} is not a file in the worktree; write it, or take it off the list.`);
    }
    refuseOversized(`With ${file}, the probe`, total += entry.size, MOST_BYTES);
    const bytes = Deno.readFileSync(path);
    if (!isUtf8(bytes)) {
      throw new UserError(`The probe's file ${file} is not UTF-8 text; have the probe make it as it runs.`);
    }
    return [normalize(file), decodeExactly(bytes)];
  }));
}

/** Adds a probe's files to a clean checkout. One that is there already must be the same, unless `trustPresent`. */
export function placeProbeFiles(folder: string, files: Record<string, string>, trustPresent: boolean): void {
  for (const [file, text] of Object.entries(files)) {
    const path = pathOfProbeFile(folder, file);
    const entry = entryAt(path);
    if (normalize(file).split("/").includes("node_modules")) {
      throw new UserError(`The probe's file ${file} is among the project's dependencies; put it somewhere else.`);
    }
    if (entry?.isFile && (trustPresent || Deno.readTextFileSync(path) === text)) continue;
    if (entry) {
      throw new UserError(`The probe's file ${file} would replace a file of the project; put the probe in a new file.`);
    }
    mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text, { createNew: true, mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}
