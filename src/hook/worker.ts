/** Answers an event about a large file, while the main thread keeps the deadline. */
import { readEvent } from "./event.ts";
import { respond } from "./respond.ts";
import type { Job } from "./types.ts";

const scope = self as unknown as Worker;

scope.onmessage = async ({ data }: MessageEvent<Job>) => {
  scope.postMessage(await respond((await readEvent(data.agent, data.input, data))!));
};
