import type { Node } from "web-tree-sitter";
import {
  Binder,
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
import { child, children, field } from "../grammar.ts";

/** A bare name may be either. */
const VARIABLE = "name variable";
const TYPE = "name type";
const QUALIFIED = /^((?:[a-z]\w*\.){2,})([A-Z]\w*)$/;
const BLOCKS = /^(?:block|constructor_body|for_statement|switch_block|catch_clause|try_with_resources_statement)$/;
const JAVA_LANG = new RegExp(
  "^(?:Object|String(?:Builder|Buffer)?|CharSequence|Character|Boolean|Byte|Short|Integer|Long|Float|Double|Number|Math|" +
    "System|Runtime|Process(?:Builder)?|Thread(?:Local)?|Runnable|Class(?:Loader)?|Enum|Iterable|Comparable|Throwable)$",
);

class JavaBinder extends Binder {
  override exports = newScope(null);

  override readFile(root: Node): void {
    this.top.bases.push(moduleNamed("."));
    super.readFile(root);
  }

  protected visit(node: Node, scope: Scope): Term | null | undefined {
    const { type } = node;
    switch (type) {
      case "identifier":
        return this.name(node, scope, "name");
      case "type_identifier":
        return this.name(node, scope, TYPE);
      case "this":
      case "super":
        return { kind: "name", name: type, scope, at: 0, space: undefined };
      case "field_access":
      case "scoped_type_identifier": {
        const [, path] = QUALIFIED.exec(this.text(node)) ?? [];
        const of = path ? moduleNamed(path.slice(0, -1)) : this.read(node.firstNamedChild, scope);
        return this.member(of, node.lastNamedChild, "name");
      }
      case "generic_type":
        return this.parts(node).map((each) => this.read(each, scope))[0];
      case "parenthesized_expression":
        return this.read(this.parts(node)[0], scope);
      case "cast_expression":
        this.read(field(node, "value"), scope);
        return this.#type(field(node, "type"), scope);
      case "method_invocation":
        return this.#call(node, scope);
      case "method_reference":
        return this.member(this.read(node.firstNamedChild, scope), node.lastChild, "call") && null;
      case "object_creation_expression": {
        const written = field(node, "type");
        const name = written?.type === "generic_type" ? written.firstNamedChild : written;
        const term = this.read(name, scope);
        this.called(name, node, field(node, "arguments"));
        this.read(field(node, "arguments"), scope);
        const body = child(node, "class_body");
        if (body) this.#members(body, { ...newScope(scope), bases: term ? [term] : [] });
        return wrap("instance", term);
      }
      case "package_declaration":
        return null;
      case "import_declaration":
        return this.#import(node, scope);
      case "class_declaration":
      case "interface_declaration":
      case "enum_declaration":
      case "record_declaration":
      case "annotation_type_declaration":
        return this.#defineType(node, scope);
      case "method_declaration":
      case "constructor_declaration":
      case "compact_constructor_declaration":
        return this.#method(node, scope);
      case "field_declaration":
      case "constant_declaration":
      case "local_variable_declaration":
        for (const each of children(node, "variable_declarator")) {
          this.#declare(each, field(node, "type"), scope, type.startsWith("local") ? each.startIndex : undefined);
        }
        return null;
      case "formal_parameter":
      case "resource":
        return field(node, "name") ? this.#declare(node, field(node, "type"), scope, 0) : undefined;
      case "spread_parameter":
        return this.#declare(node.lastNamedChild!, null, scope, 0);
      case "catch_formal_parameter": {
        const types = this.parts(child(node, "catch_type"));
        return this.#declare(node, types.length === 1 ? types[0] : null, scope, 0);
      }
      case "instanceof_expression":
        this.read(field(node, "left"), scope);
        return this.#declare(node, field(node, "right"), scope, node.endIndex);
      case "type_pattern":
      case "record_pattern_component":
        this.bind(scope, node.lastNamedChild, {
          space: VARIABLE,
          value: this.#type(node.firstNamedChild, scope),
          from: node.endIndex,
        });
        return null;
      case "enhanced_for_statement": {
        const inner = newScope(scope);
        this.read(field(node, "value"), scope);
        this.bind(inner, field(node, "name"), { space: VARIABLE, value: this.#type(field(node, "type"), scope) });
        return this.read(field(node, "body"), inner);
      }
      case "lambda_expression": {
        const inner = newScope(scope);
        const parameters = field(node, "parameters");
        if (parameters?.type === "formal_parameters") this.read(parameters, inner);
        else {for (const name of parameters?.descendantsOfType("identifier") ?? []) {
            this.bind(inner, name, { space: VARIABLE });
          }}
        this.read(field(node, "body"), inner);
        return null;
      }
      case "enum_constant": {
        const own: Term = { kind: "scope", scope };
        const body = field(node, "body");
        this.bind(scope, field(node, "name"), { space: VARIABLE, value: wrap("instance", own) });
        this.read(field(node, "arguments"), scope);
        return body && this.#members(body, { ...newScope(scope), bases: [own] });
      }
    }
    return BLOCKS.test(type) ? this.readAll(node, newScope(scope)) : undefined;
  }

  #call(node: Node, scope: Scope): Term | null {
    const object = field(node, "object");
    const name = field(node, "name")!;
    const given = this.parts(field(node, "arguments"));
    const space = `call ${given.length}`;
    const term = object ? this.member(this.read(object, scope), name, space) : this.name(name, scope, space);
    this.called(name, node);
    for (const each of given) this.read(each, scope);
    return wrap("result", term);
  }

  #import(node: Node, scope: Scope): null {
    const path = child(node, "scoped_identifier", "identifier");
    const parts = this.text(path).replace(/\s/g, "").split(".");
    const isWhole = child(node, "asterisk") !== null;
    const capital = parts.findIndex((part) => /^\p{Lu}/u.test(part));
    const split = capital > 0 ? capital : parts.length - (isWhole ? 0 : 1);
    const module = moduleNamed(parts.slice(0, split).join("."));
    const value = parts.slice(split).reduce<Term | null>((of, name) => memberOf(of, name), module);
    if (isWhole) scope.bases.push(value!);
    else {
      this.mention(field(path, "name"), value);
      this.bind(scope, parts.at(-1), { value, space: child(node, "static") ? undefined : TYPE });
    }
    return null;
  }

  #withTypeParameters(node: Node, scope: Scope): Scope {
    const inner = newScope(scope);
    for (const each of this.parts(field(node, "type_parameters"))) {
      const value = this.#type(child(each, "type_bound")?.firstNamedChild ?? null, inner);
      this.bind(inner, child(each, "type_identifier"), { space: TYPE, value });
    }
    return inner;
  }

  #defineType(node: Node, scope: Scope): null {
    const members = newScope(this.#withTypeParameters(node, scope));
    const binding = this.bind(scope, field(node, "name"), { isDefinition: true, isClass: true, members, space: TYPE });
    if (scope === this.top) this.bind(this.exports, field(node, "name"), binding);
    this.read(child(node, "modifiers"), scope);
    members.bases = children(node, "superclass", "super_interfaces", "extends_interfaces")
      .flatMap((list) => this.parts(child(list, "type_list") ?? list)).flatMap((each) => this.read(each, scope) ?? []);
    for (const each of children(field(node, "parameters"), "formal_parameter")) {
      const value = this.#type(field(each, "type"), members);
      this.bind(members, field(each, "name"), { space: VARIABLE, value });
    }
    return this.#members(field(node, "body"), members);
  }

  #members(body: Node | null, members: Scope): null {
    this.bind(members, "this", { value: wrap("instance", { kind: "scope", scope: members }) });
    this.bind(members, "super", { value: { kind: "inherited", scope: members } });
    return this.readAll(body, members);
  }

  #method(node: Node, scope: Scope): null {
    const inner = this.#withTypeParameters(node, scope);
    const parameters = children(field(node, "parameters"), "formal_parameter", "spread_parameter");
    const space = parameters.at(-1)?.type === "spread_parameter" ? "call" : `call ${parameters.length}`;
    const returns = this.#type(field(node, "type"), inner);
    this.bind(scope, field(node, "name"), { isDefinition: true, space, returns });
    if (!this.isInFocus(node)) return null;
    for (const each of [...parameters, field(node, "body")]) this.read(each, inner);
    return null;
  }

  #declare(node: Node, type: Node | null, scope: Scope, from: number | undefined): null {
    const initial = this.read(field(node, "value"), scope);
    const value = this.text(type) === "var" ? initial : this.#type(type, scope);
    this.bind(scope, field(node, "name"), { space: VARIABLE, value: field(node, "dimensions") ? null : value, from });
    return null;
  }

  #type(node: Node | null, scope: Scope): Term | null {
    return wrap("instance", this.read(node, scope));
  }
}

