import process from "node:process";
import { PassThrough } from "node:stream";
import {
  type Connection,
  createConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";

const EXIT = JSON.stringify({ jsonrpc: "2.0", method: "exit" });

/**
 * A connection on stdin and stdout. The library ends the process when its input does, pending writes or not. So the end
 * of stdin is turned into an `exit` notification, which takes its turn after all that the editor has sent.
 */
export function connectToStdio(): { connection: Connection; closed: Promise<void> } {
  const input = new PassThrough();
  const connection = createConnection(new StreamMessageReader(input), new StreamMessageWriter(process.stdout));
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
