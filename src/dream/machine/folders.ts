import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "../../errors.ts";
import { entryAt, namesIn } from "./paths.ts";

/** A folder under our own in the temporary folder, where another user could have got to the name first. */
export function temporaryFolder(name: string): string {
  const ours = join(Deno.realPathSync(tmpdir()), `shadow-ls-${Deno.uid()}`);
  mkdirSync(ours, { recursive: true, mode: 0o700 });
  const { uid, isDirectory } = Deno.lstatSync(ours);
  if (!isDirectory || uid !== Deno.uid()) {
    throw new UserError(`${ours} is not a folder of your own; remove it, or set TMPDIR to another folder.`);
  }
  mkdirSync(join(ours, name), { recursive: true });
  return join(ours, name);
}

/** Removes whatever is at a path, even the read-only folders that Go and tests leave. It follows no link. */
export async function removeAll(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch {
    if (!entryAt(path)) return;
    unlockFolders(path);
    await Deno.remove(path, { recursive: true });
  }
}

export function unlockFolders(path: string): void {
  if (!entryAt(path)?.isDirectory) return;
  Deno.chmodSync(path, 0o755);
  for (const name of namesIn(path)) unlockFolders(join(path, name));
}
