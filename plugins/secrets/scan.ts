/** Replaces as little as it can, and never a line break, so that a patch still applies and a probe still parses. */
import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

const MARK = "[REDACTED]";

// It keeps its marks for as long as the process lives.
secretLintProfiler.setEnabled(false);

/** A `secretlint-disable` comment in the text turns nothing off. Private keys have their own pass. */
const config = {
  rules: rules.filter(({ meta }) => !/filter-comments|privatekey/.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })),
};

/** Escapes and colour codes, whose last letter would hide the start of a token. */
// deno-lint-ignore no-control-regex
const GLUE = /\\[nrt]|\x1b\[[\d;]*m|%(?:20|3[ad])/gi;

export async function redact(given: string): Promise<string> {
  const text = withoutPrivateKeys(given);
  const content = text.replace(GLUE, (glue) => "\\".repeat(glue.length));
  const { messages } = await lintSource({
    // The rule for `_authToken` looks only at a file of this name, and no rule passes over one.
    source: { content, filePath: ".npmrc", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  const spans = messages.filter(({ messageId }) => messageId !== "AWSAccountID")
    .map(({ range, data }) => secretIn(content, range, data)).sort((a, b) => a[0] - b[0]);
  let redacted = "";
  let at = 0;
  for (const [start, end] of spans) {
    if (start >= at && end > start) redacted += text.slice(at, start) + MARK;
    at = Math.max(at, end > start ? end : 0);
  }
  return redacted + text.slice(at);
}

/** Some rules report a whole URL or the rest of the line, and the one for AWS keys starts its range too early. */
function secretIn(content: string, [from, to]: readonly [number, number], data?: { KEY?: string }): [number, number] {
  const start = Math.max(from, data?.KEY ? content.indexOf(data.KEY, from) : 0);
  const found = content.slice(start, start + to - from);
  const part = /:\/\/([^\s/:]+):x-oauth-basic@/d.exec(found) ?? /:\/\/[^\s/:]+:([^\s@]+)@/d.exec(found) ??
    /^_authToken=["']?([^\s"'`\\]*)/d.exec(found);
  const [first, last] = part?.indices?.[1] ?? [0, found.length];
  return [start + first, start + last];
}

const PRIVATE_KEY = /-----BEGIN[A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:(?!-----END|-----BEGIN)[^]){0,10000}/g;
/** A `+` at the start of a line may be a diff's. The second kind of run is a key's short last line. */
const KEY_LINE =
  /(?<=^|[^A-Za-z\d/\\]|\\n)(?:[A-Za-z\d/][A-Za-z\d+/]{39,}={0,2}|[A-Za-z\d/][A-Za-z\d+/]*={0,2}(?=(?:\W|\\n){0,40}$))/g;

/** Secretlint misses a key that is quoted line by line, removed in a diff, encrypted or cut short. */
function withoutPrivateKeys(text: string): string {
  return text.replace(PRIVATE_KEY, (block, at: number) => {
    const header = block.indexOf("-----", 5) + 5;
    const isClosed = text.startsWith("-----END", at + block.length);
    let isKey = false;
    return block.slice(0, header) + block.slice(header).replace(KEY_LINE, (run) => {
      const isKeyLine = run.length >= 40 && /[a-z]/.test(run) && /[A-Z]/.test(run);
      isKey ||= isKeyLine;
      return isKeyLine || (isKey && isClosed) ? MARK : run;
    });
  });
}
