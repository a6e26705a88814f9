/** A file as its statements, each with the names that it defines and mentions. A test is one statement. */
import type { Node } from "web-tree-sitter";
import { digest } from "../fingerprint.ts";
import { namesIn } from "./scopes.ts";
import { hashOf, startingIn, type Statement, withParsed } from "./tree.ts";

export interface Part {
  /** Without their enclosing types. */
  defines: string[];
  mentions: string[];
  owner: string | null;
  /** Its first word, such as `test` or `beforeEach`. */
  lead: string;
  /** Of its own syntax and the heads of the blocks round it. Empty for an import. */
  fingerprint: string;
  /** Its first and last line. */
  lines: [number, number];
}

const SUITE = /^(RSpec\.|test\.)?[xf]?(describe|context|suite|feature)\b(?!\s*=)/;
const BODIES = ["statement_block", "body_statement", "block"];
const IMPORT = /import|^(use_declaration|using_d\w+|namespace_use_declaration|preproc_include|package_\w+)$/;
const ALIAS = /([\w$]+)(?:\s+as\s+|\s*:\s*)([\w$]+)/g;

export function partsOf(dialect: string, text: string): Promise<Part[]> {
  return withParsed(dialect, text, { blockOf: suiteBody }, (file) => {
    const { uses, bindings } = namesIn(file);
    const bound = bindings.map(({ name, target }) => ({ name, start: target.start }));
    const heads = new Map<Statement | null, string>([[null, ""]]);
    return file.statements.flatMap((statement): Part[] => {
      const { nodes, entries, scope: { owner }, outer } = statement;
      const last = nodes.at(-1)!;
      const lines: Part["lines"] = [nodes[0].startPosition.row, last.endPosition.row];
      const blocks = entries.flatMap(({ block }) => block ?? []);
      if (IMPORT.test(last.type) || /^(const|let|var|local)\s[^=]*=\s*require\b/.test(last.text)) {
        return [...last.text.matchAll(ALIAS)].map(([, name, alias]) => (
          { defines: [alias], mentions: [name], owner, lead: "", fingerprint: "", lines }
        ));
      }
      const own = hashOf(file, nodes, new Set(blocks.map(({ id }) => id)));
      const fingerprint = digest([heads.get(outer) ?? "", own]);
      heads.set(statement, fingerprint);
      if (!own) return [];
      const inside = <T extends { name: string; start: number }>(things: T[]) =>
        startingIn(things, nodes[0].startIndex, last.endIndex)
          .filter(({ start }) => !blocks.some((block) => block.startIndex <= start && start < block.endIndex))
          .map(({ name }) => name.split(".").at(-1)!);
      const defines = [...entries.flatMap(({ name, label }) => label ?? name?.text ?? []), ...inside(bound)];
      // A fixture is asked for by a parameter of its name.
      const fixtures = dialect === "python" ? /\bdef \w+\(([^)]*)/.exec(last.text)?.[1].match(/\w+/g) ?? [] : [];
      // RSpec's `let(:kiln)` and `subject` define a name.
      const lazily = /^(?:let!?|subject)\(:(\w+)|^(subject)\b/.exec(last.text);
      return [{
        defines: [...new Set([...defines, ...lazily ? [lazily[1] ?? lazily[2]] : []])],
        mentions: [...new Set([...inside(uses), ...fixtures])],
        owner: entries[0]?.owner || owner,
        lead: /\w+/.exec(nodes[0].text)?.[0] ?? "",
        fingerprint,
        lines,
      }];
    });
  });
}

/** The body of a `describe` or its like, which no grammar counts as a block of definitions. */
function suiteBody(statement: Node): Node | null {
  if (!/call|expression_statement/.test(statement.type) || !SUITE.test(statement.text)) return null;
  return statement.descendantsOfType(BODIES)[0] ?? null;
}
