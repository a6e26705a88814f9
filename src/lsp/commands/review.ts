import { Context } from "../../ops/core/context.ts";
import operation from "../../ops/review.ts";
import { type Call, showPage } from "./call.ts";

/** Neovim's plugin puts the answer in the quickfix list. Other editors get a page of places. */
export async function review(call: Call): Promise<object> {
  const { project, editor } = call;
  const { value, tally } = await operation.run(
    Context.within(project, "person"),
    {},
  );
  const lines = value.places.map(({ path, line, column, summary }) => `${path}:${line}:${column}: ${summary}`);
  if (lines.length > 0 && editor.name !== "neovim") {
    await showPage(call, "review.txt", lines.join("\n"));
  }
  editor.say(tally);
  return value;
}
