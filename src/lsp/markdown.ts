/** Puts users' text into Markdown as text. Code spans and fences stay, and as little else is escaped as can be. */
import { escapeClaim } from "../format/claim.ts";

const CODE = /^(`{3,})[^`\n]*\n[^]*?\n\1$|(?<!`)(`+)(?!`)[^\n]*?(?<!`)\2(?!`)/gm;
/** Neovim shows the backslashes, so `snake_case`, `a * b` and `x < 0`, which are safe, get none. */
const SPECIAL = /\\(?=[!-/:-@[-`{-~]|$)|`|[*~](?=\S)|(?<![\p{L}\p{N}])_(?=\S)|<(?=[\w/!?])|\](?=[([:])|&(?=#?\w+;)/gu;

export function escapeMarkdown(text: string): string {
  const escape = (part: string) => part.replace(SPECIAL, "\\$&").replace(/\n\s*(?=[#>=+-])/g, "\n\\");
  let escaped = "";
  let at = 0;
  for (const { 0: code, index } of text.matchAll(CODE)) {
    escaped += escape(text.slice(at, index)) + code;
    at = index + code.length;
  }
  escaped += escape(text.slice(at));
  return /^[\\`]/.test(escaped) ? escaped : escapeClaim(escaped);
}

export function codeSpan(text: string): string {
  const ticks = ticksFor(text, 1);
  const pad = text.includes("`") ? " " : "";
  return `${ticks}${pad}${text}${pad}${ticks}`;
}

export function codeBlock(text: string, language = ""): string {
  const fence = ticksFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function ticksFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
