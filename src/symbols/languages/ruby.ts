import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  children,
  container,
  dotted,
  type Entry,
  field,
  type Grammar,
  group,
  leaf,
} from "../grammar.ts";
import { quotedImports } from "../imports.ts";
import { around, type Wire } from "../splice.ts";
import { drop, quoted, replace, type Syntax } from "../syntax.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "method":
      return callable(node);
    case "singleton_method": {
      const object = field(node, "object");
      return callable(node, { owner: object?.type === "constant" ? object.text : undefined });
    }
    case "class":
    case "module":
      return container(node.type, node).map((entry) => ({ ...entry, ...scoped(entry.name!) }));
    case "singleton_class":
      return group(field(node, "body"));
    case "assignment":
      return assigned(field(node, "left"), field(node, "right"));
    case "call":
      return called(node);
    case "if":
    case "unless":
    case "elsif":
    case "if_modifier":
    case "unless_modifier":
      return node.namedChildren.flatMap(read);
    case "then":
    case "else":
    case "begin":
    case "rescue":
      return node.isNamed ? group(node) : [];
    default:
      return [];
  }
}

/** Splits `A::B` into an owner and a name. */
function scoped(name: Node): Entry {
  return { name: field(name, "name") ?? name, owner: dotted(field(name, "scope")?.text ?? "") };
}

function assigned(target: Node | null, value: Node | null): Entry[] {
  if (!target || !value) return [];
  const code = value.type === "lambda" ? field(value, "body") : field(value, "block");
  const maker = code && value.type === "call" ? value.text.match(/^[\w.]+/)?.[0] : value.type;
  const isConstant = /^(constant|scope_resolution)$/.test(target.type);
  const body = field(code, "body");
  if (/^(lambda|proc|Proc\.new)$/.test(maker ?? "") && (isConstant || target.type === "identifier")) {
    return leaf("function", target, { ...scoped(target), body });
  }
  if (!isConstant) return [];
  const isClass = /^(Struct\.new|Class\.new|Data\.define)$/.test(maker ?? "");
  return leaf(isClass ? "class" : "constant", target, { ...scoped(target), ...isClass && { block: body, body } });
}

function called(node: Node): Entry[] {
  const method = field(node, "method")?.text ?? "";
  const list = field(node, "arguments");
  const body = field(field(node, "block"), "body");
  if (method === "define_method") {
    const [name] = children(list, "simple_symbol");
    return name ? leaf("function", name, { label: name.text.slice(1), body }) : [];
  }
  if (/^(included|class_methods|prepended|refine|helpers|(class|module)_eval)$/.test(method)) return group(body);
  // `private def fire`
  return children(list, "method", "singleton_method").flatMap(read);
}

function tidyString(node: Syntax): void {
  const isRaw = node.children[0]?.text === "'";
  node.children = node.children.slice(1, -1);
  if (node.children.some((each) => each.type === "interpolation")) return;
  const text = quoted(node.children.map((each) => each.text).join(""));
  replace(node, isRaw && text.includes("\\") ? `r${text}` : text);
}

const wire: Wire = {
  enter(body, { head, tail, name }) {
    const path = `${head} + ${tail}`.replaceAll("#", "\\#");
    const text = `(($${name} ||= {})[__FILE__] ||= ::IO.write(${path}, __FILE__ + "\\n", mode: "a"))`;
    return body.type === "body_statement"
      ? [{ at: body.startIndex, text: `${text}; ` }]
      : around(body, `(${text}; `, ")");
  },
};

export const grammar: Grammar = {
  wasm: bundled("ruby"),
  read,
  wire,
  imports: (text, modules) => quotedImports(text, /\brequire(?:_relative)?/, modules),
  implicitSelf: true,
  templates: ["string", "chained_string", "string_array", "heredoc_body"],
  layout: {
    blocks: "end",
    comment: /#(?!\{).*|^=begin[^]*?^=end/,
    literal: /<<[-~]?['"]?(?<tag>[A-Z_]+)\b[^]*?^[ \t]*\k<tag>$/,
  },
  tidy: {
    string: tidyString,
    heredoc_content: (node) => node.text = node.text.replace(/\n[ \t]+/g, "\n"),
    argument_list: (node) => drop(node, "(", ")"),
    method_parameters: (node) => drop(node, "(", ")"),
    parenthesized_statements: (node) => drop(node, "(", ")"),
    block: (node) => drop(node, "{", "}"),
    do_block: (node) => drop(node, "do", "end"),
    then: (node) => drop(node, "then"),
  },
};
