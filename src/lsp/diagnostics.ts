import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Severity } from "../format/vocabulary.ts";
import { lazy } from "../lazy.ts";
import type { Finding } from "../plugin/api.ts";
import type { Document } from "./document.ts";
import { strayFindings } from "./strays.ts";
import type { View } from "./view.ts";

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** What to show in an open file: a source file's notes and guards, or a shadow file's own problems. */
export async function findingsOf(document: Document): Promise<Finding[]> {
  const view = await document.view();
  const path = document.shadowPath;
  if (view) return [...document.guardsIn(view), ...withStrays(view)];
  if (path === null || document.isGone) return [];
  const { shadowFindings } = await lazy<typeof import("../check/mod.ts")>(
    "../check/mod.ts",
    import.meta,
  );
  return await shadowFindings(await document.served.project, path, document.buffer.getText());
}

/** An orphan that is shown on a likely home is not shown at the top too. */
function withStrays({ project, findings, strays, outline }: View): Finding[] {
  const placed = outline ? strayFindings(project, strays, outline) : [];
  return [...findings.filter(({ code, id }) => code !== "orphaned" || !placed.some((one) => one.id === id)), ...placed];
}

/** Why a draft is not recorded. It `isQuiet` where the user may still be typing. */
export interface Refusal {
  message: string;
  isQuiet?: boolean;
}

export function refusalDiagnostic({ message, isQuiet }: Refusal): Diagnostic {
  return {
    range: { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } },
    severity: isQuiet ? DiagnosticSeverity.Hint : DiagnosticSeverity.Error,
    source: "shadow",
    code: "format",
    message: isQuiet ? `Not recorded yet: ${message}` : message,
    data: { id: null },
  };
}

/** `uriOf` gives the URI of a file of the project. An editor that `showsLinks` in its hover gets one for each note. */
export function toDiagnostic(finding: Finding, uriOf: (file: string) => string, showsLinks: boolean): Diagnostic {
  const { range, severity, code, message, id, related } = finding;
  // A `changed` finding stands beside one that has its links.
  const links = code === "changed" ? undefined : related?.slice(0, showsLinks && id !== null ? 1 : undefined);
  return {
    range,
    severity: SEVERITIES[severity],
    source: "shadow",
    code,
    message,
    data: { id },
    relatedInformation: links?.map(({ file, range, message }) => ({
      location: { uri: uriOf(file), range },
      message,
    })),
  };
}
