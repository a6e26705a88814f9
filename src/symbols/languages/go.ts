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
  leaf,
  parts,
} from "../grammar.ts";
import { tidyNumber, unwrap } from "../syntax.ts";

function read(node: Node): Entry[] {
  switch (node.type) {
    case "function_declaration":
    case "method_elem":
      return callable(node);
    case "method_declaration": {
      const [receiver] = children(field(node, "receiver"), "parameter_declaration");
      const owner = dotted(field(receiver, "type")?.text.replace(/[*()]/g, "") ?? "");
      return callable(node, { owner, receiver: field(receiver, "name")?.text });
    }
    case "type_declaration":
      return parts(children(node, "type_spec", "type_alias"), declaredType);
    case "const_declaration":
      return constants(children(node, "const_spec"));
    case "var_declaration":
      return parts(children(children(node, "var_spec_list")[0] ?? node, "var_spec"), variables);
    default:
      return [];
  }
}

function declaredType(spec: Node): Entry[] {
  const type = field(spec, "type");
  if (type?.type === "interface_type") return container("interface", spec, type);
  return leaf(type?.type === "struct_type" ? "struct" : "type", field(spec, "name"));
}

function namesOf(spec: Node): Node[] {
  return spec.childrenForFieldName("name").filter((name) => name.isNamed);
}

function constants(specs: Node[]): Entry[] {
  return parts(specs, (spec) => namesOf(spec).flatMap((name) => name.text === "_" ? [] : leaf("constant", name)));
}

/** Go's constants hold only numbers and strings, so errors, tables and patterns are variables. */
function variables(spec: Node): Entry[] {
  const values = field(spec, "value")?.namedChildren.filter((each) => !each.isExtra) ?? [];
  return namesOf(spec).flatMap((name, i) => {
    if (name.text === "_") return [];
    const body = values[i]?.type === "func_literal" ? field(values[i], "body") : null;
    return body ? leaf("function", name, { body }) : leaf("variable", name);
  });
}

export const grammar: Grammar = {
  wasm: bundled("go"),
  read,
  layout: { literal: /`[^`\n]*`/, strings: ["`"], directives: true },
  tidy: {
    int_literal: tidyNumber,
    float_literal: tidyNumber,
    // gofmt prints `func f() (int)` as `func f() int`.
    parameter_list(node) {
      if (node.children.length === 3 && node.children[1].children.length === 1) unwrap(node);
    },
  },
};
