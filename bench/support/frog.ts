/** ShadowFrog's own programs, from the checkout that `--shadowfrog` names. Null without one. */
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import type { Row } from "./measure.ts";

const checkout = Deno.env.get("BENCH_SHADOWFROG");

/** Python itself, since a version manager's shim takes longer to start than Python does. */
const python = checkout &&
  execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

export const FROG = !python ? null : {
  path: `${dirname(python)}:${Deno.env.get("PATH")}`,
  hook: ["bash", `${checkout}/hook-templates/scripts/shadow-frog-pre-tool.sh`],
  init: [python, `${checkout}/skills/shadow-frog-init/shadow-init.py`],
  search: [python, `${checkout}/skills/shadow-frog-viewer/shadow-viewer.py`, "--search"],
};

/** `most` is the target, as a share of ShadowFrog's time. */
export function besideFrog(what: string, [ours, theirs]: number[], most?: number): Row {
  const time = `${ours.toFixed(0)} ms`;
  if (theirs === undefined) return { what, measured: time };
  const measured = `${time}, ${(ours / theirs).toFixed(2)} of ShadowFrog's ${theirs.toFixed(0)} ms`;
  return { what, measured, ...most && { target: `${most}`, met: ours <= most * theirs } };
}
