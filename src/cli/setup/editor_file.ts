/** What setting up Neovim and Helix have in common: one file in the user's configuration folder. */
import { userFolder } from "../../environment.ts";
import { UserError } from "../../errors.ts";
import { parentOf, realPathOf, statOf, writeAtomically } from "../../files.ts";
import { decodeExactly } from "../../text.ts";
import type { SetupResult } from "./target.ts";

export function configPath(file: string): string {
  return `${parentOf(userFolder("config"))}/${file}`;
}

/** Empty where there is no such file. */
export function readConfig(file: string): string {
  try {
    return statOf(file) ? decodeExactly(Deno.readFileSync(file)) : "";
  } catch (error) {
    throw new UserError(`${file} cannot be read as UTF-8 text; mend it, and run this again.`, { cause: error });
  }
}

/** Writes through a symlink, as into a folder of dotfiles. A file that ends up empty is removed. */
export function changeConfig(file: string, text: string, dryRun: boolean): SetupResult["changes"] {
  if (text === readConfig(file)) return [];
  const info = statOf(file, { follow: false });
  const mode = statOf(file)?.mode;
  const action = !info ? "created" : text === "" && !info.isSymlink ? "removed" : "updated";
  if (dryRun) return [{ file, action }];
  try {
    if (action === "removed") Deno.removeSync(file);
    else writeAtomically(realPathOf(file), text);
    if (action === "updated" && mode) Deno.chmodSync(file, mode);
  } catch (error) {
    throw new UserError(`${file} cannot be written; check its permissions.`, { cause: error });
  }
  return [{ file, action }];
}
