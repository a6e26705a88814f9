import { UserError } from "../../errors.ts";
import { unfolded } from "../menu.ts";
import type { Call } from "./call.ts";
import { execute } from "./mod.ts";

/** Offers the code actions that the menu had no room for. */
export async function more({ session, editor, document, argument: { actions } }: Call): Promise<unknown> {
  if (!document || !actions) throw new UserError("This is the last of the code actions; open their menu.");
  if (!editor.canAsk) {
    unfolded.add(document);
    return editor.say(`Open the code actions again, for the other ${actions.length}.`);
  }
  const chosen = await editor.ask("Shadow", actions, ({ title }) => title);
  return chosen && await execute(session, chosen.command, chosen.arguments);
}
