import { z } from "zod";
import type { Context } from "../ops/core/context.ts";
import type { Operation } from "../ops/core/operation.ts";
import { shapeOf } from "../ops/core/schema.ts";

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  readOnly?: boolean;
  /** Gives the answer as JSON. A `UserError` reaches the model as the tool's error. */
  run(context: Context, input: z.output<Input>): Promise<object>;
}

/** Gives `run` the type of its input. */
export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}

export function toolOf(operation: Operation): Tool {
  const { description, input, readOnly, value } = operation.tool!;
  const fields = Object.entries(input).map(([key, own]) => [key, { ...operation.input[key], help: undefined, ...own }]);
  return {
    description,
    input: z.object(shapeOf(Object.fromEntries(fields))),
    readOnly,
    async run(context, input) {
      const answer = await operation.run(context, input);
      return value?.(answer) ?? answer.value;
    },
  };
}
