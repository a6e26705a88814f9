import type { Answer } from "../ops/core/answer.ts";
import type { Fields, Input } from "../ops/core/input.ts";
import type { Manual } from "../ops/core/operation.ts";
import type { CliContext } from "./context.ts";

/** An operation is a command as it is. Those in `commands/` need the terminal, or start another door. */
export interface Command<In extends Fields = Fields> extends Manual<In> {
  /** The words that its first argument can be, for shell completion. */
  words?: readonly string[];
  /** It takes no `--json`. */
  json?: false;
  /** Gives an answer to show; or prints its own, and gives the exit code if that is not 0. */
  run(context: CliContext, input: Input<In>): Promise<Answer | number | void>;
}

/** Gives `run` the types of its input. Each file in `commands/` exports one of these by default. */
export function command<const In extends Fields>(definition: Command<In>): Command<In> {
  return definition;
}
