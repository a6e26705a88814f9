import { parseArgs } from "node:util";
import { UserError } from "../errors.ts";
import type { Command, Flags, Option } from "./command.ts";

export const HELP: Option = { short: "h", help: "Show this help" };
const JSON_OPTION: Option = { help: "Fingerprint one JSON value" };

export function optionsOf({ options, json }: Command): Record<string, Option> {
  return { ...options, ...json ? { json: JSON_OPTION } : {}, help: HELP };
}

export interface Parsed {
  args: string[];
  flags: Flags<Record<string, Option>>;
}

export function parseArguments(name: string, command: Command, argv: string[]): Parsed {
  const options = optionsOf(command);
  const wrong = (problem: string) => new UserError(`${problem}; see \`shadow-ls ${name} --help\`.`);
  const config = Object.entries(options).map((
    [key, { value, short }],
  ) => [key, { type: value ? "string" : "boolean", ...short && { short } }]);
  // A note or a query may well start with a dash, as `- x`, `-1` and `->` do. Such words are hidden from the parser.
  const isText = (word: string) => /^-./s.test(word) && !/^(?:--|--[a-z][\w-]*(?:=.*)?|-[a-zA-Z])$/s.test(word);
  const reveal = (word: string) => word.replace(/^\0/, "");
  const spelledOut = (word: string, at: number) => {
    const bare = word.startsWith("--") && (argv[at + 1] ?? "--").startsWith("--") && options[word.slice(2)]?.bare;
    return bare ? `${word}=${bare}` : word;
  };
  const { tokens } = parseArgs({
    args: argv.map(spelledOut).map((word) => isText(word) ? `\0${word}` : word),
    options: Object.fromEntries(config),
    strict: false,
    tokens: true,
  });

  const args: string[] = [];
  const flags: Record<string, string | string[] | boolean | undefined> = {};
  for (const [key, { value, multiple }] of Object.entries(options)) {
    flags[key] = multiple ? [] : value ? undefined : false;
  }
  for (const token of tokens) {
    if (token.kind === "positional") args.push(reveal(token.value));
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(options, token.name)) throw wrong(`${name} has no option ${token.rawName}`);
    const { value: takesValue, multiple, choices } = options[token.name];
    if (!takesValue && token.value !== undefined) throw wrong(`${token.rawName} takes no value`);
    if (takesValue && (token.value === undefined || (!token.inlineValue && /^--\w/.test(token.value)))) {
      throw wrong(`${token.rawName} needs a ${takesValue}`);
    }
    const value = token.value === undefined ? undefined : reveal(token.value);
    const values = multiple && choices ? value!.split(",").map((part) => part.trim()).filter(Boolean) : [value!];
    const spelled = values.map((given) => {
      const choice = choices?.find((choice) => choice === given.toLowerCase());
      if (choices && !choice) {
        throw new UserError(`${token.rawName} cannot be ${JSON.stringify(given)}; use one of ${choices.join(", ")}.`);
      }
      return choice ?? given;
    });
    flags[token.name] = multiple ? [...flags[token.name] as string[], ...spelled] : spelled[0] ?? true;
  }

  const [least, most] = command.arity;
  if (!flags.help && args.length < least) throw wrong(`${name} needs ${command.usage[0].replace(/ ?\[.*/, "")}`);
  if (!flags.help && args.length > most) {
    throw wrong(`${name} does not expect ${JSON.stringify(args[most])}${most > 0 ? " (put text in quotes)" : ""}`);
  }
  return { args, flags: flags as Parsed["flags"] };
}

/** The value of a flag that takes a whole number. */
export function wholeNumber(flag: string, value: string | undefined, least = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d{1,15}$/.test(value) && Number(value) >= least) return Number(value);
  throw new UserError(`--${flag} cannot be ${JSON.stringify(value)}; give a whole number, ${least} or more.`);
}
