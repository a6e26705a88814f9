import { resolve } from "node:path";
import { messageOf, UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { LIMITS, refuseOversized } from "../../limits.ts";
import { WHICH } from "../../ops/core/campaign.ts";
import finishDream from "../../ops/finish_dream.ts";
import { command } from "../command.ts";
import { RESULT } from "./options.ts";

export default command({
  input: { ...WHICH, ...RESULT },
  async run(context, { id, result: file }) {
    if (id === undefined || file === undefined) {
      throw new UserError("dream finish needs ID --result FILE; see `shadow-ls dream --help`.");
    }
    return await finishDream.run(context, {
      id,
      result: await readResult(file === "-" ? file : resolve(context.cwd, file)),
    });
  },
});

async function readResult(file: string): Promise<Record<string, unknown>> {
  const info = file === "-" ? null : statOf(file);
  if (file !== "-" && (!info || info.isDirectory)) {
    throw new UserError(`${file} is no file; write the result there first.`);
  }
  refuseOversized(file, info?.size ?? 0, LIMITS.shadowFileBytes);
  try {
    return await new Response(info ? await Deno.readFile(file) : Deno.stdin.readable).json();
  } catch (error) {
    throw new UserError(`The result is not JSON in UTF-8 (${messageOf(error)}); correct it.`);
  }
}
