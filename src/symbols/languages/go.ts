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
import { firstFound, type Modules } from "../imports.ts";
import { type Dialect, firstIn, TRACE_MARK, type Wire } from "../splice.ts";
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

const wire: Wire = {
  enter: (body, { name }) => firstIn(body, `${name}();`),
  support: (root, { head, tail, name }, source) => [{
    at: root.children.find((node) => node.type === "package_clause")?.endIndex ?? 0,
    text: `; import (${name}os "os"; ${name}runtime "runtime"; ${name}sync "sync")`,
  }, {
    at: source.length,
    text: `\nvar ${name}once ${name}sync.Once\nfunc ${name}() { ${name}once.Do(func() { ` +
      `_, file, _, _ := ${name}runtime.Caller(0); ` +
      `if f, _ := ${name}os.OpenFile(${head}+${tail}, ${name}os.O_WRONLY|${name}os.O_CREATE|${name}os.O_APPEND, 0600); ` +
      `f != nil { f.WriteString(file + "\\n"); f.Close() } }) }\n`,
  }],
};

const dialect: Dialect = {
  // Nothing can recover from another goroutine's panic.
  abort: `func() { go func() { panic("mutant") }(); select {} }()`,
  nothing: "",
  refusal: (name) => `${name}()`,
  enter: (body, statement) => firstIn(body, `${statement};`),
  // Go runs each package's tests in a process of their own, in the package's folder.
  trace: (block, { file }) => `shadow${file}(${block}, "${block}")`,
  support: (root, source, { log, file, blocks }) => [{
    at: root.children.find(({ type }) => type === "package_clause")?.endIndex ?? 0,
    text: `; import (shadowOs "os"; shadowSync "sync")`,
  }, {
    at: source.length,
    text: `
var shadowOnce${file} [${blocks + 1}]shadowSync.Once
var shadowFolder${file}, _ = shadowOs.Getwd()
func shadow${file}(block int, name string) {
  shadowOnce${file}[block].Do(func() {
    if log, _ := shadowOs.OpenFile(${log}, shadowOs.O_WRONLY|shadowOs.O_APPEND, 0); log != nil {
      log.WriteString("${TRACE_MARK} ${file} " + name + " " + shadowFolder${file} + "\\n")
      log.Close()
    }
  })
}
`,
  }],
};

/** An import path ends in its package's folder. */
function imports(text: string, modules: Modules): string[] {
  const lists = text.match(/^import\s*(?:\([^)]*\)|.*)/gm) ?? [];
  return lists.flatMap((list) => list.match(/(?<=")[^"\s]+(?=")/g) ?? []).flatMap((path) => {
    const parts = path.split("/");
    return firstFound(parts.map((_, index) => parts.slice(index).join("/")).slice(1), modules.inFolder);
  });
}

export const grammar: Grammar = {
  wasm: bundled("go"),
  read,
  wire,
  dialect,
  imports,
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
