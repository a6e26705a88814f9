/** Answers an event about a large file, while the main thread keeps the deadline. */
import { readEvent } from "./event.ts";
import { type Job, outputFor } from "./main.ts";

const scope = self as unknown as Worker;

scope.onmessage = async ({ data }: MessageEvent<Job>) => {
  scope.postMessage(await outputFor(readEvent(data.agent, data.input)!, data));
};
