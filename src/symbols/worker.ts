import { messageOf } from "../errors.ts";
import { LiveOutline } from "./live.ts";
import { outlineInTurn } from "./many.ts";
import { namesOf, tokensOf } from "./outline.ts";
import type { Reply, Request } from "./thread.ts";

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
let turn = Promise.resolve();
let live: LiveOutline | undefined;

async function answer(request: Request): Promise<unknown> {
  if (request.job === "outlines") return await outlineInTurn(request.files, request.fingerprints);
  if (request.job === "names") return await namesOf(request);
  const { path, text } = request.file;
  if (request.job === "tokens") return [...await tokensOf(path, text)];
  live ??= await LiveOutline.open(path, text);
  const outline = live.update(text);
  return request.job === "liveReference" ? live.referenceAt(request.position) : outline;
}

port.onmessage = ({ data }: MessageEvent<Request>) => {
  turn = turn.then(async () => {
    const reply: Reply = await answer(data).then((result) => ({ result }), (error) => ({ error: messageOf(error) }));
    // JSON crosses threads faster than a structured clone of many small objects.
    port.postMessage(JSON.stringify(reply));
  });
};
