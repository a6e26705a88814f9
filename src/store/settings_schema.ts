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
  path: path.describe("The plugin's module: relative to the shadow's root, absolute, or from `~/`"),
  options: z.record(z.string(), z.unknown()).default({}).describe("Passed to its hooks"),
  permissions: z.strictObject({
    read: grant(path),
    write: grant(path),
    net: names,
    env: names,
    run: names,
    sys: names,
    import: names,
  }).partial().default({}).describe("What it may do beyond reading the repository"),
  timeoutMs: z.int().min(1).max(3_600_000).optional().describe("The time for each call"),
  maxMemoryMb: z.int().min(128).max(65536).optional().describe("The memory of its process (512; at least 128)"),
});

/** One schema for the user's file, the repository's, the editor's section and flags. The manual's list is made from it. */
export const layerSchema = z.strictObject({
  $schema: z.string().describe("Ignored"),
  severity: z.record(z.string(), z.enum([...SEVERITIES, "off"]))
    .describe("By finding code: `error`, `warning`, `information`, `hint` or `off`"),
  expireAfterDays: z.number().min(0).nullable()
    .describe("A dream's note expires after being stale this long; `null` for never"),
  history: z.boolean().describe("Whether past fixes guard the code and aim dreams"),
  moveOnSave: z.boolean().describe("Whether notes follow renamed and moved code when an editor saves it"),
  hook: z.strictObject({
    beforeEdit: z.enum(["deny", "context", "off"])
      .describe(
        "An agent's edit to guarded code is held once (`deny`), only remarked on (`context`), or neither (`off`)",
      ),
    maxChars: z.int().min(200).describe("The longest answer to an agent's hook; at least 200"),
  }).partial(),
  dream: z.strictObject({
    agent: z.string().min(1).describe("Who dreams: `mutate`, a coding agent, or a plugin's dreamer"),
    agentCommand: command.describe("The shell command that starts the agent"),
    testCommand: command.describe("The shell command that runs the tests, in place of the detected one"),
    setupCommand: command.describe("A shell command that prepares each new worktree"),
    sandbox: z.enum(["off", "auto", "required"])
      .describe("Use a sandbox where there is one (`auto`), refuse to run without (`required`), or use none (`off`)"),
    count: count.describe("Dreams in a campaign (12; no limit for `mutate`)"),
    parallel: count.describe("Dreams at a time (3; 1 for `mutate`)"),
    time: duration.describe("A campaign's time, such as `90s` or `1h30m` (`30m`; `5m` for `mutate`)"),
    dreamTime: duration.describe("Each dream's time (`10m`)"),
    maxTokens: count.describe("The model tokens that a campaign may spend (no limit)"),
  }).partial(),
  plugins: z.array(pluginSchema),
  links: z.array(z.string().regex(/^[^\p{Cc}-]\P{Cc}*$/u, "expected a path or a git URL"))
    .describe("Paths and git URLs of other shadows to show here"),
  bundled: z.strictObject({
    secrets: z.boolean().describe("Redact credentials before anything is stored"),
    documents: z.boolean().describe("Markdown headings are symbols"),
  }).partial(),
}).partial();

export type SettingsLayer = z.output<typeof layerSchema>;
export type PluginSetting = z.output<typeof pluginSchema>;

export interface CheckedLayer {
  /** Without what is wrong or unknown. */
  layer: SettingsLayer;
  /** One for each setting whose value is wrong. */
  errors: string[];
  /** Unknown keys are passed over, since a later release may have written them. */
  warnings: string[];
}

/** Checks one layer of settings. `origin` names it in messages. */
export function checkLayer(value: unknown, origin: string): CheckedLayer {
  const copy = structuredClone(value) as object;
  const errors: string[] = [];
  const warnings: string[] = [];
  const unknownKey = (path: PropertyKey[]) =>
    warnings.push(`${origin}: "${path.join(".")}" is no setting, and is ignored.`);
  const at = (path: PropertyKey[]) => path.reduce((part, key) => Reflect.get(part, key), copy);
  const wrong: PropertyKey[][] = [];
  for (const issue of layerSchema.safeParse(copy).error?.issues ?? []) {
    const { path, message } = issue;
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) Reflect.deleteProperty(at(path), key) && unknownKey([...path, key]);
      continue;
    }
    const where = path.length > 0 ? `"${path.join(".")}"` : "its content";
    errors.push(`${origin}: ${where} is wrong (${message.replace(/^Invalid \w+: /, "")}); correct it.`);
    if (path.length === 0) return { layer: {}, errors, warnings };
    // A plugin goes whole: it must not run with a part of what it was given.
    wrong.push(path.slice(0, 2));
  }
  for (const path of wrong) Reflect.deleteProperty(at(path.slice(0, -1)), path.at(-1)!);
  // That leaves holes in lists.
  const closed = Object.entries(copy).map(([key, part]) => [key, Array.isArray(part) ? Object.values(part) : part]);
  const layer = layerSchema.parse(Object.fromEntries(closed));
  for (const code of Object.keys(layer.severity ?? {})) {
    if (!FINDING_CODES.some((known) => known === code) && !code.includes("/")) unknownKey(["severity", code]);
  }
  return { layer, errors, warnings };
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
