import { messageOf, UserError } from "../../errors.ts";
import { lazy } from "../../lazy.ts";
import type { Session } from "../session.ts";
import { objectOf, readArgument } from "./argument.ts";
import { type Call, callOf } from "./call.ts";
import { type CommandName, COMMANDS, PREFIX } from "./names.ts";

type Handlers = Record<CommandName, (call: Call) => unknown>;

/** Runs a command. Its failure is shown to the user, and is its result as `{error}`. */
export async function execute(session: Session, command: string, args: unknown[]): Promise<unknown> {
  try {
    const name = command.slice(PREFIX.length);
    if (command.startsWith(PREFIX)) {
      if (!Object.hasOwn(COMMANDS, name)) throw new UserError(`${command} is no command of shadow-ls; check its name.`);
      return await run(session, name as CommandName, readArgument(command, args));
    }
    // A plugin's argument is its own, but a `uri` in it says which project is meant.
    const { argument } = readArgument(command, [{ argument: objectOf(args) }]);
    return await run(session, "run", {
      command,
      argument,
      uri: typeof argument?.uri === "string" ? argument.uri : undefined,
    });
  } catch (error) {
    session.editor.fail(error);
    return { error: messageOf(error) };
  }
}

async function run(session: Session, name: CommandName, argument: Call["argument"]): Promise<unknown> {
  const [handlers, call] = await Promise.all([
    lazy<Handlers>(`./${COMMANDS[name]}`, import.meta),
    callOf(session, argument),
  ]);
  return await handlers[name](call) ?? null;
}
