/** A command line as a command's input. */
import { parseArgs } from "node:util";
import { UserError } from "../errors.ts";
import type { Field, Fields } from "../ops/core/input.ts";
import type { Command } from "./command.ts";

export interface Flag extends Field {
  /** Its name in the input. */
  key: string;
  flag: string;
  help: string;
}

export interface Parsed {
  input: Record<string, unknown>;
  help: boolean;
  json: boolean;
}

const HELP: Fields = { help: { short: "h", help: "Show this help" } };
const JSON_FLAG: Fields = { json: { help: "Print one JSON value" } };

export function flagsOf({ input, json }: Pick<Command, "input" | "json">): Flag[] {
  return Object.entries({ ...input, ...json === false ? {} : JSON_FLAG, ...HELP }).flatMap(([key, field]) => {
    const { flag = key.replace(/[A-Z]/g, "-$&").toLowerCase(), help = "" } = field;
    return field.argument || flag === false ? [] : [{ ...field, key, flag, help }];
  });
}

export function usageOf({ usage, input }: Command): string[] {
  const fields = Object.values(input);
  const words = fields.filter(({ argument }) => argument).map(({ value, multiple, required }) => {
    const word = `${value}${multiple ? "..." : ""}`;
    return required ? word : `[${word}]`;
  });
  const hasFlags = fields.some(({ argument, flag }) => !argument && flag !== false);
  return usage ?? [[...words, ...hasFlags ? ["[options]"] : []].join(" ")];
}

export function parseArguments(name: string, command: Command, argv: string[]): Parsed {
  const flags = new Map(flagsOf(command).map((each) => [each.flag, each]));
  const wrong = (problem: string) => new UserError(`${problem}; see \`shadow-ls ${name} --help\`.`);
  const words: string[] = [];
  const given: Record<string, unknown> = {};
  for (const token of tokensOf(argv, flags)) {
    if (token.kind === "positional") words.push(reveal(token.value));
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    const flag = flags.get(token.name);
    if (!flag) throw wrong(`${name} has no option ${rawName}`);
    if (!flag.value && value !== undefined) throw wrong(`${rawName} takes no value`);
    if (flag.value && (value === undefined || (!inlineValue && /^--\w/.test(value)))) {
      throw wrong(`${rawName} needs a ${flag.value}`);
    }
    const read = (text: string) => valueOf(rawName, flag, text);
    if (value === undefined) given[flag.key] = true;
    else if (!flag.multiple) given[flag.key] = read(reveal(value));
    else {
      const parts = flag.choices ? value.split(",").map((part) => part.trim()).filter(Boolean) : [value];
      given[flag.key] = [...given[flag.key] as unknown[] ?? [], ...parts.map(reveal).map(read)];
    }
  }

  const { help, json, ...input } = given;
  if (help) return { input, help: true, json: false };
  const positional = Object.entries(command.input).filter(([, { argument }]) => argument);
  for (const [key, field] of positional) {
    if (words.length === 0 && field.required) throw wrong(`${name} needs ${usageOf(command)[0].replace(/ ?\[.*/, "")}`);
    if (words.length === 0) break;
    const taken = words.splice(0, field.multiple || field.argument === "rest" ? Infinity : 1);
    const read = (text: string) => valueOf(field.value!, field, text);
    input[key] = field.multiple ? taken.map(read) : read(taken.join(" "));
  }
  if (words.length > 0) {
    const cure = positional.length > 0 ? " (put text in quotes)" : "";
    throw wrong(`${name} does not expect ${JSON.stringify(words[0])}${cure}`);
  }
  return { input, help: false, json: json === true };
}

/** A note or a query may well start with a dash, as `- x`, `-1` and `->` do. Such words are hidden from the parser. */
function tokensOf(argv: string[], flags: Map<string, Flag>) {
  const isText = (word: string) => /^-./s.test(word) && !/^(?:--|--[a-z][\w-]*(?:=.*)?|-[a-zA-Z])$/s.test(word);
  const args = argv.map((word, at) => {
    const bare = word.startsWith("--") && (argv[at + 1] ?? "--").startsWith("--") && flags.get(word.slice(2))?.bare;
    return bare ? `${word}=${bare}` : isText(word) ? `\0${word}` : word;
  });
  const options = [...flags].map((
    [name, { value, short }],
  ) => [name, { type: value ? "string" : "boolean", ...short && { short } }]);
  return parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true }).tokens;
}

function reveal(word: string): string {
  return word.replace(/^\0/, "");
}

function valueOf(name: string, { type, choices, least }: Field, text: string): unknown {
  if (type === "number") return wholeNumber(name.replace(/^--/, ""), text, least);
  if (type === "object") return objectOf(text);
  const choice = choices ? choices.find((choice) => choice === text.toLowerCase()) : text;
  if (choice !== undefined) return choice;
  throw new UserError(`${name} cannot be ${JSON.stringify(text)}; use one of ${choices!.join(", ")}.`);
}

/** The value of a flag that takes a whole number. */
export function wholeNumber(flag: string, value: string | undefined, least = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
  throw new UserError(`--${flag} cannot be ${JSON.stringify(value)}; give a whole number, ${least} or more.`);
}

function objectOf(text: string): object {
  try {
    const value = JSON.parse(text);
    if (value !== null && typeof value === "object" && !Array.isArray(value)) return value;
  } catch {
    // It gets the same advice as any other value.
  }
  throw new UserError(`${JSON.stringify(text)} is no JSON object; write the argument as '{"key": "value"}'.`);
}
