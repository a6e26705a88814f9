/** Shell completion scripts, written from the commands' own definitions. */
import { singleQuoted } from "../text.ts";
import type { Flag } from "./arguments.ts";

export interface Completable {
  name: string;
  summary: string;
  /** What its first argument can be. With none, it is a path. */
  words: readonly string[];
  options: Flag[];
}

export const SCRIPTS = new Map([["bash", bash], ["zsh", zsh], ["fish", fish]]);

function bash(commands: Completable[]): string {
  const offer = (words: readonly string[]) => `words=${singleQuoted(words.join("\n"))}`;
  const cases = commands.flatMap(({ name, words, options }) => [
    ...options.filter(({ value }) => value).map(({ flag, choices }) =>
      `"${name} --${flag} "*) ${offer(choices ?? [])} ;;`
    ),
    `"${name} "*" -"*) ${offer(options.map(({ flag }) => `--${flag}`))} ;;`,
    `"${name} ${name} "*) ${offer(words)} ;;`,
  ]);
  return `_shadow_ls() {
  local IFS=$'\\n' at=1 words= current=\${COMP_WORDS[COMP_CWORD]}
  [ "\${COMP_WORDS[1]}" = -C ] && at=3
  if [ "$COMP_CWORD" -eq "$at" ]; then ${offer(commands.map(({ name }) => name))}; else
    case "\${COMP_WORDS[at]} \${COMP_WORDS[COMP_CWORD-1]} $current" in
      ${cases.join("\n      ")}
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
  COMPREPLY=("\${COMPREPLY[@]// /\\\\ }")
}
complete -o default -F _shadow_ls shadow-ls`;
}

function zsh(commands: Completable[]): string {
  const among = (words: readonly string[] = []) =>
    words.length > 0 ? `(${words.join("\0").replaceAll(" ", "\\ ").replaceAll("\0", " ")})` : "_files";
  const cases = commands.map(({ name, words, options }) => {
    const specs = options.map(({ flag, help, value, choices, multiple }) =>
      `${multiple ? "*" : ""}--${flag}[${help.replace(/[[\]:]/g, "\\$&")}]${value ? `:value:${among(choices)}` : ""}`
    );
    return `${name}) _arguments ${
      [...specs, `1:argument:${among(words)}`, "*:file:_files"].map(singleQuoted).join(" ")
    } ;;`;
  });
  return `#compdef shadow-ls
local context state state_descr line
local -A opt_args
local -a subcommands=(${commands.map(({ name, summary }) => singleQuoted(`${name}:${summary}`)).join(" ")})
_arguments '-C[Run in this folder]:folder:_files -/' '1:command:->command' '*::argument:->argument'
case $state in
  command) _describe command subcommands ;;
  argument) case $words[1] in
    ${cases.join("\n    ")}
  esac ;;
esac`;
}

function fish(commands: Completable[]): string {
  const among = (words: readonly string[]) => `-a ${singleQuoted(words.map((word) => `"${word}"`).join(" "))}`;
  return commands.flatMap(({ name, summary, words, options }) => {
    const within = `complete -c shadow-ls -n '__fish_seen_subcommand_from ${name}'`;
    return [
      `complete -c shadow-ls -n __fish_use_subcommand -f -a ${name} -d ${singleQuoted(summary)}`,
      ...words.length > 0 ? [`${within} -f ${among(words)}`] : [],
      ...options.map(({ flag, help, value, choices }) =>
        `${within} -l ${flag} -d ${singleQuoted(help)}${choices ? ` -x ${among(choices)}` : value ? " -r" : ""}`
      ),
    ];
  }).join("\n");
}
