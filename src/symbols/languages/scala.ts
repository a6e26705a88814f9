import type { Node } from "web-tree-sitter";
import {
  callable,
  child,
  container,
  dotted,
  type Entry,
  field,
  type Grammar,
  group,
  leaf,
  type Scope,
} from "../grammar.ts";
import { dottedImports } from "../imports.ts";
import { around, firstIn, statementsOf, type Wire } from "../splice.ts";

function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_definition":
    case "function_declaration":
      return callable(node, { label: field(node, "name")?.text.replaceAll("`", "") });
    case "class_definition":
    case "trait_definition":
    case "object_definition":
    case "enum_definition":
      return container(node.type.split("_")[0], node);
    case "type_definition":
      return leaf("type", field(node, "name"));
    case "val_definition":
    case "var_definition":
      return value(node, scope);
    case "given_definition": {
      const block = child(node, "with_template_body", "template_body");
      const type = field(node, "return_type");
      if (field(node, "name")) return container("object", node, block);
      // The compiler names it in this way too.
      return leaf("object", type, { block, label: `given_${type?.text.match(/\w+/g)?.join("_")}` });
    }
    case "extension_definition": {
      const owner = scope.inType
        ? ""
        : dotted(field(child(field(node, "parameters"), "parameter"), "type")?.text ?? "");
      return group(node, owner);
    }
    case "package_clause":
    case "package_object":
      return group(field(node, "body"));
    default:
      return [];
  }
}

function value(node: Node, { inType }: Scope): Entry[] {
  const name = field(node, "pattern");
  const value = field(node, "value");
  if (name?.type !== "identifier") return [];
  if (value?.type === "lambda_expression") return leaf("function", name, { body: value.lastNamedChild });
  // By custom, a constant's name starts with a capital.
  return node.type === "val_definition" && (!inType || /^\p{Lu}/u.test(name.text)) ? leaf("constant", name) : [];
}

const wire: Wire = {
  enter(body, { head, tail }) {
    const text = `new _root_.java.io.File(${head}.concat(${tail})).createNewFile();`;
    if (body.type === "block") return firstIn(body, text);
    const [first] = statementsOf(body);
    return body.type === "indented_block" && first
      ? [{ at: first.startIndex, text: `${text} ` }]
      : around(body, `{ ${text} `, " }");
  },
};

export const grammar: Grammar = {
  wasm: ["tree-sitter-scala", "tree-sitter-scala.wasm"],
  read,
  wire,
  imports: (text, modules) => dottedImports(text, "import", modules),
  implicitSelf: true,
  templates: ["interpolated_string_expression"],
  layout: { strings: ['"""'] },
};
