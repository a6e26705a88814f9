import type { Context } from "./context.ts";

export interface Option {
  /** The name of its value in help, such as `LABEL`. Without one it is a switch. */
  value?: string;
  /** The values that it takes, for checking and for shell completion. */
  choices?: readonly string[];
  /** It may be given many times; with `choices`, also with commas between them. */
  multiple?: boolean;
  /** Its value where it is given with none. */
  bare?: string;
  short?: string;
  help: string;
}

type ValueOf<O extends Option> = O extends { multiple: true } ? string[]
  : O extends { choices: readonly (infer Choice)[] } ? Choice | undefined
  : O extends { value: string } ? string | undefined
  : boolean;

export type Flags<Options extends Record<string, Option>> = { [Name in keyof Options]: ValueOf<Options[Name]> };

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** What follows the command's name, one line for each form. */
  usage: string[];
  /** More than the summary in the table of commands says. */
  about?: string;
  /** The least and the most positional arguments. */
  arity: [number, number];
  /** The words that its first argument can be, for shell completion. */
  words?: readonly string[];
  options: Options;
  /** Whether it takes `--json`. */
  json: boolean;
  /** What follows `shadow-ls` on each line. */
  examples: string[];
  /** Gives the exit code, if that is not 0. */
  run(context: Context, args: string[], flags: Flags<Options>): Promise<number | void>;
}

/** Gives `run` the types of its options. Each file in `commands/` exports one of these by default. */
export function command<const Options extends Record<string, Option>>(definition: Command<Options>): Command<Options> {
  return definition;
}
