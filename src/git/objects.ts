import { decode } from "../text.ts";
import { runGit } from "./run.ts";

/** Names a file in a commit, by its path from the folder that git is run in. */
export function objectAt(commit: string, path: string): string {
  return `${commit}:./${path}`;
}

/** The ids of many objects, from one process. Names must hold no line break. A missing object gives null. */
export async function objectIds(cwd: string, names: string[]): Promise<Map<string, string | null>> {
  const { stdout } = await runGit(cwd, ["cat-file", "--batch-check=%(objectname)", "--buffer"], lineEach(names));
  const lines = decode(stdout).split("\n");
  return new Map(names.map((name, index) => [name, /^[0-9a-f]+$/.test(lines[index] ?? "") ? lines[index] : null]));
}

/** The content of many blobs, from one process. */
export async function readBlobs(cwd: string, names: string[]): Promise<Map<string, Uint8Array<ArrayBuffer> | null>> {
  const { stdout } = await runGit(cwd, ["cat-file", "--batch", "--buffer"], lineEach(names));
  let at = 0;
  return new Map(names.map((name) => {
    const end = stdout.indexOf(10, at);
    if (end < 0) return [name, null];
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(decode(stdout.subarray(at, end))) ?? [];
    at = end + 1 + (size ? Number(size) + 1 : 0);
    return [name, type === "blob" ? stdout.slice(end + 1, at - 1) : null];
  }));
}

function lineEach(names: string[]): { stdin: string } {
  return { stdin: names.map((name) => `${name}\n`).join("") };
}

/** The id that git gives to a file of these bytes. */
export async function blobId(bytes: Uint8Array): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`);
  const object = new Uint8Array(header.length + bytes.length);
  object.set(header);
  object.set(bytes, header.length);
  return new Uint8Array(await crypto.subtle.digest("SHA-1", object)).toHex();
}
