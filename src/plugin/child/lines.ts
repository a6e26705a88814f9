import { chunkDecoder } from "../../text.ts";

/** A stream's lines, without their breaks. Throws a `RangeError` at one that is longer than `most` characters. */
export async function* linesOf(stream: ReadableStream<Uint8Array>, most = Infinity): AsyncGenerator<string> {
  const textOf = chunkDecoder();
  let line = "";
  for await (const chunk of stream) {
    const [end, ...others] = textOf(chunk).split("\n");
    line += end;
    if (line.length > most) throw new RangeError("The line is too long.");
    for (const next of others) {
      yield line;
      line = next;
    }
  }
}
