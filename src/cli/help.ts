import { columns } from "../text.ts";
import { flagsOf, usageOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { GROUPS, SUMMARIES } from "./table.ts";
import { paint } from "./terminal.ts";

export function overview(): string {
  const width = Math.max(...[...SUMMARIES.keys()].map((name) => name.length));
  const groups = Object.entries(GROUPS).map(([heading, commands]) =>
    section(heading, Object.entries(commands).map(([name, summary]) => `${name.padEnd(width)}  ${summary}`))
  );
  return [
    "shadow-ls keeps notes on how code really behaves, and shows them where you edit.",
    section("Usage", ["shadow-ls [-C DIR] COMMAND [--help]", "shadow-ls --version"]),
    ...groups,
    section("Examples", [
      `shadow-ls record src/cart.py::total "Rounds each line, not the sum." --label bug`,
      "shadow-ls dream --time 2m",
      "shadow-ls check --since origin/main",
    ]),
  ].join("\n\n");
}

export function helpFor(name: string, command: Command): string {
  const options = flagsOf(command).map(({ flag, short, value, choices, help }) => [
    `${short ? `-${short}, ` : ""}--${flag}${value ? ` ${value}` : ""}`,
    choices ? `${help}: ${choices.join(", ")}` : help,
  ]);
  return [
    SUMMARIES.has(name) && `${SUMMARIES.get(name)}.`,
    command.about,
    section("Usage", usageOf(command).map((form) => `shadow-ls ${name} ${form}`.trimEnd())),
    section("Options", columns(options)),
    section("Examples", (command.examples ?? []).map((example) => `shadow-ls ${example}`)),
  ].filter(Boolean).join("\n\n");
}

function section(heading: string, lines: string[]): string {
  return [paint("bold", heading), ...lines.map((line) => `  ${line}`)].join("\n");
}
