import { messageOf, UserError } from "../../errors.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { lazy } from "../../lazy.ts";
import { loadOperation } from "../../ops/core/table.ts";
import type { Session } from "../session.ts";
import { objectOf, readArgument } from "./argument.ts";
import { type Call, callOf } from "./call.ts";
import { chooseNote } from "./choose.ts";
import { COMMANDS, HANDLERS, PREFIX } from "./names.ts";
import { perform } from "./perform.ts";

/** Runs a command. Its failure is shown to the user, and is its result as `{error}`. */
export async function execute(session: Session, command: string, args: unknown[]): Promise<unknown> {
  try {
    const name = command.slice(PREFIX.length);
    if (command.startsWith(PREFIX)) {
      if (!COMMANDS.includes(name)) throw new UserError(`${command} is no command of shadow-ls; check its name.`);
      return await (name in HANDLERS
        ? handle(session, name, readArgument(command, args))
        : derive(session, name, args));
    }
    // A plugin's argument is its own, but a `uri` in it says which project is meant.
    const { argument } = readArgument(command, [{ argument: objectOf(args) }]);
    return await handle(session, "run", {
      command,
      argument,
      uri: typeof argument?.uri === "string" ? argument.uri : undefined,
    });
  } catch (error) {
    session.editor.fail(error);
    return { error: messageOf(error) };
  }
}

async function handle(session: Session, name: string, argument: Call["argument"]): Promise<unknown> {
  const [handlers, call] = await Promise.all([
    lazy<Record<string, (call: Call) => unknown>>(`./${HANDLERS[name]}`, import.meta),
    callOf(session, name, argument),
  ]);
  return await handlers[name](call) ?? null;
}

/** Runs an operation as its `editor` section says. */
async function derive(session: Session, name: string, args: unknown[]): Promise<unknown> {
  const operation = await loadOperation(name);
  const { input: keys = [], choose } = operation.editor ?? {};
  const argument = readArgument(
    PREFIX + name,
    args,
    Object.fromEntries(keys.map((key) => [key, operation.input[key]])),
  );
  const call = await callOf(session, name, argument);
  // Text is all that a Helix key binding can send, so it stands for a reason.
  const given: Record<string, unknown> = { reason: argument.text, ...argument };
  const input = Object.fromEntries(keys.map((key) => [key, given[key]]));
  if (!choose) return await perform(call, operation, input);
  const note = await chooseNote(call, choose.verb, (note) => choose.fits?.(note, !!call.argument.position) ?? true);
  if (note && argument.ask && keys.includes("reason") && input.reason === undefined) {
    const answer = await call.editor.input(
      `Why ${choose.verb} "${shorten(oneLine(note.text), 60)}"?`,
      "A reason, or nothing",
    );
    if (answer === null) return null;
    input.reason = answer.trim() || undefined;
  }
  return note && await perform(call, operation, { ...input, id: note.id });
}
