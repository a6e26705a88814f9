import { statOf } from "./files.ts";

/** Where a shell would find a program. It is only looked at, never run. */
export function findOnPath(program: string): string | undefined {
  return Deno.env.get("PATH")?.split(":").filter(Boolean).map((folder) => `${folder}/${program}`).find((path) => {
    try {
      const info = statOf(path);
      return info?.isFile && ((info.mode ?? 0o111) & 0o111) !== 0;
    } catch {
      return false;
    }
  });
}

export function isRunning(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}
