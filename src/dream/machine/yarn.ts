/** Yarn's Plug'n'Play finds its cache by paths that are relative to the project, and so lead nowhere from a worktree. */
import { dirname, join, relative, resolve } from "node:path";
import type { Tops } from "./dependencies.ts";
import { isWithin } from "./paths.ts";

export const PNP_MAP = /(?:^|\/)\.pnp\.(?:c?js|data\.json)$/;

/** A package with peers is at `FOLDER/__virtual__/NAME/N/PATH`, which stands for PATH, N folders up from FOLDER. */
const LOCATION = /("packageLocation": ")(?:([^"]*)\/__virtual__\/([^"/]+)\/(\d+)\/)?([^"]*)\/"/g;

/** Makes the worktree's copy of a map lead to the packages that are outside the user's checkout. */
export function movePackageMap({ checkout, top }: Tops, file: string): void {
  const [from, to] = [checkout, top].map((each) => dirname(join(each, file)));
  const text = Deno.readTextFileSync(join(top, file)).replace(LOCATION, (whole, key, folder = "", name, up, path) => {
    const target = resolve(from, folder, "../".repeat(Number(up ?? 0)), path);
    if (isWithin(checkout, target)) return whole;
    const moved = relative(join(to, folder), target);
    const ups = moved.match(/^(?:\.\.\/)*/)![0];
    return `${key}${name ? `${folder}/__virtual__/${name}/${ups.length / 3}/${moved.slice(ups.length)}` : moved}/"`;
  });
  Deno.writeTextFileSync(join(top, file), text);
}
