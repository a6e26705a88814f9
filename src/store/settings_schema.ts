import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { z } from "zod";
import { UserError } from "../errors.ts";
import { FINDING_CODES, SEVERITIES } from "../format/vocabulary.ts";

const count = z.int().min(1);
const command = z.string().min(1);
const duration = z.string().regex(/^(?:\d+(?:\.\d+)?[hms])+$/, "expected a time such as 90s, 10m or 1h30m");

const path = z.string().regex(/^\P{Cc}+$/u, "expected a path");
const grant = (item: z.ZodString) => z.union([z.boolean(), z.array(item)], "expected true, false or a list of strings");
const names = grant(z.string().regex(/^[^,\p{Cc}]+$/u, "expected one name, with no comma"));

const pluginSchema = z.strictObject({
  path,
  options: z.record(z.string(), z.unknown()).default({}),
  permissions: z.strictObject({
    read: grant(path),
    write: grant(path),
    net: names,
    env: names,
    run: names,
    sys: names,
    import: names,
  }).partial().default({}),
  timeoutMs: z.int().min(1).max(3_600_000).optional(),
  maxMemoryMb: z.int().min(128).max(65536).optional(),
});

/** One schema for the user's file, the repository's, the editor's section and flags. */
export const layerSchema = z.strictObject({
  $schema: z.string(),
  severity: z.record(z.string(), z.enum([...SEVERITIES, "off"])),
  expireAfterDays: z.number().min(0).nullable(),
  history: z.boolean(),
  hook: z.strictObject({ beforeEdit: z.enum(["deny", "context", "off"]), maxChars: z.int().min(200) }).partial(),
  dream: z.strictObject({
    agent: z.string().min(1),
    agentCommand: command,
    testCommand: command,
    setupCommand: command,
    sandbox: z.enum(["off", "auto", "required"]),
    count,
    parallel: count,
    time: duration,
    dreamTime: duration,
    maxTokens: count,
  }).partial(),
  plugins: z.array(pluginSchema),
  links: z.array(z.string().regex(/^[^\p{Cc}-]\P{Cc}*$/u, "expected a path or a git URL")),
  bundled: z.strictObject({ secrets: z.boolean(), documents: z.boolean() }).partial(),
}).partial();

export type SettingsLayer = z.output<typeof layerSchema>;
export type PluginSetting = z.output<typeof pluginSchema>;

export interface CheckedLayer {
  layer: SettingsLayer;
  /** Unknown keys are passed over, since a later release may have written them. */
  warnings: string[];
}

/** Checks one layer of settings. `origin` names it in messages. */
export function checkLayer(value: unknown, origin: string): CheckedLayer {
  const copy = structuredClone(value);
  const warnings: string[] = [];
  const unknownKey = (path: PropertyKey[]) =>
    warnings.push(`${origin}: "${path.join(".")}" is no setting, and is ignored.`);
  for (const issue of layerSchema.safeParse(copy).error?.issues ?? []) {
    if (issue.code !== "unrecognized_keys") {
      const where = issue.path.length > 0 ? `"${issue.path.join(".")}"` : "its content";
      throw new UserError(`${origin}: ${where} is wrong (${issue.message.replace(/^Invalid \w+: /, "")}); correct it.`);
    }
    const holder = issue.path.reduce((part, key) => Reflect.get(part, key), copy as object);
    for (const key of issue.keys) Reflect.deleteProperty(holder, key) && unknownKey([...issue.path, key]);
  }
  const layer = layerSchema.parse(copy);
  for (const code of Object.keys(layer.severity ?? {})) {
    if (!FINDING_CODES.some((known) => known === code) && !code.includes("/")) unknownKey(["severity", code]);
  }
  return { layer, warnings };
}

/** Reads a settings file: JSON, in which comments and trailing commas are allowed. */
export function checkFile(text: string, origin: string): CheckedLayer {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return checkLayer(value ?? {}, origin);
  if (text.includes("\0")) throw new UserError(`${origin} is not UTF-8 text; save it as UTF-8.`);
  const line = text.slice(0, errors[0].offset).split("\n").length;
  const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)(?=[A-Z])/g, " ").toLowerCase();
  throw new UserError(`${origin}:${line} is not valid JSON (${cause}); correct it.`);
}
