/** Our marked part of a file that is otherwise the user's. */
import { parse } from "@decimalturn/toml-patch";
import { UserError } from "../../../errors.ts";
import type { Layout } from "../../../agents/agent.ts";

const IN_MARKDOWN = ["<!-- shadow-ls:begin -->", "<!-- shadow-ls:end -->"];
const IN_TOML = ["# shadow-ls:begin", "# shadow-ls:end"];

export function withInstructions(text: string, file: string, instructions: string | null): string {
  // The blank lines are those that a Markdown formatter would add.
  return withBlock(text, file, IN_MARKDOWN, instructions && `\n${instructions}\n`);
}

/** A hooks file that is all ours. */
export function withPlugin(text: string, { hooksFile, plugin }: Layout, remove: boolean): string {
  const isOurs = text === "" || text.includes("Written by `shadow-ls setup");
  if (!isOurs && !remove) throw new UserError(`${hooksFile} is your own file; move it away, and run this again.`);
  return !isOurs ? text : remove ? "" : plugin!;
}

/** Codex's MCP entry. One of our name that the user wrote is kept. */
export function withTomlServer(text: string, { mcpFile, server }: Layout, remove: boolean): string {
  const serversIn = (toml: string, problem: string) => {
    try {
      return parse(toml).mcp_servers ?? {};
    } catch {
      throw new UserError(`${mcpFile} ${problem}, and run this again.`);
    }
  };
  if (!remove && "shadow-ls" in serversIn(text, "is not valid TOML; correct it")) return text;
  const keys = Object.entries(server).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("");
  const edited = withBlock(text, mcpFile, IN_TOML, remove ? null : `[mcp_servers.shadow-ls]\n${keys}`);
  if (!remove) serversIn(edited, "has mcp_servers as an inline table; write it as [mcp_servers.NAME] tables");
  return edited;
}

/** Replaces the block, adds it at the end, or with null takes it out. */
function withBlock(text: string, file: string, [begin, end]: string[], content: string | null): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const block = `${begin}\n${content}${end}\n`.replaceAll("\n", eol);
  const find = (mark: string) => [...text.matchAll(new RegExp(`^${mark}[ \\t]*(?:\\r?\\n|$)`, "gm"))];
  const begins = find(begin);
  const ends = find(end);
  if (begins.length + ends.length === 0) {
    if (content === null) return text;
    return text === "" ? block : `${text}${text.endsWith("\n") ? "" : eol}${eol}${block}`;
  }
  if (begins.length !== 1 || ends.length !== 1 || ends[0].index < begins[0].index) {
    throw new UserError(`${file} must have "${begin}" and then "${end}", once each or not at all; correct it.`);
  }
  const before = text.slice(0, begins[0].index);
  const after = text.slice(ends[0].index + ends[0][0].length);
  return content === null ? before.replace(/(?<=\n)\r?\n$/, "") + after : before + block + after;
}
