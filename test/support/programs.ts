import { existsSync } from "node:fs";
import { join } from "node:path";

/** Where a program is on PATH, or null. */
export function findProgram(name) {
  return (Deno.env.get("PATH") ?? "").split(":").map((folder) => join(folder, name)).find(existsSync) ?? null;
}

/** `Deno.test` for a test that needs programs. Without one it is skipped, loudly; with `CI` set it fails instead. */
export function testWith(programs, name, fn) {
  const missing = programs.filter((program) => !findProgram(program)).join(", ");
  if (!missing) return Deno.test(name, fn);
  if (!Deno.env.get("CI")) return Deno.test({ name: `SKIPPED, no ${missing}: ${name}`, ignore: true, fn });
  Deno.test(name, () => {
    throw new Error(`CI is set, and these programs are missing: ${missing}`);
  });
}

/** Waits until `check` gives a truthy value, and returns it. The limit only ends a hang; it is no speed test. */
export async function until(what, check, limitMs = 60_000) {
  for (const end = Date.now() + limitMs; Date.now() < end;) {
    const value = await check();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Gave up waiting for ${typeof what === "function" ? what() : what}`);
}
