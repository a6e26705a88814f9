import MarkdownIt, { type Token } from "markdown-it";
import type { OutlineSymbol } from "shadow-ls/plugin";

const markdown = new MarkdownIt({ html: true });

/** Its closing line would make a heading of the line above. */
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?!\n)[^]*?\n\1[ \t]*(?=\n|$)/;

interface Section {
  level: number;
  title: string;
  /** Counted from 0. */
  line: number;
  /** What it says, whichever bullets, emphasis marks, table padding or line breaks a formatter has chosen. */
  words: string[];
}

/** A section is named after those that hold it, as in `Design.Safety`, but for the document's one title. */
export function sectionsOf(given: string): OutlineSymbol[] {
  const text = given.replace(/\r\n?/g, "\n").replace(FRONT_MATTER, (block) => block.replace(/[^\n]/g, ""));
  const lines = text.split("\n");
  const sections = readSections(text);
  const hasTitle = sections[0]?.level === 1 && sections.filter(({ level }) => level === 1).length === 1;
  const open: { level: number; symbol: OutlineSymbol }[] = [];

  return sections.map(({ level, title, line, words }, index) => {
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    const holder = open.length > (hasTitle ? 1 : 0) ? `${open.at(-1)!.symbol.name}.` : "";
    const start = /^\s*(?:#+\s+)?/.exec(lines[line])![0].length;
    const end = lines[line].trimEnd().replace(/\s#+$/, "").length;
    const symbol: OutlineSymbol = {
      name: holder + title,
      kind: "section",
      line: line + 1,
      nameRange: { start: { line, character: start }, end: { line, character: end } },
      content: words.join(" "),
    };
    open.push({ level, symbol });
    let last = sections[index + 1]?.line ?? lines.length;
    while (last > line + 1 && lines[last - 1].trim() === "") last--;
    for (const { symbol } of open) symbol.endLine = last;
    return symbol;
  });
}

function readSections(text: string): Section[] {
  const sections: Section[] = [];
  const tokens = markdown.parse(text, {});
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    // A heading in a quotation or a list has a level above 0.
    const title = token.type === "heading_open" && token.level === 0 ? titleOf(tokens[index + 1]) : "";
    if (title) {
      sections.push({ level: Number(token.tag.slice(1)), title, line: token.map![0], words: [] });
      index += 2;
    } else sections.at(-1)?.words.push(wordsOf(token));
  }
  return sections;
}

function titleOf({ children }: Token): string {
  const texts = (children ?? []).filter(({ type }) => type !== "html_inline" && type !== "image");
  return texts.map(({ type, content }) => type === "softbreak" ? " " : content).join("").replace(/\s*\{#[\w-]+\}$/, "")
    .trim();
}

function wordsOf(token: Token): string {
  if (token.type === "softbreak") return " ";
  const target = token.attrGet("href") ?? token.attrGet("src") ?? "";
  return `${token.tag && `<${token.tag}>`}${target}${token.children?.map(wordsOf).join("") ?? token.content}`;
}
