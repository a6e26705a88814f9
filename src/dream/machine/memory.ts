/** Watches how much memory a command's processes hold. A limit set by `ulimit` would stop Node and Go from starting. */
import { readdirSync } from "node:fs";
import { totalmem } from "node:os";
import { readIfThere } from "../../files.ts";
import { decode } from "../../text.ts";
import { procFile } from "./reaper.ts";

const POLL_MS = 500;

/** What no test or probe may pass: half of what the machine, or our container, has. */
export function mostMemory(): number {
  return Math.min(totalmem(), Number(readIfThere("/sys/fs/cgroup/memory.max")) || Infinity) / 2;
}

/** Reports the bytes that a process and its descendants hold, until it is disposed of. */
export function watchMemory(leader: number, report: (bytes: number) => void): Disposable {
  const parents = new Map<string, number>();
  const timer = setInterval(() => {
    const all = Deno.build.os === "linux" ? fromProc(parents) : fromPs();
    const children = Map.groupBy(all, ({ parent }) => parent);
    const tree = all.filter(({ pid }) => pid === leader);
    for (const { pid } of tree) tree.push(...children.get(pid) ?? []);
    report(tree.reduce((sum, { kilobytes }) => sum + 1024 * kilobytes(), 0));
  }, POLL_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

interface Usage {
  pid: number;
  parent: number;
  kilobytes(): number;
}

/** A process's parent is read again only once that parent is gone, since a machine may have thousands. */
function fromProc(parents: Map<string, number>): Usage[] {
  const pids = new Set(readdirSync("/proc").filter((name) => /^\d+$/.test(name)));
  for (const [pid, parent] of parents) if (!pids.has(pid) || parent > 0 && !pids.has(`${parent}`)) parents.delete(pid);
  return [...pids].map((pid) => {
    const field = (line: RegExp) => +(line.exec(procFile(pid, "status"))?.[1] ?? 0);
    if (!parents.has(pid)) parents.set(pid, field(/^PPid:\s*(\d+)/m));
    return { pid: +pid, parent: parents.get(pid)!, kilobytes: () => field(/^RssAnon:\s*(\d+)/m) };
  });
}

function fromPs(): Usage[] {
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-ax", "-o", "pid=,ppid=,rss="] }).outputSync();
  return decode(stdout).trim().split("\n").map((line) => {
    const [pid, parent, kilobytes] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, kilobytes: () => kilobytes };
  }).filter(({ pid, parent }) => pid !== parent);
}
