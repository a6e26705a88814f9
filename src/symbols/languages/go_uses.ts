import type { Node } from "web-tree-sitter";
import {
  Binder,
  type Binding,
  type Files,
  folderOf,
  foldersAbove,
  joined,
  memberOf,
  type Module,
  moduleNamed,
  newScope,
  type Package,
  type Resolution,
  type Scope,
  type Term,
  wrap,
} from "../bindings.ts";
import { children, field } from "../grammar.ts";

const BLOCKS =
  /^(?:block|(?:if|for|expression_switch|select)_statement|(?:expression|default|communication|type)_case)$/;
/** Stands for the packages whose names are not the ends of their paths. */
const BY_OWN_NAME = "? ";

class GoBinder extends Binder {
  override exports = newScope(newScope(null));

  override readFile(root: Node): void {
    // Imports belong to the file, and definitions to the package.
    this.top.parent = this.exports;
    this.exports.parent!.bases.push(moduleNamed("."));
    super.readFile(root);
  }

  protected visit(node: Node, scope: Scope): Term | null | undefined {
    const { type } = node;
    switch (type) {
      case "identifier":
      case "type_identifier":
      case "package_identifier":
        return this.name(node, scope);
      case "package_clause":
        return null;
      case "selector_expression":
      case "qualified_type":
        return this.member(this.read(node.firstNamedChild, scope), node.lastNamedChild);
      case "call_expression":
      case "type_conversion_expression":
        return this.#call(node, scope);
      case "composite_literal": {
        const term = this.#type(field(node, "type"), scope);
        this.read(field(node, "body"), scope);
        return term;
      }
      case "keyed_element": {
        const [key, value] = this.parts(node);
        if (key.firstNamedChild?.type !== "identifier") this.read(key, scope);
        return this.read(value, scope);
      }
      case "unary_expression":
      case "parenthesized_expression":
      case "pointer_type":
      case "parenthesized_type": {
        const term = this.read(this.parts(node)[0], scope);
        return /[&*(]/.test(this.source[node.startIndex]) ? term : null;
      }
      case "generic_type":
        this.read(field(node, "type_arguments"), scope);
        return this.read(field(node, "type"), scope);
      case "type_assertion_expression":
        this.read(field(node, "operand"), scope);
        return this.#type(field(node, "type"), scope);
      case "import_spec":
        return this.#import(node, scope);
      case "function_declaration":
        this.bind(this.exports, field(node, "name"), this.#function(node, scope));
        return null;
      case "method_declaration": {
        const receiver = field(this.parts(field(node, "receiver"))[0], "type");
        this.attach(this.read(receiver, scope), field(node, "name"), this.#function(node, scope));
        return null;
      }
      case "func_literal":
        this.#function(node, scope);
        return null;
      case "parameter_declaration":
        return this.read(field(node, "type"), scope);
      case "type_spec":
      case "type_alias":
        return this.#defineType(node, scope);
      case "var_spec":
      case "const_spec":
        return this.#declare(node.childrenForFieldName("name"), field(node, "value"), node, scope);
      case "short_var_declaration":
        return this.#declare(this.parts(field(node, "left")), field(node, "right"), node, scope);
      case "range_clause":
      case "receive_statement":
        this.read(field(node, "right"), scope);
        return this.#declare(this.parts(field(node, "left")), null, node, scope);
      case "type_switch_statement": {
        const inner = newScope(scope);
        this.#declare(this.parts(field(node, "alias")), null, field(node, "value") ?? node, inner);
        return this.readAll(node, inner);
      }
    }
    return BLOCKS.test(type) ? this.readAll(node, newScope(scope)) : undefined;
  }

  #call(node: Node, scope: Scope): Term | null {
    const callee = node.firstNamedChild;
    const term = this.read(callee, scope);
    this.called(callee?.type === "generic_type" ? callee.firstNamedChild : callee, node);
    const given = field(node, "arguments");
    if (this.text(callee) === "new") return this.#type(given?.firstNamedChild ?? null, scope);
    this.read(given ?? field(node, "operand"), scope);
    return wrap("result", term);
  }

  #import(node: Node, scope: Scope): null {
    const path = this.text(field(node, "path")).slice(1, -1);
    const alias = this.text(field(node, "name"));
    const usual = path.replace(/[/.]v\d+$/, "").split("/").at(-1)!.replace(/^go-|[-.]go$/g, "");
    if (alias === ".") scope.bases.push(moduleNamed(path));
    else this.bind(scope, alias || usual, { value: moduleNamed(path) });
    if (!alias && path.includes("/")) this.exports.parent!.bases.push(moduleNamed(BY_OWN_NAME + path));
    return null;
  }

  #declare(names: Node[], values: Node | null, statement: Node, scope: Scope): null {
    const written = statement.type.endsWith("_spec") ? field(statement, "type") : null;
    const type = this.#type(written, scope);
    const given = this.parts(values);
    const terms = given.map((each) => this.read(each, scope));
    for (const [at, name] of names.filter(({ type }) => type === "identifier").entries()) {
      const isSpread = names.length > 1 && given.length === 1 && terms[0]?.kind === "result";
      const value = written ? type : isSpread ? memberOf(terms[0], `${at}`) : terms[at];
      if (scope === this.top) {
        this.bind(this.exports, name, { value, isDefinition: given[at]?.type === "func_literal" });
      } // `:=` assigns to a name that its scope already has.
      else if (!scope.names.has(this.text(name))) this.bind(scope, name, { value, from: statement.endIndex });
    }
    return null;
  }

