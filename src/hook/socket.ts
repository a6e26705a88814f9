/**
 * A hook's way to the resident: the MCP server of an agent's session, which has our code loaded and compiled. The resident
 * greets, the hook sends a `Request`, and the resident sends a `Reply`. Where any of that fails, the hook works alone.
 */
import { userFolder } from "../environment.ts";
import { stampOf, statOf } from "../files.ts";
import { hash } from "../hash.ts";
import { INSTALLATION } from "../installation.ts";
import { chunkDecoder } from "../text.ts";
import type { Job } from "./types.ts";

export interface Request extends Job {
  cwd: string;
}

/** Null leaves the event to the hook. */
export type Reply = { output: string; warnings: string[]; failure?: string } | null;

/** A resident that takes longer to greet is busy with other work. */
const GREETING_MS = 150;
/** The variables that an answer may depend on. */
const DECISIVE =
  /^(?:SHADOW_|XDG_CONFIG_|GIT_(?!EDITOR|PAGER)|(?:HOME|COPILOT_CLI|VIRTUAL_ENV|GOPATH|GOMODCACHE|CARGO_HOME)$)/;

/** Only a resident of the same installation, with the same variables, gives the same answers. So those name its socket. */
export function socketPath(): string {
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) => DECISIVE.test(name)).sort();
  const code = stampOf(statOf(`${INSTALLATION}/package.json`));
  return `${userFolder("state")}/hooks/${hash(JSON.stringify([INSTALLATION, code, variables]))}`;
}

/** The line to print, which may be empty; null where no resident answers. */
export async function askResident(job: Job): Promise<string | null> {
  const reply = await exchange({ ...job, cwd: Deno.cwd() }).catch(() => null);
  for (const warning of reply?.warnings ?? []) console.error(`shadow-ls: ${warning}`);
  if (reply?.failure) throw new Error(reply.failure);
  return reply?.output ?? null;
}

async function exchange(request: Request): Promise<Reply> {
  const path = socketPath();
  if (statOf(path)?.uid !== Deno.uid()) return null;
  using connection = await Deno.connect({ transport: "unix", path });
  // Nothing is sent before the greeting, so that no event is answered twice.
  const late = new Promise((resolve) => AbortSignal.timeout(GREETING_MS).addEventListener("abort", () => resolve(0)));
  if (!await Promise.race([connection.read(new Uint8Array(1)), late])) return null;
  await writeAll(connection, JSON.stringify(request));
  await connection.closeWrite();
  return JSON.parse(await readAll(connection));
}

/** Reads by hand, since the first use of a web stream costs several milliseconds. */
export async function readAll(from: Pick<Deno.Conn, "read">): Promise<string> {
  const textOf = chunkDecoder();
  const buffer = new Uint8Array(65536);
  let text = "";
  for (let count; (count = await from.read(buffer)) !== null;) {
    text += textOf(buffer.subarray(0, count));
  }
  return text;
}

export async function writeAll(to: Pick<Deno.Conn, "write">, text: string): Promise<void> {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += await to.write(bytes.subarray(done));
}
