/** Failures are worded for the command line. An editor has no flags, so there their advice names its settings. */

const FLAGS = "agent-command|agent|test-command|dream-time|time|max-tokens";
/** Only after a word of advice, and never inside a quoted command, which is the user's or is meant for a shell. */
const ADVICE = new RegExp(
  `\`[^\`]*\`|(?<=\\b(?:with|give|check|see|and|another) )--(${FLAGS})(?![\\w-])(?: or "dream\\.agent")?( command\\b)?`,
  "g",
);

export function withSettings(message: string): string {
  return message
    .replace(ADVICE, (found, flag?: string, value?: string) => {
      if (!flag) return found;
      const name = `shadow.dream.${flag.replace(/-(\w)/, (_, letter) => letter.toUpperCase())}`;
      return `the setting ${name}${value ? ' at "command"' : ""}`;
    })
    .replace("another the setting", "another agent in the setting")
    .replace(/(?<=\b(?:set|let|change) )"((?:setup|test)Command)"/gi, "shadow.dream.$1")
    .replace("name a file with --scope", "dream about one file");
}
