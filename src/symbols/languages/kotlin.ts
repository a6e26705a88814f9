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
  isUpperCase,
  leaf,
  type Scope,
} from "../grammar.ts";
import { dottedImports } from "../imports.ts";
import { afterToken, around, firstIn, statementsOf, type Wire, withoutDollars } from "../splice.ts";

function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_declaration":
      return callable(node, { body: bodyOf(node), ...naming(node, field(node, "name"), scope) });
    case "secondary_constructor":
      return leaf("function", child(node, "constructor"), { body: child(node, "block") });
    case "anonymous_initializer":
      return leaf("function", child(node, "init"), { body: child(node, "block") });
    case "class_declaration": {
      const isEnum = child(node, "modifiers")?.namedChildren.some((each) => each.text === "enum");
      return container(child(node, "interface") ? "interface" : isEnum ? "enum" : "class", node, membersOf(node));
    }
    case "object_declaration":
      return container("object", node, membersOf(node));
    case "enum_entry":
      return membersOf(node) ? container("constant", node, membersOf(node), child(node, "identifier")) : [];
    // Its members are called through the class's name.
    case "companion_object":
      return group(membersOf(node));
    case "type_alias":
      return leaf("type", field(node, "type"));
    case "property_declaration":
      return property(node, scope);
    default:
      return [];
  }
}

function membersOf(node: Node): Node | null {
  return child(node, "class_body", "enum_class_body");
}

function bodyOf(node: Node | null): Node | null {
  return child(node, "function_body")?.lastNamedChild ?? null;
}

/** A top-level extension belongs to the type that it extends. */
function naming(node: Node, name: Node | null, { inType }: Scope): Entry {
  const extended = inType ? null : child(node, ".")?.previousNamedSibling;
  return { label: name?.text.replaceAll("`", ""), owner: dotted(extended?.text.replaceAll("?", "") ?? "") };
}

function property(node: Node, scope: Scope): Entry[] {
  const name = child(child(node, "variable_declaration"), "identifier");
  const named = naming(node, name, scope);
  const code = child(node, "lambda_literal") ?? bodyOf(child(node, "anonymous_function"));
  if (code) return leaf("function", name, { ...named, body: code });
  const body = bodyOf(child(node, "getter")) ?? bodyOf(child(node, "setter"));
  if (body) return leaf("property", name, { ...named, body });
  return child(node, "val") && (!scope.inType || isUpperCase(name?.text ?? "")) ? leaf("constant", name, named) : [];
}

const wire: Wire = {
  enter(body, { head, tail }) {
    const text = `java.io.File(${withoutDollars(`${head}.plus(${tail})`)}).createNewFile();`;
    if (body.type === "block") {
      const isContract = (node: Node) => /^contract\s*\{/.test(node.text);
      return firstIn(body, statementsOf(body).some(isContract) ? `;${text}` : text, isContract);
    }
    if (body.parent?.type === "function_body") return around(body, `kotlin.run { ${text} `, " }");
    return afterToken(body, "->", text);
  },
};

export const grammar: Grammar = {
  wasm: ["@tree-sitter-grammars/tree-sitter-kotlin", "tree-sitter-kotlin.wasm"],
  read,
  wire,
  imports: (text, modules) => dottedImports(text, "import", modules),
  implicitSelf: true,
  layout: { strings: ['"""'] },
};
