/** Finds the virtual environment that a project's tests run in, and what it imports from. */
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { readIfThere } from "../../files.ts";
import { entryAt, namesIn } from "./paths.ts";

export function isVirtualEnvironment(folder: string): boolean {
  return entryAt(join(folder, "pyvenv.cfg")) !== null;
}

/** The one that is active, or else the newest that a tool keeps for the project in a folder. */
export function environmentFor(project: string): string | undefined {
  const { VIRTUAL_ENV, CONDA_DEFAULT_ENV = "base" } = Deno.env.toObject();
  if (VIRTUAL_ENV || CONDA_DEFAULT_ENV !== "base") return VIRTUAL_ENV;
  const age = (folder: string) => -entryAt(join(folder, "bin"))!.mtime!.getTime();
  return [ofPoetry, ofPipenv, ofTox].flatMap((find) =>
    find(project).filter((folder) => isVirtualEnvironment(folder) && entryAt(join(folder, "bin")))
      .sort((a, b) => age(a) - age(b))
  )[0];
}

const within = (folder: string) => namesIn(folder).map((name) => join(folder, name));

/** Poetry names each by a hash of the project's path. To ask Poetry would run the project's plugins. */
function ofPoetry(project: string): string[] {
  if (!entryAt(join(project, "pyproject.toml"))) return [];
  const env = Deno.env.toObject();
  const [caches, configs] = Deno.build.os === "darwin"
    ? ["Caches", "Application Support"].map((name) => join(homedir(), "Library", name))
    : [env.XDG_CACHE_HOME || join(homedir(), ".cache"), env.XDG_CONFIG_HOME || join(homedir(), ".config")];
  const settings = [join(project, "poetry.toml"), join(env.POETRY_CONFIG_DIR ?? `${configs}/pypoetry`, "config.toml")]
    .map(readIfThere).join("\n");
  const setting = (key: string) => settings.match(new RegExp(`^${key} *= *["'](.*)["']`, "m"))?.[1];
  const cache = env.POETRY_CACHE_DIR ?? setting("cache-dir") ?? join(caches, "pypoetry");
  const folder = (env.POETRY_VIRTUALENVS_PATH ?? setting("path") ?? "{cache-dir}/virtualenvs")
    .replace("{cache-dir}", () => cache).replace(/^~/, homedir);
  const hash = createHash("sha256").update(project).digest("base64url").slice(0, 8);
  return within(folder).filter((path) => path.includes(`-${hash}-py`));
}

function ofPipenv(project: string): string[] {
  const { WORKON_HOME, XDG_DATA_HOME } = Deno.env.toObject();
  return within(WORKON_HOME || join(XDG_DATA_HOME || join(homedir(), ".local/share"), "virtualenvs"))
    .filter((folder) => isVirtualEnvironment(folder) && readIfThere(join(folder, ".project"))?.trim() === project);
}

/** Those for linters and documentation have other names. */
function ofTox(project: string): string[] {
  return [".tox", ".nox"].flatMap((name) => within(join(project, name)))
    .filter((folder) => /\/(?:py(?:thon)?(?:\d[^/]*|-[^/]*)?|3\.\d[^/]*|(?:unit|tests?)[^/]*)$/.test(folder));
}

/** The Python that an environment was made from. */
export function interpreterFolders(venv: string): string[] {
  const home = readIfThere(join(venv, "pyvenv.cfg"))?.match(/^home *= *(\/.*\/bin)$/m)?.[1];
  return home ? [home, join(home, "../lib")] : [];
}

/** The folders that a virtual environment's editable installs import from. */
export function editableFolders(venv: string): string[] {
  return namesIn(join(venv, "lib")).flatMap((python) => {
    const site = join(venv, "lib", python, "site-packages");
    return namesIn(site).flatMap((name) => {
      const finder = /^__editable__.*finder\.py$/.test(name);
      if (!finder && !name.endsWith(".pth")) return [];
      const text = Deno.readTextFileSync(join(site, name));
      if (!finder) return text.split(/\r?\n/).filter((line) => line.startsWith("/"));
      return [...text.match(/^MAPPING\b.*/m)?.[0].matchAll(/: '(\/[^']+)'/g) ?? []].map(([, path]) => dirname(path));
    });
  });
}
