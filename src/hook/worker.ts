/** Answers an event about a large file, while the main thread keeps the deadline. */
import type { Agent } from "./agents.ts";
import { readEvent } from "./event.ts";
import { outputFor } from "./main.ts";

const scope = self as unknown as Worker;

scope.onmessage = async ({ data }: MessageEvent<{ agent: Agent; input: string }>) => {
  scope.postMessage(await outputFor(readEvent(data.agent, data.input)!));
};
