/** What the protocol's library needs of a runtime. Its own for Node loads modules that take as long as all of ours. */
import { AbstractMessageBuffer, Disposable, RAL } from "vscode-languageserver";
import { decode } from "../text.ts";

class MessageBuffer extends AbstractMessageBuffer {
  protected emptyBuffer = () => new Uint8Array();
  protected fromString = (text: string) => new TextEncoder().encode(text);
  protected override toString = (bytes: Uint8Array) => decode(bytes);
  protected asNative = (bytes: Uint8Array, length?: number) => bytes.subarray(0, length);
  protected allocNative = (length: number) => new Uint8Array(length);
}

function disposable<Timer>(timer: Timer, clear: (timer: Timer) => void): Disposable {
  return Disposable.create(() => clear(timer));
}

export function installRuntime(): void {
  RAL.install({
    crypto,
    console,
    messageBuffer: { create: (encoding) => new MessageBuffer(encoding) },
    applicationJson: {
      encoder: {
        name: "application/json",
        encode: (message) => Promise.resolve(new TextEncoder().encode(JSON.stringify(message))),
      },
      decoder: { name: "application/json", decode: (bytes) => Promise.try(() => JSON.parse(decode(bytes))) },
    },
    timer: {
      setTimeout: (...args) => disposable(setTimeout(...args), clearTimeout),
      setImmediate: (...args) => disposable(setImmediate(...args), clearImmediate),
      setInterval: (...args) => disposable(setInterval(...args), clearInterval),
    },
  });
}
