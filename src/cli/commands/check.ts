import type { Acknowledged } from "../../check/since.ts";
import { UserError } from "../../errors.ts";
import check, { runCheck } from "../../ops/check.ts";
import type { Finding } from "../../plugin/api.ts";
import type { Shadow } from "../../store/shadow.ts";
import { detached } from "../../text.ts";
import { asAnnotations, asMarkdown, asText, fromGitTop, summaryOf } from "../check/formats.ts";
import { asSarif } from "../check/sarif.ts";
import { command } from "../command.ts";
import { print, tell, warn } from "../terminal.ts";

const FORMATS: Record<
  string,
  (findings: Finding[], shadow: Shadow, acknowledged: Acknowledged[]) => string | string[]
> = {
  sarif: (findings, shadow) => asSarif(fromGitTop(shadow, findings), shadow.git?.top ?? shadow.root, warn),
  github: (findings, shadow) => asAnnotations(fromGitTop(shadow, findings)),
  markdown: (findings, _, acknowledged) => asMarkdown(findings, acknowledged),
};

/** The lines of a large shadow's findings would take more memory than all the rest. */
const AT_ONCE = 500;

/** What a line of output needs, with no tie to the text of a shadow file. */
function forLines({ file, line, range, code, severity, message, id, labels }: Finding): Finding {
  return { file, line, range, code, severity, message: detached(message), id, labels };
}

export default command({
  about: check.about,
  input: {
    ...check.input,
    format: { value: "FORMAT", choices: ["text", "sarif", "github", "markdown"], help: "How to print findings" },
  },
  examples: check.examples,
  async run(context, { format = "text", ...input }) {
    if (context.json && format !== "text") {
      throw new UserError(`--json and --format ${format} clash; give one of them.`);
    }
    const { value, text, failed } = await runCheck(
      context,
      input,
      context.json || format === "sarif" ? undefined : forLines,
    );
    const { findings, fixed = [], acknowledged = [] } = value;
    for (const { file, message } of fixed) tell(`${file}: ${message}`);
    if (format !== "text" || context.json) {
      context.report(value, () => FORMATS[format](findings, context.shadow, acknowledged));
    } else for (let at = 0; at < findings.length; at += AT_ONCE) print(asText(findings.slice(at, at + AT_ONCE)));
    if (format !== "markdown" && !context.json) {
      for (const { file, line, message } of acknowledged) tell(`${file}:${line}: ${message}`);
    }
    if (format === "text" && !context.json) tell(summaryOf(findings, acknowledged));
    const verdict = text();
    if (verdict) tell(verdict);
    return Number(failed);
  },
});
