import { decode } from "../../text.ts";
import { tell } from "../terminal.ts";

/** Asks at a terminal until `read` makes something of the answer, which it gets in lower case. Ctrl-D gives nothing. */
export async function pick<T>(question: string, read: (answer: string) => T | undefined): Promise<T | undefined> {
  const line = new Uint8Array(4096);
  for (let prefix = "\n";; prefix = "That is none of the choices. ") {
    tell(prefix + question);
    const count = await Deno.stdin.read(line);
    if (count === null) return undefined;
    const picked = read(decode(line.subarray(0, count)).trim().toLowerCase());
    if (picked !== undefined) return picked;
  }
}
