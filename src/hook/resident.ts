/** Answers hooks from a process that stays. Each event reads the settings anew, and looks at each file that it uses. */
import { rmSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { parentOf } from "../files.ts";
import { readEvent } from "./event.ts";
import { fillFixesLater } from "./fixes_later.ts";
import { filesOf, respond } from "./respond.ts";
import { readAll, type Reply, type Request, socketPath, writeAll } from "./socket.ts";

/** Listens until the process ends. Of several sessions one is the resident, and the next takes over when that ends. */
export async function serveHooks(): Promise<void> {
  const path = socketPath();
  Deno.mkdirSync(parentOf(parentOf(path)!)!, { recursive: true });
  Deno.mkdirSync(parentOf(path)!, { recursive: true, mode: 0o700 });
  using lock = Deno.openSync(`${path}.lock`, { write: true, create: true });
  await lock.lock(true);
  const remove = () => rmSync(path, { force: true });
  remove();
  using listener = Deno.listen({ transport: "unix", path });
  addEventListener("unload", remove);
  // A hook that has gone needs no answer.
  for await (const connection of listener) serve(connection).catch(() => {});
}

async function serve(connection: Deno.Conn): Promise<void> {
  using _ = connection;
  await writeAll(connection, "\n");
  await writeAll(connection, JSON.stringify(await replyTo(JSON.parse(await readAll(connection)))));
}

async function replyTo(request: Request): Promise<Reply> {
  const warnings: string[] = [];
  try {
    const event = await readEvent(request.agent, request.input, { ...request, warn: (text) => warnings.push(text) });
    if (!event) return { output: "", warnings };
    // The others come once a turn, and may read the whole shadow, which would hold up this process's own work.
    if (!("reads" in event || "edits" in event)) return null;
    await fillFixesLater(filesOf(event), event.cwd);
    const answer = await respond(event);
    return { output: answer ? event.print(answer) : "", warnings };
  } catch (error) {
    return { output: "", warnings, failure: messageOf(error) };
  }
}
