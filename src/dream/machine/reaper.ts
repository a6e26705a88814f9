/**
 * Finds all that a command started. A process is the command's if it is in its process group, carries its marker in
 * its environment (which survives forking twice and `setsid`), or descends from one that does.
 */
import { readdirSync, readFileSync } from "node:fs";
import { decode } from "../../text.ts";

interface Process {
  pid: number;
  parent: number;
  group: number;
  marked: boolean;
}

/** The name of a variable, so that the markers of nested commands add up. */
export function newMarker(): string {
  return `SHADOW_LS_RUN_${crypto.randomUUID().replaceAll("-", "")}`;
}

/** With no marker, only the group is ended. */
export function killTree(leader: number, marker: string | null): void {
  const found = new Set<number>();
  // Each is stopped when found, so that the tree cannot outgrow the search, nor lose a parent during it.
  send(-leader, "SIGSTOP");
  for (let known = -1; marker && known < found.size;) {
    known = found.size;
    for (const { pid, parent, group, marked } of Deno.build.os === "linux" ? fromProc(marker) : fromPs(marker)) {
      if (found.has(pid) || !(marked || group === leader || found.has(parent))) continue;
      found.add(pid);
      send(pid, "SIGSTOP");
    }
  }
  for (const pid of [-leader, ...found]) send(pid, "SIGKILL");
}

function send(pid: number, signal: Deno.Signal): void {
  try {
    Deno.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Empty once the process has ended. */
export function procFile(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

function fromProc(marker: string): Process[] {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name)).map((pid) => {
    const [, parent, group] = procFile(pid, "stat").replace(/^.*\) /s, "").split(" ");
    return { pid: +pid, parent: +parent, group: +group, marked: procFile(pid, "environ").includes(`${marker}=`) };
  });
}

function fromPs(marker: string): Process[] {
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-axEww", "-o", "pid=,ppid=,pgid=,command="] }).outputSync();
  return decode(stdout).trim().split("\n").map((line) => {
    const [pid, parent, group] = line.trim().split(/\s+/, 3).map(Number);
    return { pid, parent, group, marked: line.includes(`${marker}=`) };
  });
}

/** A script that kills the command's processes when its input closes, which happens however we die. */
const WATCHER = `read -r _
kill -s KILL -- "-$1"
for round in 1 2 3; do
  if [ -d /proc/self ]; then pids=$(grep -las "$2=" /proc/[0-9]*/environ | cut -d/ -f3)
  else pids=$(ps -axEww -o pid=,command= | grep "$2[=]" | awk '{print $1}'); fi
  [ -n "$pids" ] && kill -s KILL $pids
done`;

/** Ends a command's processes if we die first. Call the result to stop watching. */
export function watchOver(leader: number, marker: string): () => Promise<void> {
  const watcher = new Deno.Command("/bin/sh", {
    args: ["-c", WATCHER, "shadow-ls-watcher", String(leader), marker],
    cwd: "/",
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH") ?? "/usr/bin:/bin" },
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  let gone = false;
  const ended = watcher.status.then(() => gone = true);
  return async () => {
    if (!gone) send(watcher.pid, "SIGKILL");
    await ended;
    await watcher.stdin.close().catch(() => {});
  };
}
