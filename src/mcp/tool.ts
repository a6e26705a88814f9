import type { z } from "zod";
import type { Workspace } from "./workspace.ts";

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** It is in the model's context on every turn, so it is short. */
  description: string;
  input: Input;
  readOnly?: boolean;
  /** Gives the answer as JSON. A `UserError` reaches the model as the tool's error. */
  run(workspace: Workspace, input: z.output<Input>, signal: AbortSignal): Promise<Record<string, unknown>>;
}

/** Gives `run` the type of its input. */
export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}
