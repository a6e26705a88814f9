/** Faults at single system calls of the real program, which needs no hook for it. */
import * as fc from "fast-check";
import { runs } from "../support/fuzz.ts";
import { LAUNCHER } from "../support/repo.ts";

/** A file that is created is seen at the write that follows. */
const CHANGES = "/^(write|copy_file_range|rename(at2?)?|mkdir(at)?|unlink(at)?|rmdir|f?chmod(at)?|ftruncate)$";

async function strace(repo, options, args) {
  const log = `${repo.base}/strace.log`;
  const { code, signal, stderr } = await new Deno.Command("strace", {
    args: ["-qq", "-y", "-o", log, ...options, LAUNCHER, ...args],
    cwd: repo.root,
    env: repo.env,
  }).output();
  return { code, signal, stderr: new TextDecoder().decode(stderr), log: Deno.readTextFileSync(log) };
}

/** Runs a command, and lists each call by which it changed the project or its git folder. */
export async function writesOf(repo, args) {
  const { code, stderr, log } = await strace(repo, ["-e", `trace=${CHANGES}`], args);
  const counts = new Map();
  if (code !== 0) throw new Error(stderr);
  return log.split("\n").flatMap((line) => {
    // An event loop writes to itself at any time, so writes are counted by file.
    const [, call, path] = /^(write)\(\d+<([^>]*)>/.exec(line) ?? /^(\w+)\(/.exec(line) ?? [];
    const key = `${call} ${path}`;
    const nth = (counts.get(key) ?? 0) + 1;
    counts.set(key, nth);
    // A temporary file's name holds the process id. The calls before and after its write stand for it.
    // Caches are filled in the background, so not alike in each run.
    if (!(path ?? line).includes(repo.root) || path?.endsWith(".tmp") || line.includes("/cache")) return [];
    return [{ call, path, nth, line: line.replaceAll(`${repo.root}/`, "") }];
  });
}

/** Runs the command again, with a fault such as `signal=KILL` or `error=EIO` in place of one of its writes. */
export async function runWithFault(repo, args, { call, path, nth, line }, fault) {
  const options = [...path ? ["-P", path] : [], "-e", `trace=${call}`, "-e", `inject=${call}:${fault}:when=${nth}`];
  const result = await strace(repo, options, args);
  if (!/INJECTED|killed by SIGKILL/.test(result.log)) throw new Error(`The command never came to ${line}`);
  return result;
}

/** Whether a write puts a file in its place in the shadow. */
export const lands = ({ line }) => /^rename.*"\.shadow\//.test(line);

/** A seeded few of the writes; all of them under `SHADOW_FUZZ`. */
export async function some(writes, count) {
  if (Deno.env.get("SHADOW_FUZZ")) return writes;
  const length = Math.min(count, writes.length);
  const [sample] = await fc.sample(fc.subarray(writes, { minLength: length, maxLength: length }), runs(1));
  return sample;
}