  #function(node: Node, scope: Scope): Binding {
    const inner = newScope(scope);
    const result = field(node, "result");
    const isRead = this.isInFocus(node);
    for (
      const list of isRead
        ? children(node, "type_parameter_list", "parameter_list")
        : children(node, "type_parameter_list")
    ) {
      for (const parameter of this.parts(list)) {
        const type = this.#type(field(parameter, "type"), list.type === "parameter_list" ? inner : scope);
        const value = parameter.type === "parameter_declaration" ? type : null;
        for (const name of parameter.childrenForFieldName("name")) {
          this.bind(inner, name, { value, from: list.endIndex });
        }
      }
    }
    const returns = result?.type === "parameter_list" ? this.#results(result, inner) : this.#type(result, inner);
    if (isRead) this.readAll(field(node, "body"), inner);
    return { isDefinition: true, returns };
  }

  /** Several results are the members 0, 1 and so on. */
  #results(list: Node, scope: Scope): Term | null {
    const types = this.parts(list).flatMap((each) =>
      Array<Term | null>(each.childrenForFieldName("name").length || 1).fill(this.#type(field(each, "type"), scope))
    );
    const results = newScope(null);
    for (const [at, value] of types.entries()) this.bind(results, `${at}`, { value });
    return types.length === 1 ? types[0] : { kind: "scope", scope: results };
  }

  #defineType(node: Node, scope: Scope): null {
    const home = scope === this.top ? this.exports : scope;
    const type = field(node, "type");
    if (node.type === "type_alias") {
      this.bind(home, field(node, "name"), { value: this.read(type, scope) });
      return null;
    }
    const members = newScope(null);
    this.bind(home, field(node, "name"), { isDefinition: true, isClass: true, members });
    const isStruct = type?.type === "struct_type";
    if (!isStruct && type?.type !== "interface_type") return this.readAll(type, scope);
    for (const member of this.parts(isStruct ? type.lastNamedChild : type)) {
      const names = member.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
      if (member.type === "method_elem") {
        this.bind(members, names[0], this.#function(member, scope));
        continue;
      }
      const value = this.#type(field(member, "type") ?? member.firstNamedChild, scope);
      for (const name of names) this.bind(members, name, { value });
      if (names.length > 0 || !value) continue;
      members.bases.push(value);
      this.bind(members, /(\w*)(?:\[.*)?$/.exec(this.text(field(member, "type")))![1], { value });
    }
    return null;
  }

  #type(node: Node | null, scope: Scope): Term | null {
    return wrap("instance", this.read(node, scope));
  }
}

function packageNameIn(text: string): string | undefined {
  return /^package\s+(\w+)/m.exec(text)?.[1];
}

/** The modules that a `go.mod` or a `go.work` places, with their folders. One that only a folder names has no path. */
function modulesIn(text: string): [path: string | null, folder: string][] {
  const own = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  const replaced = [...text.matchAll(/(\S+)(?:\s+v\S+)?\s*=>\s*(\.\S*)/g)];
  const used = own ? [] : [...text.matchAll(/^(?:use)?\s+(\.\S*)/gm)];
  return [
    ...own ? [[own, "."] as [string, string]] : [],
    ...replaced.map(([, path, folder]): [string, string] => [path, folder]),
    ...used.map(([, folder]): [null, string] => [null, folder]),
  ];
}

function folderOfPackage(path: string, from: string, files: Files): string | undefined {
  const placed = (folder: string, manifest: string): [string, string][] =>
    (files.read(joined(folder, manifest), modulesIn) ?? []).flatMap(([module, home]) =>
      module ? [[module, joined(folder, home)]] : manifest === "go.work" ? placed(joined(folder, home), "go.mod") : []
    );
  const [best] = foldersAbove(from).flatMap((folder) => [...placed(folder, "go.mod"), ...placed(folder, "go.work")])
    .filter(([module]) => `${path}/`.startsWith(`${module}/`)).sort((a, b) => b[0].length - a[0].length);
  const folder = best && joined(best[1], path.slice(best[0].length));
  return best && files.list(folder).length > 0 ? folder : undefined;
}

/** The files of a folder whose text matches. Tests are a part of a package only for its own tests. */
function filesIn(folder: string, pattern: RegExp, files: Files, from = ""): string[] {
  const name = from && packageNameIn(files.source(from));
  return files.list(folder).filter((each) =>
    each.endsWith(".go") && (from.endsWith("_test.go") || !each.endsWith("_test.go"))
  )
    .map((each) => joined(folder, each)).filter((path) => {
      const text = files.source(path);
      return pattern.test(text) && (from ? packageNameIn(text) === name : packageNameIn(text) !== "main");
    });
}

function locate(specifier: string, from: string, files: Files): Module | Package | null {
  if (specifier.startsWith(BY_OWN_NAME)) {
    const path = specifier.slice(BY_OWN_NAME.length);
    const folder = folderOfPackage(path, from, files);
    const first = folder !== undefined && files.list(folder).find((each) => /(?<!_test)\.go$/.test(each));
    const own = first && packageNameIn(files.source(joined(folder, first)));
    return own ? { files: () => [], child: (name) => name === own ? locate(path, from, files) as Module : null } : null;
  }
  const isOwn = specifier === ".";
  const folder = isOwn ? folderOf(from) : folderOfPackage(specifier, from, files);
  if (folder === undefined) return { package: specifier };
  const defining = (name: string) => new RegExp(String.raw`\n(?:func|type|var|const|\t)[ ]*(?:\w+, )*${name}\b`);
  return { files: (name) => filesIn(folder, defining(name), files, isOwn ? from : "") };
}

export const resolution: Resolution = {
  Binder: GoBinder,
  locate,
  attaching: (file, member, files) =>
    member ? filesIn(folderOf(file), new RegExp(String.raw`\nfunc\s*\([^)]*\)\s*${member}\b`), files, file) : [],
  comments: /\/\/.*|\/\*[^]*?\*\//,
};
