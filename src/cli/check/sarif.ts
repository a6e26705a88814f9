/** Findings as SARIF 2.1.0. */
import manifest from "../../../package.json" with { type: "json" };
import type { FindingCode, Severity } from "../../format/vocabulary.ts";
import { hash } from "../../hash.ts";
import type { Finding } from "../../plugin/api.ts";
import { relativeUriOf } from "../../uris.ts";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", information: "note", hint: "note" };
const RULES: Record<FindingCode, string> = {
  "security": "A note records a security weakness here.",
  "bug": "A note records a bug here.",
  "performance": "A note records a cost in time or memory here.",
  "feature-gap": "A note records something that this code lacks.",
  "tech-debt": "A note records technical debt here.",
  "note": "A note records how this code behaves.",
  "edit-guard": "The change touches code that has a bug note, a security note or a person's note.",
  "changed": "The code has changed since its note was made.",
  "orphaned": "The code that a note is about is gone.",
  "format": "A shadow file, or a link in one, is broken.",
  "reworded": "A formatter has changed the words of a note.",
  "upkeep": "The shadow lags behind the code.",
};

export function asSarif(findings: Finding[]): string {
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
      // GitHub reads only this key.
      partialFingerprints: { primaryLocationLineHash: `${key}:${seen.get(key)}` },
      properties: { id },
    };
  });
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: RULES[id as FindingCode] ?? "A plugin's finding." },
  }));
  const tool = { driver: { name: "shadow-ls", version: manifest.version, rules } };
  const runs = [{ tool, columnKind: "utf16CodeUnits", results }];
  return JSON.stringify({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs });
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
