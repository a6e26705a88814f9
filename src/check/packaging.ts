/** Whether publishing the project's package would publish its shadow too, security notes included. */
import { parse as parseToml } from "@decimalturn/toml-patch";
import ignore from "ignore";
import { readIfThere } from "../files.ts";
import { SHADOW_FOLDER } from "../format/paths.ts";
import { isIgnored } from "../git/refs.ts";
import type { Shadow } from "../store/shadow.ts";

const SAMPLE = `${SHADOW_FOLDER}/src/any.md`;

/** A sentence for each package manager that would publish it, with the cure. */
export async function packagingWarnings(shadow: Shadow): Promise<string[]> {
  if (!shadow.exists()) return [];
  const warnings = [
    await cargoTakesIt(shadow) &&
    `\`cargo package\` would publish ${SHADOW_FOLDER}/; add exclude = ["${SHADOW_FOLDER}"] under [package] in Cargo.toml.`,
    npmTakesIt(shadow) &&
    `\`npm pack\` would publish ${SHADOW_FOLDER}/; list what to ship under "files" in package.json.`,
  ];
  return warnings.filter((warning) => warning !== false);
}

async function cargoTakesIt({ root, git }: Shadow): Promise<boolean> {
  const manifest = manifestAt(`${root}/Cargo.toml`, parseToml)?.package as Record<string, unknown> | undefined;
  if (!manifest || manifest.publish === false) return false;
  if (Array.isArray(manifest.include)) return matches(manifest.include);
  // Outside a repository, cargo passes over hidden folders.
  return git !== null && !(Array.isArray(manifest.exclude) && matches(manifest.exclude)) &&
    !await isIgnored(root, SAMPLE);
}

function npmTakesIt({ root, folder }: Shadow): boolean {
  const manifest = manifestAt(`${root}/package.json`, JSON.parse);
  if (!manifest?.name || manifest.private) return false;
  const isLeftOutBy = (at: string) => matches([readIfThere(`${at}/.npmignore`) ?? readIfThere(`${at}/.gitignore`)]);
  if (isLeftOutBy(folder)) return false;
  return Array.isArray(manifest.files) ? matches(manifest.files) : !isLeftOutBy(root);
}

/** An unreadable manifest is passed over, since nothing can be published from it. */
function manifestAt(path: string, parse: (text: string) => Record<string, unknown>): Record<string, unknown> | null {
  try {
    return parse(readIfThere(path) ?? "");
  } catch {
    return null;
  }
}

function matches(patterns: unknown[]): boolean {
  return ignore().add(patterns.filter((pattern) => typeof pattern === "string").join("\n")).ignores(SAMPLE);
}
