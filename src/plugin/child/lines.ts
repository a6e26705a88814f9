/** A stream's lines, without their breaks. Throws a `RangeError` at one that is longer than `most` characters. */
export async function* linesOf(stream: ReadableStream<Uint8Array>, most = Infinity): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let line = "";
  for await (const chunk of stream) {
    const [end, ...others] = decoder.decode(chunk, { stream: true }).split("\n");
    line += end;
    if (line.length > most) throw new RangeError("The line is too long.");
    for (const next of others) {
      yield line;
      line = next;
    }
  }
}
