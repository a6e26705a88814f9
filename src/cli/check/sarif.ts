/** Findings as SARIF 2.1.0. */
import manifest from "../../../package.json" with { type: "json" };
import { statOf } from "../../files.ts";
import type { FindingCode, Severity } from "../../format/vocabulary.ts";
import { hash } from "../../hash.ts";
import { Memo } from "../../memo.ts";
import type { Finding } from "../../plugin/api.ts";
import { decodeWithBom } from "../../text.ts";
import { relativeUriOf } from "../../uris.ts";
import { lineHashes } from "./line_hash.ts";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", information: "note", hint: "note" };
const RULES: Record<FindingCode, string> = {
  "security": "A note records a security weakness here.",
  "bug": "A note records a bug here.",
  "performance": "A note records a cost in time or memory here.",
  "feature-gap": "A note records something that this code lacks.",
  "tech-debt": "A note records technical debt here.",
  "note": "A note records how this code behaves.",
  "edit-guard": "The change touches code that has a bug note, a security note or a person's note.",
  "regression": "The change brings back code that was fixed.",
  "call-guard": "The change adds or alters a call to code that has a guarding note.",
  "removed": "The change deletes or disarms a guarding note.",
  "changed": "The code has changed since its note was made.",
  "orphaned": "The code that a note is about is gone.",
  "format": "A shadow file, or a link in one, is broken.",
  "reworded": "A formatter has changed the words of a note.",
  "upkeep": "The shadow lags behind the code.",
};

/** GitHub refuses a file with more than 25,000 results, and shows only this many. */
const MOST_RESULTS = 5000;

/** The findings' files are named from the folder `top`. */
export function asSarif(all: Finding[], top: string, warn: (message: string) => void): string {
  const kept = new Set(all.toSorted(byGravity).slice(0, MOST_RESULTS));
  const findings = all.filter((finding) => kept.has(finding));
  const leftOut = all.length - findings.length;
  const notice = `SARIF holds the ${MOST_RESULTS} most severe findings; ${leftOut} more are left out.`;
  if (leftOut > 0) warn(notice);
  const hashes = new Memo<ReturnType<typeof lineHashes>>(1);
  const lineHashOf = ({ file, line }: Finding) => hashes.get(file, "", () => lineHashesIn(`${top}/${file}`))(line);
  const codes = [...new Set(findings.map(({ code }) => code))];
  const seen = new Map<string, number>();
  const results = findings.map((finding) => {
    const { code, severity, message, id, related = [] } = finding;
    const key = fingerprintOf(finding);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: asLiteral(message) },
      locations: [locationOf(finding)],
      relatedLocations: related.map((place, id) => ({
        id,
        ...locationOf(place),
        message: { text: asLiteral(place.message) },
      })),
      // GitHub reads only the first key.
      partialFingerprints: { "primaryLocationLineHash": lineHashOf(finding), "finding/v1": `${key}:${seen.get(key)}` },
      properties: { id },
    };
  });
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: RULES[id as FindingCode] ?? "A plugin's finding." },
  }));
  const tool = { driver: { name: "shadow-ls", version: manifest.version, rules } };
  const toolExecutionNotifications = leftOut > 0 ? [{ level: "warning", message: { text: notice } }] : [];
  const invocations = [{ executionSuccessful: true, toolExecutionNotifications }];
  const runs = [{ tool, invocations, columnKind: "utf16CodeUnits", results }];
  return JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs });
}

/** By severity, and then security before bugs, and those before the rest. */
function byGravity(a: Finding, b: Finding): number {
  const rank = ({ severity, code }: Finding) =>
    Object.keys(LEVELS).indexOf(severity) * 3 + (code === "security" ? 0 : code === "bug" ? 1 : 2);
  return rank(a) - rank(b);
}

function lineHashesIn(path: string): ReturnType<typeof lineHashes> {
  return statOf(path)?.isFile ? lineHashes(decodeWithBom(Deno.readFileSync(path))) : () => undefined;
}

/** The same while lines shift and while a note's standing changes. */
function fingerprintOf({ file, code, id, message }: Finding): string {
  return hash(`${file}\n${code}\n${id ?? message.replace(/\d+/g, "")}`);
}

function locationOf({ file, range: { start, end } }: Pick<Finding, "file" | "range">): object {
  const uri = relativeUriOf(file);
  const region = {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } };
}

/** In a message, `[text](target)` is a link and `{0}` a placeholder. */
function asLiteral(text: string): string {
  return text.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]").replace(/[{}]/g, "$&$&");
}
