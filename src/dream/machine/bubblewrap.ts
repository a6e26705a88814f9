import { dirname, join } from "node:path";
import type { Request, Rule } from "./access.ts";
import { entryAt, namesIn, realPath } from "./paths.ts";

/** The command line that runs a request under bubblewrap. `blank` is an empty file. */
export function bubblewrap({ role, args, cwd }: Request, rules: Rule[], blank: string): string[] {
  // Root keeps its capabilities unless told otherwise, and could then undo every mount.
  const line = ["bwrap", "--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"];
  if (role === "probe") line.push("--unshare-net");
  line.push("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc");
  for (const { path, access } of rules) {
    if (access === "read") line.push("--ro-bind-try", path, path);
    else if (access === "write") line.push("--bind", path, path);
    else if (access === "hidden" && !entryAt(path)?.isDirectory) line.push("--ro-bind", blank, path);
    else line.push("--tmpfs", path, ...access === "private" && !/^(\/var)?\/tmp$/.test(path) ? linksIn(path) : []);
  }
  return [...line, "--chdir", realPath(cwd) ?? cwd, "--", ...args];
}

/** Rules name real paths, so a `~/.cargo` that links to another disk has to be made again. A link opens nothing. */
function linksIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name)).flatMap((path) => {
    const target = entryAt(path)?.isSymlink && realPath(path);
    return target && target !== dirname(path) ? ["--symlink", target, path] : [];
  });
}
