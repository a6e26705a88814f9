import { statOf } from "../files.ts";
import { gitFields } from "./run.ts";

/** The symlinks that came with a repository or its submodules, relative to its top. */
export async function trackedSymlinks(top: string): Promise<string[]> {
  const entries = await gitFields(top, ["ls-files", "-z", "--stage"]);
  const withMode = (mode: string) =>
    entries.filter((entry) => entry.startsWith(mode)).map((entry) => entry.slice(entry.indexOf("\t") + 1));
  // Git 2.34 refuses `--recurse-submodules` beside `--stage`.
  const submodules = withMode("160000").filter((path) =>
    statOf(`${top}/${path}`, { follow: false })?.isDirectory && statOf(`${top}/${path}/.git`)
  );
  const nested = submodules.map(async (path) =>
    (await trackedSymlinks(`${top}/${path}`)).map((link) => `${path}/${link}`)
  );
  return [...withMode("120000"), ...(await Promise.all(nested)).flat()];
}
