import { isOneOf, LABELS, type NoteSource, SOURCES, type Status, STATUSES } from "./vocabulary.ts";

/** What stands in `_(verified, source: user, labels: [bug])_`. */
export interface Metadata {
  status: Status;
  source: NoteSource;
  labels: string[];
  /** Keys that we do not know, as they were written. They are kept when the line is rewritten. */
  extra: string[];
}

/** Metadata as far as it was given. Readings are shared, so they are read-only. */
export interface Reading {
  status: Status | null;
  source: NoteSource | null;
  labels: string[];
  extra: string[];
  problems: string[];
}

const LINE = /^\\?[_*]{0,2}\(([^()]*(?:\([^()]*\)[^()]*)*)\)\\?[_*]{0,2}\s*(?:<!--.*-->)?$/;
const INLINE = /\\?[_*]{1,2}\(([^()]*)\)\\?[_*]{1,2}|\(([^()]*)\)/g;
const SOURCE_KEY = /(?:^|,)\s*source\s*:/i;
const STATUS_WORD = /^\s*(?:status\s*:\s*)?(?:verified|uncertain|refuted)\s*(?:,\s*[\w\\-]+\s*:|$)/i;

/** A large shadow repeats a few dozen lines. */
const seen = new Map<string, Reading | null>();

/** Reads a trimmed line that holds metadata and nothing else. */
export function readMetadataLine(line: string): Reading | null {
  if (!"_*(\\".includes(line[0] ?? " ")) return null;
  let reading = seen.get(line);
  if (reading !== undefined) return reading;
  const inner = LINE.exec(line)?.[1];
  reading = inner !== undefined && isMetadata(inner, line[0] !== "(") ? read(inner) : null;
  if (seen.size < 1000 && line.length < 200) seen.set(line, reading);
  return reading;
}

/** Finds the last metadata in running text, where a person or a formatter has left it. */
export function findMetadata(text: string): { reading: Reading; before: string; after: string } | null {
  const match = [...text.matchAll(INLINE)].findLast(([, emphasised, bare]) => isMetadata(emphasised ?? bare, !bare));
  if (!match) return null;
  const before = text.slice(0, match.index).trimEnd();
  const after = text.slice(match.index + match[0].length).trim();
  return { reading: read(match[1] ?? match[2]), before, after };
}

function isMetadata(inner: string, emphasised: boolean): boolean {
  if (emphasised) return SOURCE_KEY.test(inner) || STATUS_WORD.test(inner);
  return /(?:^|,)\s*source\s*:\s*(?:user|interaction|exploration)\s*(?:,|$)/i.test(inner);
}

function read(inner: string): Reading {
  const reading: Reading = { status: null, source: null, labels: [], extra: [], problems: [] };
  const unknown = (what: string, word: string, known: readonly string[]) =>
    reading.problems.push(`"${word}" is not a ${what}; use one of ${known.join(", ")}.`);
  let inLabels = false;
  for (const field of inner.match(/(?:\[[^\][]*\]|[^,])+/g) ?? []) {
    const plain = field.replace(/[\\`"']/g, "").trim().toLowerCase();
    const colon = plain.indexOf(":");
    const key = colon < 0 ? "" : plain.slice(0, colon).trim();
    const value = plain.slice(colon + 1).trim();
    inLabels = key === "labels" || key === "label" || (inLabels && key === "" && !isOneOf(STATUSES, value));
    if (inLabels) {
      for (const label of value.match(/[^\s,[\]]+/g) ?? []) {
        if (!isOneOf(LABELS, label)) unknown("label", label, LABELS);
        if (!reading.labels.includes(label)) reading.labels.push(label);
      }
    } else if (key === "source") {
      if (isOneOf(SOURCES, value)) reading.source = value;
      else unknown("source", value, SOURCES);
    } else if (key === "status" || (key === "" && reading.status === null)) {
      if (isOneOf(STATUSES, value)) reading.status = value;
      else if (value) unknown("status", value, STATUSES);
    } else if (plain) reading.extra.push(field.trim());
  }
  return reading;
}

/** Fills in what was not given: a note that says nothing of itself is an uncertain exploration. */
export function completed(reading: Reading | null): Metadata {
  const { status, source, labels = [], extra = [] } = reading ?? {};
  return { status: status ?? "uncertain", source: source ?? "exploration", labels, extra };
}

export function metadataProblems(reading: Reading | null): string[] {
  if (reading && (reading.problems.length > 0 || (reading.status && reading.source))) return reading.problems;
  const missing = !reading ? "metadata" : reading.status ? "source" : "status";
  const counts = missing === "source" ? "an exploration" : "uncertain";
  return [`This note has no ${missing}, so it counts as ${counts}; write a line such as _(verified, source: user)_.`];
}

export function printMetadata({ status, source, labels, extra }: Metadata): string {
  const fields = [
    status,
    `source: ${source}`,
    ...labels.length > 0 ? [`labels: [${labels.join(", ")}]`] : [],
    ...extra,
  ];
  return `_(${fields.join(", ")})_`;
}
