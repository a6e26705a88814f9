import { Buffer } from "node:buffer";
import process from "node:process";
import { PassThrough } from "node:stream";
import {
  AbstractMessageWriter,
  type Connection,
  createConnection,
  type Message,
  type NotificationMessage,
  StreamMessageReader,
} from "vscode-languageserver/node";

const EXIT = JSON.stringify({ jsonrpc: "2.0", method: "exit" });

/** A notification's parameters, as pieces of JSON that their sender has kept from earlier ones. */
export class Encoded {
  constructor(readonly parts: Uint8Array[]) {}
}

/** The library's writer closes the connection when the editor stops reading, and pending writes would then fail. */
class StdoutWriter extends AbstractMessageWriter {
  constructor() {
    super();
    process.stdout.on("error", () => {});
  }

  write(message: Message): Promise<void> {
    const { method, params } = message as NotificationMessage;
    const body = params instanceof Encoded
      ? Buffer.concat([
        Buffer.from(`{"jsonrpc":"2.0","method":"${method}","params":`),
        ...params.parts,
        Buffer.from("}"),
      ])
      : Buffer.from(JSON.stringify(message));
    process.stdout.write(`Content-Length: ${body.length}\r\n\r\n`);
    return new Promise((resolve) => process.stdout.write(body, () => resolve()));
  }

  end(): void {}
}

/**
 * A connection on stdin and stdout. The library ends the process when its input does, pending writes or not. So the end
 * of stdin is turned into an `exit` notification, which takes its turn after all that the editor has sent.
 */
export function connectToStdio(): { connection: Connection; closed: Promise<void> } {
  const input = new PassThrough();
  const connection = createConnection(new StreamMessageReader(input), new StdoutWriter());
  const closed = new Promise<void>((resolve) => {
    process.stdin.on("data", (chunk) => input.write(chunk)).on("end", () => {
      input.write(`Content-Length: ${EXIT.length}\r\n\r\n${EXIT}`);
      resolve();
    });
  });
  // Anything else on stdout would corrupt the protocol.
  console.log = console.info = console.debug = console.error;
  return { connection, closed };
}
