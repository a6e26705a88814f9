/** What the user has allowed a repository to run. It is recorded outside the repository, against content. */
import { userFolder } from "../environment.ts";
import { readIfThere, statOf, writeAtomically } from "../files.ts";
import { CONFIG_PATH } from "../format/paths.ts";
import { hash } from "../hash.ts";
import { LIMITS } from "../limits.ts";
import { isTrustedByEnvironment, type SettingsLayer } from "../store/settings.ts";
import type { Shadow } from "../store/shadow.ts";

/** A plugin's local modules, by absolute path: the SHA-256 of each, or null for one that is missing. */
export type Modules = Record<string, string | null>;

export interface Grant {
  /** The settings that run something, as the user saw them. */
  supplied: SettingsLayer;
  /** By each plugin's `path`. */
  modules: Record<string, Modules>;
  /** The digests of anything else that may run, such as a dream with receipts from another machine. */
  digests: string[];
  /** The paths and URLs of the other shadows that may be read and fetched. */
  links: string[];
}

const VERSION = 1;

function grantPath({ root }: Shadow): string {
  return `${userFolder("state")}/trust/${hash(root)}.json`;
}

/** A record that is broken, or from a later release, grants nothing. */
export function readGrant(shadow: Shadow): Grant | null {
  try {
    const { version, root, supplied, modules, digests, links = [] } = JSON.parse(
      readIfThere(grantPath(shadow)) ?? "{}",
    );
    const isWhole = supplied && modules && [digests, links].every(Array.isArray);
    return version === VERSION && root === shadow.root && isWhole ? { supplied, modules, digests, links } : null;
  } catch {
    return null;
  }
}

export function writeGrant(shadow: Shadow, grant: Grant): void {
  writeAtomically(grantPath(shadow), `${JSON.stringify({ version: VERSION, root: shadow.root, ...grant }, null, 2)}\n`);
  tellServers(shadow);
}

/** Says whether there was one. */
export function revokeGrant(shadow: Shadow): boolean {
  const isThere = statOf(grantPath(shadow)) !== null;
  if (isThere) Deno.removeSync(grantPath(shadow));
  tellServers(shadow);
  return isThere;
}

/** A running server opens its project anew when the settings file is touched. */
function tellServers(shadow: Shadow): void {
  try {
    if (shadow.info(CONFIG_PATH)) Deno.utimeSync(`${shadow.folder}/${CONFIG_PATH}`, new Date(), new Date());
  } catch {
    // In a read-only checkout, it finds out when it is restarted.
  }
}

/** Whether `shadow-ls trust` has shown and allowed the content with this SHA-256 digest. `verify` asks it of a dream. */
export function isDigestTrusted(shadow: Shadow, digest: string): boolean {
  return isTrustedByEnvironment() || (readGrant(shadow)?.digests.includes(digest) ?? false);
}

/** Whether a grant is for exactly these settings, and for the plugins' modules as they are now. */
export async function covers(grant: Grant, supplied: SettingsLayer): Promise<boolean> {
  if (JSON.stringify(grant.supplied) !== JSON.stringify(supplied)) return false;
  for (const [path, digest] of Object.values(grant.modules).flatMap(Object.entries)) {
    if (await digestOfFile(path) !== digest) return false;
  }
  return true;
}

/** Null for what is no file, or too large to be a module. */
export async function digestOfFile(path: string): Promise<string | null> {
  const info = statOf(path);
  if (!info?.isFile || info.size > LIMITS.shadowFileBytes) return null;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", Deno.readFileSync(path))).toHex();
}
