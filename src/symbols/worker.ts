import { messageOf } from "../errors.ts";
import { outlineInTurn, type Reply, type Request } from "./many.ts";

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
let turn = Promise.resolve();

port.onmessage = ({ data }: MessageEvent<Request>) => {
  turn = turn.then(async () => {
    const reply: Reply = await outlineInTurn(data).then(
      (outlines) => ({ outlines }),
      (error) => ({ error: messageOf(error) }),
    );
    // JSON crosses threads faster than a structured clone of many small objects.
    port.postMessage(JSON.stringify(reply));
  });
};
