/** What an operation is. Each file in `ops/` exports one by default, and the doors derive the rest from it. */
import { UserError } from "../../errors.ts";
import type { Actor } from "../../format/ledger.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Answer } from "./answer.ts";
import type { Context } from "./context.ts";
import type { Field, Fields, Input } from "./input.ts";

export interface Operation<In extends Fields = Fields, Out extends Answer = Answer> extends Manual<In> {
  /** Who may ask for it. `context.actor` says who does. */
  actors: readonly Actor[];
  run(context: Context, input: Input<In>): Promise<Out>;
  editor?: EditorCommand<In>;
  tool?: Tool<In, Out>;
}

/** All that the parser, the help and the completions of a command are made from. */
export interface Manual<In extends Fields = Fields> {
  input: In;
  /** More than the summary in the table says. */
  about?: string;
  /** What follows the command's name, one line for each form, where the input does not say it well. */
  usage?: string[];
  /** What follows `shadow-ls` on each line. */
  examples?: string[];
}

export interface EditorCommand<In extends Fields> {
  /** The fields that an editor may give. A plugin's code action may too, so leave out what runs or overwrites anything. */
  input?: NoInfer<keyof In & string>[];
  /** The title of its progress. Quick work has none. */
  doing?: string;
  /** It heeds `context.signal`. */
  canStop?: boolean;
  /** With no `id`, the user is asked which of the notes at the cursor that `fit` they want to `verb`. */
  choose?: { verb: string; fits?(note: Note, isAtCursor: boolean): boolean };
}

export interface Tool<In extends Fields, Out extends Answer> {
  /** It is in the model's context on every turn, so it is short. */
  description: string;
  /** The fields that a model may give, and how they differ for it. Only a `help` that is given here is sent. */
  input: NoInfer<{ [Name in keyof In]?: Partial<Field> }>;
  readOnly?: boolean;
  /** What the model gets, where that is not the answer's own value. */
  value?(answer: Out): object;
}

export const ANYONE: readonly Actor[] = ["person", "agent", "replay"];

/** Gives `run` the types of its input, and refuses an actor whom the operation is not for. */
export function operation<const In extends Fields, Out extends Answer>(
  definition: Operation<In, Out>,
): Operation<In, Out> {
  return {
    ...definition,
    async run(context, input) {
      if (definition.actors.includes(context.actor)) return await definition.run(context, input);
      throw new UserError(`Only a ${definition.actors.join(" or ")} can do this; ask them.`);
    },
  };
}

export function isOpen({ status }: Note): boolean {
  return status !== "refuted";
}
