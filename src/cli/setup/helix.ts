import { stripVTControlCharacters } from "node:util";
import { messageOf, UserError } from "../../errors.ts";
import { LANGUAGES } from "../../languages.ts";
import { decode } from "../../text.ts";
import { INSTALLATION, LAUNCHER } from "../../installation.ts";
import { changeConfig, configPath, readConfig } from "./editor_file.ts";
import { type Defaults, parseLanguages, SERVER, withoutServer, withServer } from "./helix_languages.ts";
import type { SetUp } from "./target.ts";

/** Arch Linux calls it `helix`. */
const PROGRAMS = ["hx", "helix"];
const SAMPLE = `${INSTALLATION}/editors/helix/languages.toml`;

export const setUp: SetUp = async (_context, _target, { dryRun, remove }) => {
  const file = configPath("helix/languages.toml");
  const old = readConfig(file);
  const text = old.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/(?<=[^\n])$/, "\n");
  const theirs = attempt(`${file} is not valid`, "correct it", () => languagesIn(text));
  const sample = sampleDefaults();
  const ours = LANGUAGES.flatMap(({ helix, grammar }) => helix ?? grammar ?? []);
  const asked = await askHelix([...new Set([...sample.keys(), ...ours, ...theirs])]);
  const defaults = asked ?? sample;
  const edited = attempt(`${file} cannot be edited`, `copy from ${SAMPLE} by hand`, () => {
    const edited = remove ? withoutServer(text, defaults) : withServer(text, defaults, LAUNCHER);
    parseLanguages(edited);
    return edited;
  });
  const bom = old.startsWith("\uFEFF") ? "\uFEFF" : "";
  const newline = old.includes("\r\n") ? "\r\n" : "\n";
  const saved = edited === text ? old : bom + edited.replaceAll("\n", newline);
  const notes = remove ? [] : [
    ...asked ? [] : ["Helix is not on PATH, so its default servers were taken to be those of 25.07."],
    'To see notes beside the code, set `end-of-line-diagnostics = "hint"` under `[editor]` in config.toml.',
  ];
  return { changes: changeConfig(file, saved, dryRun), notes };
};

function languagesIn(text: string): string[] {
  const { language = [] } = parseLanguages(text);
  if (!Array.isArray(language) || language.some(({ name }) => typeof name !== "string")) {
    throw new Error("each language must be a [[language]] table with a name");
  }
  return language.map(({ name }) => name);
}

function sampleDefaults(): Defaults {
  const { language = [] } = parseLanguages(Deno.readTextFileSync(SAMPLE));
  return new Map(
    language.map((entry) => [entry.name, (entry["language-servers"] as string[]).filter((name) => name !== SERVER)]),
  );
}

/** The servers that the installed Helix has for each language when it reads no settings; null where there is no Helix. */
async function askHelix(languages: string[]): Promise<Defaults | null> {
  const empty = Deno.makeTempDirSync({ prefix: "shadow-helix-" });
  const ask = async (program: string, language: string): Promise<[string, string[]]> => {
    const args = ["--health", language];
    const env = { XDG_CONFIG_HOME: empty };
    const { stdout, success } = await new Deno.Command(program, { args, cwd: empty, env, stdin: "null" }).output();
    if (!success) throw new Error(`${program} failed`);
    const [servers] = stripVTControlCharacters(decode(stdout)).split(/^Configured debug adapter/m);
    return [language, [...servers.matchAll(/^ +[✓✘] ([^\s:]+):/gm)].map(([, name]) => name)];
  };
  try {
    for (const program of PROGRAMS) {
      const defaults = await Promise.all(languages.map((language) => ask(program, language))).catch(() => []);
      // Another program of that name, or a Helix too old to name its servers, gives none at all.
      if (defaults.some(([, servers]) => servers.length > 0)) return new Map(defaults);
    }
    return null;
  } finally {
    Deno.removeSync(empty, { recursive: true });
  }
}

function attempt<T>(problem: string, cure: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const lines = messageOf(error).trim().split("\n");
    const line = /\((\d+), \d+\)/.exec(lines[0])?.[1];
    throw new UserError(`${problem} (${line ? `line ${line}: ` : ""}${lines.at(-1)}); ${cure}.`);
  }
}
