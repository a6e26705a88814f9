/** The little that a hook reads of a shell script: which folder it goes to, and which lines it prints. */
import type { FileRead } from "./types.ts";

function commandsOf(script: string): string[] {
  return script.split(/&&|\|\||[;\n]/);
}

function wordsOf(command: string): string[] {
  const words = command.match(/\||(?:'[^']*'|"[^"]*"|\\.|[^\s|])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"));
}

/** A patch's own lines are no commands, even where they patch a script. */
export function commandsBeforePatch(script: string): string[] {
  return commandsOf(script.slice(0, Math.max(script.search(/\*\*\* Begin Patch|^--- /m), 0)));
}

export function within(folder: string, path: string): string {
  return folder === "" || path.startsWith("/") ? path : `${folder}/${path}`;
}

export function folderAfter(folder: string, command: string): string {
  const [program, ...words] = wordsOf(command.replace(/^[\s({]+/, ""));
  const target = ["cd", "pushd"].includes(program) && words.find((word) => !word.startsWith("-"));
  return target ? within(folder, target) : folder;
}

/** Codex has no tool for reading. Its models use `cat FILE`, `sed -n 1,80p FILE` and `nl -ba FILE | sed -n 1,80p`. */
export function shellReads(script: string, folder: string): FileRead[] {
  return commandsOf(script).flatMap((command) => {
    folder = folderAfter(folder, command);
    const words = wordsOf(command);
    if (!["cat", "nl", "sed"].includes(words[0]) || /[<>]/.test(command) || words.includes("-i")) return [];
    const range = words.map((word) => /^(\d+),(\d+)p$/.exec(word)).find(Boolean);
    const [start, end] = range ? [Number(range[1]) - 1, Number(range[2])] : [0, Infinity];
    const operands = words.slice(1, words.includes("|") ? words.indexOf("|") : undefined);
    return operands.filter((word) => !word.startsWith("-") && word !== range?.[0])
      .map((path) => ({ path: within(folder, path), start, end }));
  });
}
