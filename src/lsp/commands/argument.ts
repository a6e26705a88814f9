import { resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import type { Fields } from "../../ops/core/input.ts";
import { shapeOf } from "../../ops/core/schema.ts";
import { uriOfPath } from "../../uris.ts";

const index = z.int().min(0);
const list = z.union([z.array(z.string()), z.string().transform((text) => text.split(/\s*,\s*/).filter(Boolean))]);

/** The fields of all the commands that have a handler; each takes those that it has a use for. */
const schema = z.looseObject({
  uri: z.string(),
  position: z.object({ line: index, character: index.default(0) }),
  id: z.string(),
  text: z.string(),
  labels: list,
  alsoInvolves: list,
  comment: z.boolean(),
  /** The editor answers `shadow/input`, and has sent the cursor if it is in a file. */
  ask: z.boolean(),
  anchor: z.string(),
  from: z.string(),
  into: z.string(),
  agent: z.string().min(1),
  since: z.string(),
  count: z.int().min(1),
  command: z.string(),
  argument: z.record(z.string(), z.unknown()),
  actions: z.array(z.object({ title: z.string(), command: z.string(), arguments: z.array(z.unknown()) })),
}).partial();

export type Argument = z.output<typeof schema>;

/** `own` are the fields that the command's operation adds. */
export function readArgument(command: string, args: unknown[], own: Fields = {}): Argument {
  const { data, error } = schema.extend(shapeOf(own)).safeParse(objectOf(args));
  if (data) return data as Argument;
  const [{ path, message }] = error.issues;
  const where = path.length > 0 ? `"${path.join(".")}"` : "its argument";
  throw new UserError(`${command}: ${where} is wrong (${message.replace(/^Invalid \w+: /, "")}); correct it.`);
}

/** The one object, or else `[PATH, LINE, TEXT]` or `[TEXT]`, which is what a Helix key binding can send. */
export function objectOf([first, line, text]: unknown[]): unknown {
  if (typeof first !== "string") {
    if (typeof first !== "object" || Array.isArray(first)) return first ?? {};
    // Lua has no other way to leave a field out.
    return Object.fromEntries(Object.entries(first ?? {}).filter(([, value]) => value !== null));
  }
  if (line === undefined && !statOf(resolve(first))?.isFile) return { text: first };
  const path = resolve(first.replace(/^~(?=\/)/, Deno.env.get("HOME") ?? "~"));
  return { uri: uriOfPath(path), text, position: typeof line === "number" ? { line: line - 1 } : line };
}
