/** The schemas of a plugin's answers. An answer that does not fit is rejected here. */
import { z } from "zod";
import { DREAM_CATEGORIES, LABELS, SEVERITIES, SOURCES, STATUSES } from "../format/vocabulary.ts";
import type { Call, Manifest } from "./member.ts";

const word = z.string().regex(/^\P{Cc}{1,100}$/u, "expected a short text of one line");
const text = z.string().min(1);
const line = z.int().min(1);
const position = z.object({ line: z.uint32(), character: z.uint32() });
const range = z.object({ start: position, end: position });
const extensions = z.array(text).optional();

const manifest = z.object({
  name: word.refine((name) => name !== "shadow", "that name is the server's own"),
  keys: z.array(z.string()),
  extensions,
  commands: z.array(z.object({ key: word, description: z.string().default(""), readsNotes: z.boolean().optional() })),
  dreamers: z.array(z.object({ key: word, description: z.string().default(""), extensions })),
});

const findings = z.array(z.object({
  message: text,
  line: line.optional(),
  range: range.optional(),
  code: word.optional(),
  severity: z.enum(SEVERITIES).optional(),
  id: z.string().nullish(),
  labels: z.array(z.string()).optional(),
  related: z.array(z.object({ file: text, range, message: z.string() })).optional(),
}));

const content = {
  text,
  labels: z.array(z.enum(LABELS)),
  alsoInvolves: z.array(text),
  status: z.enum(STATUSES),
  source: z.enum(SOURCES),
};

const files = z.record(z.string(), z.string()).optional();
const ignored = z.unknown().transform(() => undefined);

const ANSWERS: Record<Call["hook"], z.ZodType> = {
  outline: z.array(z.object({
    name: text,
    kind: word,
    line,
    endLine: line.optional(),
    nameRange: range.optional(),
    content: z.string().optional(),
  })).nullish(),
  beforeRecord: z.looseObject({ ...content, file: text.nullable(), symbol: text.nullable() }),
  redact: z.string(),
  diagnostics: findings,
  beforeEdit: findings,
  hover: z.array(z.string()),
  codeActions: z.array(
    z.object({ title: text, command: text, argument: z.record(z.string(), z.unknown()).optional() }),
  ),
  commands: z.object({
    message: z.string(),
    record: z.array(z.object(content).partial().extend({ anchor: text.nullable(), text })),
    data: z.unknown(),
  }).partial().nullish(),
  planDreams: z.array(
    z.object({ target: text, category: z.enum(DREAM_CATEGORIES), reason: text, parent: text.nullish() }),
  ),
  dreamers: z.union(
    [z.object({ files, result: z.looseObject({}) }), z.object({ files, command: text })],
    "expected an object with a `result` or a `command`",
  ),
  afterRecord: ignored,
  afterDream: ignored,
  afterReconcile: ignored,
};

export function checkManifest(value: unknown): Manifest {
  return check(manifest, value, "its default export");
}

export function checkAnswer(hook: Call["hook"], value: unknown): unknown {
  return check(ANSWERS[hook], value, "its answer");
}

function check<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const where = path.length > 0 ? ` at "${path.join(".")}"` : "";
  throw new Error(`${what} is wrong${where} (${message.replace(/^Invalid \w+: /, "")}).`);
}
