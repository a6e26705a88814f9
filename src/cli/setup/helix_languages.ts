/** Edits to Helix's languages.toml that keep all else as it is, comments included. */
import { parse, patch } from "@decimalturn/toml-patch";

export const SERVER = "shadow";
/** Ends the lines that we add, so that they can be taken out again. */
const MARK = "# added by shadow-ls";
const OUR_SERVER = new RegExp(`\\n?^\\[language-server\\.${SERVER}\\] ${MARK}\\ncommand = .*\\nargs = .*\\n`, "m");
/** After a table of ours: the user has given it no further key or table. */
const UNEXTENDED = "(?!\\s*(?:[^\\s[]|\\[+language\\.))";
const OUR_LANGUAGE = new RegExp(
  `\\n?^\\[\\[language\\]\\] ${MARK}\\nname = "(.*)"\\nlanguage-servers = (.*)\\n${UNEXTENDED}`,
  "gm",
);
const OUR_LIST = new RegExp(`^[ \\t]*language-servers = (.*) ${MARK}\\n`, "gm");
const LIST_MARKS = new RegExp(`^(?!\\[language-server\\.)(.*) ${MARK}$`, "gm");

type Server = string | { name: string };

export interface Languages {
  "language"?: { name: string; "language-servers"?: Server[] | string }[];
  "language-server"?: Record<string, { command?: string }>;
}

/** Helix's own servers for each language. */
export type Defaults = Map<string, string[]>;

export function parseLanguages(text: string): Languages {
  return parse(text);
}

/** Adds us last to each list. A language that has no list yet gets Helix's own, which a list would otherwise replace. */
export function withServer(text: string, defaults: Defaults, program: string): string {
  const config = parseLanguages(text);
  const entries = config.language ?? [];
  const lists = new Map<string, string>();
  for (const entry of entries) {
    const list = entry["language-servers"];
    const hasList = entries.some((other) => other.name === entry.name && other["language-servers"]);
    if (Array.isArray(list) && !list.some(isOurs)) list.push(SERVER);
    if (hasList || !defaults.has(entry.name)) continue;
    // The patcher cannot write a comment, so a stand-in holds the line's place.
    const standIn = entry["language-servers"] = crypto.randomUUID();
    lists.set(standIn, `${listOf(defaults.get(entry.name)!)} ${MARK}`);
  }
  let edited = entries.length > 0 ? patch(text, config) : text;
  for (const [standIn, list] of lists) edited = edited.replace(new RegExp(`["']${standIn}["']`), () => list);

  const server = `[language-server.${SERVER}] ${MARK}\ncommand = ${JSON.stringify(program)}\nargs = ["serve"]\n`;
  edited = edited.replace(OUR_SERVER, (old) => (old.startsWith("\n") ? "\n" : "") + server);
  const added = [...defaults].filter(([name]) => !entries.some((entry) => entry.name === name))
    .map(([name, servers]) => `[[language]] ${MARK}\nname = "${name}"\nlanguage-servers = ${listOf(servers)}\n`);
  return [edited, !config["language-server"]?.[SERVER]?.command && server, ...added].filter(Boolean).join("\n");
}

/** Of what we added, a list that the user has changed since stays, without us. */
export function withoutServer(text: string, defaults: Defaults): string {
  const isUntouched = (list: string) => [...defaults.values()].some((servers) => listOf(servers) === list);
  const bare = text.replace(OUR_LANGUAGE, (all, name, list) => listOf(defaults.get(name) ?? []) === list ? "" : all)
    .replace(OUR_LIST, (all, list) => isUntouched(list) ? "" : all);
  // Helix refuses the whole file where a server has settings but no command.
  const hasSettings = Object.keys(parseLanguages(text)["language-server"]?.[SERVER] ?? {}).length > 2;
  const unmarked = (hasSettings ? bare : bare.replace(OUR_SERVER, "")).replace(LIST_MARKS, "$1");
  const config = parseLanguages(unmarked);
  const before = JSON.stringify(config);
  for (const entry of config.language ?? []) {
    const list = entry["language-servers"];
    if (Array.isArray(list)) entry["language-servers"] = list.filter((server) => !isOurs(server));
  }
  return JSON.stringify(config) === before ? unmarked : patch(unmarked, config);
}

function isOurs(server: Server): boolean {
  return (typeof server === "string" ? server : server.name) === SERVER;
}

function listOf(servers: string[]): string {
  return `[${[...servers, SERVER].map((name) => JSON.stringify(name)).join(", ")}]`;
}
