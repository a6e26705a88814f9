/** Opt-in parts: heavy packages that few users need. `packages/NAME` pins them, and `shadow-ls setup NAME` installs them. */
import { childEnvironment, userFolder } from "./environment.ts";
import { UserError } from "./errors.ts";
import { readIfThere, statOf } from "./files.ts";
import { hash } from "./hash.ts";
import { INSTALLATION } from "./installation.ts";
import { decode } from "./text.ts";

const MANIFESTS = ["package.json", "package-lock.json"];

const pinsFolder = (part: string): string => `${INSTALLATION}/packages/${part}`;

/** Named by its pins, so that a part outlives an upgrade of shadow-ls that leaves them as they were. */
export function partFolder(part: string): string {
  return `${userFolder("data")}/${part}-${hash(readIfThere(`${pinsFolder(part)}/package-lock.json`)!).slice(-6)}`;
}

/** The folder whose `node_modules` has a part's packages; null where it is not installed. npm writes that file last. */
export function findPart(part: string): string | null {
  return [pinsFolder(part), partFolder(part)].find((at) => statOf(`${at}/node_modules/.package-lock.json`)) ?? null;
}

export function needPart(part: string): string {
  const folder = findPart(part);
  if (folder) return folder;
  throw new UserError(`The packages for ${part} are not installed; \`shadow-ls setup ${part}\` installs them.`);
}

/** npm does the fetching, with the user's registry, proxy and credentials. */
export async function installPart(part: string): Promise<void> {
  const cwd = partFolder(part);
  Deno.mkdirSync(cwd, { recursive: true });
  for (const name of MANIFESTS) Deno.writeFileSync(`${cwd}/${name}`, Deno.readFileSync(`${pinsFolder(part)}/${name}`));
  const args = ["ci", "--prefix", cwd, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const npm = new Deno.Command("npm", { args, cwd, clearEnv: true, env: childEnvironment(), stdin: "null" });
  const { success, stderr } = await Promise.try(() => npm.output()).catch(() => {
    throw new UserError(`npm is not on PATH, and it is what installs the packages for ${part}.`);
  });
  if (!success) throw new UserError(`npm could not install the packages for ${part}:\n${decode(stderr).trim()}`);
}
