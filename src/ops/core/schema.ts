/** An input as a zod schema, for the doors that take JSON. */
import { z } from "zod";
import type { Field, Fields } from "./input.ts";

export function shapeOf(fields: Fields): Record<string, z.ZodType> {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, schemaOf(field)]));
}

function schemaOf(field: Field): z.ZodType {
  let schema: z.ZodType = field.multiple ? z.array(valueOf(field)) : valueOf(field);
  if (field.default !== undefined) schema = schema.default(field.default);
  else if (!field.required) schema = schema.optional();
  return field.help ? schema.describe(field.help) : schema;
}

function valueOf({ value, type, choices, least, most }: Field): z.ZodType {
  if (choices) return z.enum(choices);
  if (type === "number") return z.int().min(least ?? 1).max(most ?? Number.MAX_SAFE_INTEGER);
  if (type === "object") return z.record(z.string(), z.unknown());
  if (value === undefined) return z.boolean();
  return least ? z.string().trim().min(least) : z.string();
}
