/** Markdown as plain data. It has no attributes, so nothing in it can run, load or link. */
import MarkdownIt from "markdown-it";
import type { Markup, Prose } from "./data.ts";

// Raw HTML stays text, as it does by default.
const parser = new MarkdownIt();

/** A note is plain text but for its code spans: `__init__` and `a * b * c` are no emphasis. */
const spanParser = new MarkdownIt("zero").enable(["backticks", "escape"]).disable("text_join");

/** Emphasis can nest without end, and both JSON and the page walk the markup by recursion. */
const MOST_DEPTH = 40;

type Token = ReturnType<typeof parser.parse>[number];
type Element = Exclude<Markup, string>;

/** Leaves out an opening title, since the page gives its own. */
export function markupOf(markdown: string): Markup[] {
  const tokens = parser.parse(markdown, {});
  return nest(tokens[0]?.tag === "h1" ? tokens.slice(3) : tokens);
}

export function proseOf(text: string): Prose {
  if (!text.includes("`")) return [text];
  const parts = [""];
  for (const { type, content, markup } of spanParser.parseInline(text, {})[0].children!) {
    if (type === "code_inline") parts.push(content, "");
    else if (type === "hardbreak") parts[parts.length - 1] += "\\\n";
    // Only a backtick needs its backslash, so that a path or a pattern keeps its own.
    else parts[parts.length - 1] += type === "text_special" && content !== "`" ? markup : content;
  }
  return parts;
}

function nest(tokens: Token[]): Markup[] {
  const top: Element = ["div"];
  const open = [{ element: top, address: "" }];
  // A tight list's paragraphs are hidden.
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const { element, address } = open.at(-1)!;
    if (token.nesting === 1) {
      const child: Element = open.length > MOST_DEPTH ? element : [tagOf(token)];
      if (child !== element) element.push(child);
      open.push({ element: child, address: token.markup === "autolink" ? "" : `${token.attrGet("href") ?? ""}` });
    } else if (token.nesting === -1) {
      if (address) element.push(` (${address})`);
      open.pop();
    } else for (const leaf of leavesOf(token)) element.push(leaf);
  }
  return top.slice(1);
}

/** Headings go below the page's own, and a link is only its text. */
function tagOf({ tag }: Token): string {
  if (/^h\d$/.test(tag)) return tag <= "h2" ? "h4" : "h5";
  return tag === "a" ? "span" : tag;
}

function leavesOf({ type, content, children, info }: Token): Markup[] {
  switch (type) {
    case "inline":
      return nest(children ?? []);
    case "code_inline":
      return [["code", content]];
    case "fence":
    case "code_block":
      return [[info.trim() === "diff" ? "diff" : "pre", content]];
    case "image":
      return [`[image: ${content}]`];
    case "softbreak":
      return [" "];
    case "hardbreak":
      return [["br"]];
    case "hr":
      return [["hr"]];
    default:
      return [content];
  }
}
