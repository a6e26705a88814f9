import { Buffer } from "node:buffer";
import {
  AbstractMessageWriter,
  type Connection,
  createConnection,
  createProtocolConnection,
  Emitter,
  Event,
  type Message,
  type NotificationMessage,
  ReadableStreamMessageReader,
  type WatchDog,
} from "vscode-languageserver";
import { isRunning } from "../programs.ts";
import { installRuntime } from "./runtime.ts";

const WATCH_EVERY_MS = 3000;
const EXIT = JSON.stringify({ jsonrpc: "2.0", method: "exit" });

/** A notification's parameters, as pieces of JSON that their sender has kept from earlier ones. */
export class Encoded {
  constructor(readonly parts: Uint8Array[]) {}
}

/** When the editor stops reading, the connection stays open, so that pending writes to the shadow can end. */
class StdoutWriter extends AbstractMessageWriter {
  write(message: Message): Promise<void> {
    const { method, params } = message as NotificationMessage;
    const body = params instanceof Encoded
      ? Buffer.concat([
        Buffer.from(`{"jsonrpc":"2.0","method":"${method}","params":`),
        ...params.parts,
        Buffer.from("}"),
      ])
      : Buffer.from(JSON.stringify(message));
    const bytes = Buffer.concat([Buffer.from(`Content-Length: ${body.length}\r\n\r\n`), body]);
    try {
      for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
    } catch {
      // The editor has gone.
    }
    return Promise.resolve();
  }

  end(): void {}
}

/** Ends this process once the editor's has ended. One that the command line names counts before one that `initialize` does. */
function watchDogOf(given?: number): WatchDog {
  const watch = (pid: number) =>
    setInterval(() => isRunning(pid) || Deno.exit(dog.shutdownReceived ? 0 : 1), WATCH_EVERY_MS);
  const dog: WatchDog = {
    shutdownReceived: false,
    initialize: ({ processId }) => void (!given && typeof processId === "number" && watch(processId)),
    exit: Deno.exit,
  };
  if (given) watch(given);
  return dog;
}

/**
 * A connection on stdin and stdout. The end of stdin is turned into an `exit` notification, which takes its turn after
 * all that the editor has sent.
 */
export function connectToStdio(editorPid?: number): { connection: Connection; closed: Promise<void> } {
  installRuntime();
  const input = new Emitter<Uint8Array>();
  const reader = new ReadableStreamMessageReader({
    onData: input.event,
    onClose: Event.None,
    onError: Event.None,
    onEnd: Event.None,
  });
  const connection = createConnection(
    (logger) => createProtocolConnection(reader, new StdoutWriter(), logger),
    watchDogOf(editorPid),
  );
  const read = async () => {
    const buffer = new Uint8Array(65536);
    for (let count; (count = await Deno.stdin.read(buffer)) !== null;) input.fire(buffer.slice(0, count));
  };
  const closed = read().catch(console.error).then(() =>
    input.fire(Buffer.from(`Content-Length: ${EXIT.length}\r\n\r\n${EXIT}`))
  );
  // Anything else on stdout would corrupt the protocol.
  console.log = console.info = console.debug = console.error;
  return { connection, closed };
}
