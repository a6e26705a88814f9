/** Vue and Svelte. The grammar of TSX reads their scripts, be they JavaScript, JSX or TypeScript. */
import { blank, type Grammar } from "../grammar.ts";
import { grammar as tsx } from "./tsx.ts";

const SCRIPT = /<!--[^]*?(?:-->|$)|(<script(?=[\s>])(?:[^<>"']|"[^"]*"|'[^']*')*(?<!\/)>)([^]*?)(?=<\/script\s*>|$)/gi;
const OTHER_LANGUAGE = /\s(?:lang|type)=(?!["']?(?:[jt]sx?|module|(?:text\/)?(?:java|type)script)\b)/;

function code(text: string): string {
  let result = "";
  for (const { index, 1: tag, 2: script } of text.matchAll(SCRIPT)) {
    if (tag && !OTHER_LANGUAGE.test(tag)) result += blank(text.slice(result.length, index + tag.length)) + script;
  }
  return result;
}

export const grammar: Grammar = { ...tsx, code, wire: undefined, dialect: undefined };
