/** What a project depends on, read from files alone: no package manager runs. */
import { parentOf } from "../../files.ts";
import { Memo } from "../../memo.ts";
import type { Shadow } from "../../store/shadow.ts";
import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { firstOf, type Installed, namesIn } from "./manifests.ts";
import { npm } from "./npm.ts";
import { python } from "./python.ts";

const ECOSYSTEMS = [npm, python, go, cargo, java];
const MANIFEST = /^(?:package\.json|pyproject\.toml|requirements.*|go\.mod|Cargo\.toml|pom\.xml|build\.gradle.*)$/;
const NOT_OURS = /^(?:node_modules|vendor|venv|env|target|build|dist|tests?|fixtures|examples?)$|\./;
/** A large repository must cost no more than a small one. */
const MOST_FOLDERS = 150;
/** How long a server takes to see a new project in a folder below. */
const TRUSTED_MS = 10_000;

/** The version of the package that is imported by a name; several, where projects differ. Null where nothing tells. */
export function versionOf(shadow: Shadow, name: string): string | null {
  const among = (folders: string[]) =>
    ECOSYSTEMS.flatMap(({ locked, present }) =>
      firstOf(...[locked, present].map((ask) => () => folders.flatMap((folder) => ask?.(folder, name) ?? [])))
    );
  const versions = firstOf(
    ...foldersUp(shadow).map((folder) => () => among([folder])),
    () => among(foldersDown(shadow)),
  );
  // It is written into the ledger and shown to agents.
  return [...new Set(versions.filter((version) => /^[\w.!+-]{1,80}$/.test(version)))].sort().join(", ") || null;
}

/** Where the files of the project's dependencies would be. */
export function installedPackages(shadow: Shadow): Installed[] {
  const folders = [...foldersUp(shadow), ...foldersDown(shadow)];
  return folders.flatMap((folder) => ECOSYSTEMS.flatMap(({ installed }) => installed?.(folder) ?? []));
}

/** A workspace keeps its lock file at the top. */
function foldersUp({ root, git }: Shadow): string[] {
  const folders = [root];
  while (git && folders.at(-1)!.length > git.top.length) folders.push(parentOf(folders.at(-1)!)!);
  return folders;
}

const projects = new WeakMap<Shadow, Memo<string[]>>();

/** The projects up to two folders below, as in `web/` or `services/mail/`. */
export function foldersDown(shadow: Shadow): string[] {
  const memo = projects.get(shadow) ?? projects.set(shadow, new Memo(1)).get(shadow)!;
  return memo.get("", `${Math.floor(Date.now() / TRUSTED_MS)}`, () => {
    const below = (folder: string) =>
      namesIn(folder).filter((name) => !NOT_OURS.test(name)).map((name) => `${folder}/${name}`);
    const near = below(shadow.root).slice(0, MOST_FOLDERS);
    return [...near, ...near.flatMap(below)].slice(0, MOST_FOLDERS).filter((folder) =>
      namesIn(folder).some((name) => MANIFEST.test(name))
    );
  });
}
