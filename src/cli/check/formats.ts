/** Findings as a compiler, GitHub's runner and a job summary want them. A note's text stays text in each. */
import type { Acknowledged } from "../../check/since.ts";
import { oneLine } from "../../format/claim.ts";
import { SEVERITIES, type Severity } from "../../format/vocabulary.ts";
import type { Finding } from "../../plugin/api.ts";
import type { Colour } from "../../ops/core/answer.ts";
import type { Shadow } from "../../store/shadow.ts";
import { paint, plain } from "../terminal.ts";
import { plural } from "../../text.ts";

const COLOURS: Record<Severity, Colour> = { error: "red", warning: "yellow", information: "blue", hint: "dim" };
const COMMANDS: Record<Severity, string> = {
  error: "error",
  warning: "warning",
  information: "notice",
  hint: "notice",
};
/** GitHub drops a job summary of more than 1 MiB, and a comment takes 65,536 characters. */
const MARKDOWN_CHARACTERS = 60_000;

export function asText(findings: Finding[]): string {
  return findings.map(({ file, line, range, severity, message, code, id }) => {
    const place = paint("bold", plain(`${file}:${line}:${range.start.character + 1}:`));
    const tag = paint("dim", `[${plain(code)}${id ? ` ${id}` : ""}]`);
    return `${place} ${paint(COLOURS[severity], `${severity}:`)} ${inert(message)} ${tag}`;
  }).join("\n");
}

/** Workflow commands, the gravest first, since GitHub shows only the first few of a step. */
export function asAnnotations(findings: Finding[]): string {
  const data = (text: string) => plain(text.replace(/[%\r\n]/g, encodeURIComponent));
  const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);
  return gravestFirst(findings).map(({ file, line, range, severity, message, code, id }) => {
    const title = `shadow ${code}${id ? ` ${id}` : ""}`;
    const place = `file=${property(file)},line=${line},endLine=${lastLineOf(range)}`;
    return `::${COMMANDS[severity]} ${place},title=${property(title)}::${data(message)}`;
  }).join("\n");
}

export function asMarkdown(findings: Finding[], acknowledged: Acknowledged[] = []): string {
  const lines = ["## Shadow notes", "", summaryOf(findings, acknowledged)];
  const rows = [...gravestFirst(findings), ...acknowledged.map((each) => ({ ...each, code: "acknowledged" }))];
  if (rows.length > 0) lines.push("", "| Where | Finding | Note | Id |", "| --- | --- | --- | --- |");
  let room = MARKDOWN_CHARACTERS;
  for (const [index, { file, line, code, message, id }] of rows.entries()) {
    const row = `| ${[`${file}:${line}`, code, message, id ?? ""].map(asLiteral).join(" | ")} |`;
    if ((room -= row.length) < 0) return [...lines, "", `And ${rows.length - index} more.`].join("\n");
    lines.push(row);
  }
  return lines.join("\n");
}

export function summaryOf(findings: Finding[], acknowledged: Acknowledged[] = []): string {
  const counts = [...Map.groupBy(gravestFirst(findings), ({ code }) => code)].map(([code, { length }]) =>
    `${length} ${code}`
  );
  const found = findings.length === 0 ? "No findings." : `${plural(findings.length, "finding")}: ${counts.join(", ")}.`;
  return acknowledged.length > 0 ? `${found} ${plural(acknowledged.length, "guard")} acknowledged.` : found;
}

/** A forge finds a file by its path in the repository, which differs where a package has its own shadow. */
export function fromGitTop({ root, git }: Shadow, findings: Finding[]): Finding[] {
  const prefix = git ? `${root}/`.slice(git.top.length + 1) : "";
  const moved = <T extends { file: string }>(place: T): T => ({ ...place, file: prefix + place.file });
  return findings.map((finding) => ({ ...moved(finding), related: finding.related?.map(moved) }));
}

/** Counted from 1. A range that ends at the start of a line does not cover that line. */
function lastLineOf({ start, end }: Finding["range"]): number {
  return end.character === 0 && end.line > start.line ? end.line : end.line + 1;
}

function gravestFirst(findings: Finding[]): Finding[] {
  return SEVERITIES.flatMap((level) => findings.filter(({ severity }) => severity === level));
}

/** One line, in which neither a terminal nor a CI runner (`##[error]`, `##vso[…]`) finds a command. */
function inert(text: string): string {
  return plain(/[\r\n]/.test(text) ? oneLine(text) : text).replace(/##(?=(?:vso)?\[)/g, "# #");
}

/** Escapes all that Markdown could read as syntax. A forge finds mentions after that, so `@` gets a word joiner. */
function asLiteral(text: string): string {
  return plain(oneLine(text)).replace(/[\\`*_[\]<>|&~$#!]|:(?=\/\/|\w+:)|(?<=www)\./g, "\\$&").replaceAll(
    "@",
    "@\u2060",
  );
}