/** The folders of the modules that a Maven or Gradle build lists. */
function modulesIn(text: string): string[] {
  const maven = [...text.matchAll(/<module>\s*([^<\s]+)/g)].map(([, name]) => name);
  const gradle = text.match(/\binclude\b\s*\(?(?:\s*["'][^"']+["']\s*,?)+/g)?.join().match(
    /(?<=["'])[\w:.-]+(?=["'])/g,
  );
  return [...maven, ...gradle?.map((name) => name.replaceAll(":", "/")) ?? []];
}

/** The folders that packages count from: the file's own, its module's, and then those of the other modules. */
function* rootsFor(from: string, own: string, files: Files): Generator<string> {
  const folder = folderOf(from);
  if (`/${folder}`.endsWith(`/${own}`) || own === "") yield joined(folder.slice(0, folder.length - own.length));
  const sourcesOf = (module: string) => ["src/main/java", "src/test/java", "src"].map((each) => joined(module, each));
  const below = (module: string, depth: number): string[] =>
    ["pom.xml", "settings.gradle", "settings.gradle.kts"].flatMap((name) =>
      files.read(joined(module, name), modulesIn) ?? []
    )
      .map((name) => joined(module, name)).flatMap((each) => [each, ...depth < 3 ? below(each, depth + 1) : []]);
  const above = foldersAbove(from).filter((each) =>
    files.list(each).some((name) => /^(?:src$|pom\.|settings\.)/.test(name))
  );
  yield* above.flatMap(sourcesOf);
  for (const module of above) yield* below(module, 0).map((each) => joined(each, "src/main/java"));
}

function locate(specifier: string, from: string, files: Files): Module | Package | null {
  if (/^java\./.test(specifier)) return { package: specifier };
  const own = (/^\s*package\s+([\w.]+)/m.exec(files.source(from))?.[1] ?? "").replaceAll(".", "/");
  const path = specifier === "." ? own : specifier.replaceAll(".", "/");
  const all = [
    ...specifier === "." ? [folderOf(from)] : [],
    ...rootsFor(from, own, files).map((root) => joined(root, path)),
  ];
  const folders = [...new Set(all)].filter((folder) => files.list(folder).some((name) => name.endsWith(".java")));
  if (folders.length === 0) return specifier === "." ? null : { package: specifier };
  return {
    files: (name) =>
      folders.map((folder) => joined(folder, `${name}.java`)).filter((file) => files.isFile(file)).slice(0, 1),
  };
}

export const resolution: Resolution = {
  Binder: JavaBinder,
  locate,
  unbound: (name) => JAVA_LANG.test(name) ? memberOf(moduleNamed("java.lang"), name) : null,
  initializer: (className) => className,
  hasWildcards: true,
  comments: /\/\/.*|\/\*[^]*?\*\//,
};
