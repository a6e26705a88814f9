/** JavaScript and TypeScript. */
import type { Node } from "web-tree-sitter";
import {
  Binder,
  type Binding,
  memberOf,
  moduleNamed,
  newScope,
  positionOf,
  type Resolution,
  type Scope,
  type Term,
  wrap,
} from "../bindings.ts";
import { child, children, field } from "../grammar.ts";
import { locate } from "./javascript_modules.ts";

const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);
const SAME_TYPE = /^(?:Readonly|Required|Partial|NonNullable)$/;
const EMPTY = /^(?:null|undefined)$/;

class JavaScriptBinder extends Binder {
  override exports = newScope(null);
  #functions = new Set([this.top]);
  /** Assignments wait until every declaration is known. */
  #later: (() => void)[] = [];
  /** The class whose constructor is being read. */
  #constructing: Scope | null = null;

  override readFile(root: Node): void {
    super.readFile(root);
    for (const assign of this.#later.splice(0)) assign();
    // All of a CommonJS module is its default export.
    if (!/^\s*export\b/m.test(this.source) && !this.exports.names.has("default")) {
      this.bind(this.exports, "default", { value: { kind: "scope", scope: this.exports } });
    }
  }

  protected visit(node: Node, scope: Scope): Term | null | undefined {
    switch (node.type) {
      case "identifier":
      case "shorthand_property_identifier":
        return this.name(node, scope, "value");
      case "type_identifier":
        return this.name(node, scope, "type");
      case "this":
      case "super":
        return { kind: "name", name: node.type, scope, at: 0, space: undefined };
      case "member_expression":
        return this.member(this.read(field(node, "object"), scope), field(node, "property"), "value");
      case "nested_type_identifier": {
        const module = field(node, "module")!;
        const of = module.type === "identifier" ? this.name(module, scope) : null;
        return this.member(of, field(node, "name"), "type");
      }
      case "call_expression":
      case "new_expression":
        return this.#call(node, scope);
      case "jsx_opening_element":
      case "jsx_self_closing_element":
      case "jsx_closing_element": {
        const name = field(node, "name");
        if (!/^[a-z][^.]*$/.test(this.text(name))) {
          this.read(name, scope);
          if (node.type !== "jsx_closing_element") this.called(name, node);
        }
        for (const attribute of node.childrenForFieldName("attribute")) this.read(attribute, scope);
        return null;
      }
      case "await_expression":
        return wrap("unwrapped", this.read(this.parts(node)[0], scope));
      case "parenthesized_expression":
      case "non_null_expression":
      case "satisfies_expression":
        return this.parts(node).map((each) => this.read(each, scope))[0] ?? null;
      case "as_expression": {
        const [value, type] = this.parts(node);
        const term = this.read(value, scope);
        return type ? this.#type(type, scope) : term;
      }
      case "object":
        return this.#object(node, scope);
      case "statement_block":
      case "for_statement":
      case "switch_body":
        return this.readAll(node, newScope(scope));
      case "for_in_statement":
      case "catch_clause": {
        const inner = newScope(scope);
        const home = this.text(field(node, "kind")) === "var" ? this.#functionAround(scope) : inner;
        this.#pattern(field(node, "left") ?? field(node, "parameter"), home, inner, {});
        this.read(field(node, "right"), scope);
        this.read(field(node, "body"), inner);
        return null;
      }
      case "lexical_declaration":
      case "using_declaration":
      case "variable_declaration":
        for (const each of children(node, "variable_declarator")) {
          this.#declare(each, node.type === "variable_declaration" ? this.#functionAround(scope) : scope, scope);
        }
        return null;
      case "assignment_expression":
        return this.#assignment(node, scope);
      case "function_declaration":
      case "generator_function_declaration":
      case "function_signature":
        this.bind(scope, field(node, "name"), this.#function(node, scope));
        return null;
      case "arrow_function":
      case "function_expression":
      case "generator_function":
        this.#function(node, scope);
        return null;
      case "function_type":
      case "constructor_type":
        return null;
      case "class":
        return { kind: "scope", scope: this.#class(node, scope).members! };
      case "class_declaration":
      case "abstract_class_declaration":
      case "interface_declaration":
        this.bind(scope, field(node, "name"), this.#class(node, scope));
        return null;
      case "type_alias_declaration": {
        const value = this.#type(field(node, "value"), this.#withTypeParameters(node, scope));
        this.bind(scope, field(node, "name"), { isDefinition: true, space: "type", value });
        return null;
      }
      case "enum_declaration":
        this.bind(scope, field(node, "name"), { isDefinition: true });
        return null;
      case "internal_module": {
        const members = newScope(scope);
        this.#functions.add(members);
        this.readAll(field(node, "body"), members);
        const name = this.text(field(node, "name"));
        const merged = scope.names.get(name)?.find(({ isDefinition, space }) => isDefinition && space !== "type");
        if (merged) (merged.members ??= newScope(null)).bases.push({ kind: "scope", scope: members });
        else this.bind(scope, field(node, "name"), { isDefinition: true, members });
        return null;
      }
      case "import_statement":
        return this.#import(node, scope);
      case "export_statement":
        return this.#export(node, scope);
    }
  }

  #functionAround(scope: Scope): Scope {
    return this.#functions.has(scope) ? scope : this.#functionAround(scope.parent!);
  }

  #call(node: Node, scope: Scope): Term | null {
    const callee = field(node, "function") ?? field(node, "constructor");
    const given = field(node, "arguments");
    if (/^(?:require|import)$/.test(this.text(callee)) && given?.firstNamedChild?.type === "string") {
      return this.#moduleOf(given.firstNamedChild);
    }
    // The grammar reads `await f<T>()` as a call of `await f`.
    const awaited = callee?.type === "await_expression" ? callee.lastNamedChild : null;
    const term = this.read(awaited ?? callee, scope);
    this.called(callee, node, given);
    // `f.call(...)` is a call of `f` too.
    const before = this.mentions.at(-2);
    if (term?.kind === "member" && /^(?:call|apply)$/.test(term.name) && before?.term === term.of) {
      before.call = this.mentions.at(-1)!.call;
    }
    this.read(field(node, "type_arguments"), scope);
    const [first] = given?.type === "arguments" ? this.parts(given).map((each) => this.read(each, scope)) : [];
    if (given?.type !== "arguments") this.read(given, scope);
    if (this.text(callee) === "Object.freeze") return first ?? null;
    const result = wrap(node.type === "new_expression" ? "instance" : "result", term);
    return awaited ? wrap("unwrapped", result) : result;
  }

  #moduleOf(string: Node | null): Term | null {
    return string && moduleNamed(this.text(string).slice(1, -1));
  }

  #key(node: Node | null): string {
    return node?.type === "string" ? this.text(node).slice(1, -1) : this.text(node);
  }

  /** What a name is that is given a value. */
  #bound(value: Node | null, scope: Scope, self?: Scope): Binding {
    while (value?.type === "parenthesized_expression") value = this.parts(value)[0] ?? null;
    if (!value || EMPTY.test(value.type)) return { isEmpty: true };
    if (FUNCTIONS.has(value.type)) return this.#function(value, scope, self);
    return value.type === "class" ? this.#class(value, scope) : { value: this.read(value, scope) };
  }

  #declare(node: Node, home: Scope, scope: Scope): void {
    const annotation = field(node, "type");
    const type = this.#type(annotation, scope);
    const bound = this.#bound(field(node, "value"), scope);
    // The functions of an object are symbols, where those of its type are only signatures.
    const isDeclared = annotation !== null && !bound.isDefinition && bound.value?.kind !== "scope";
    this.#pattern(field(node, "name"), home, scope, isDeclared ? { value: type, isDeclared } : bound);
  }

  #pattern(node: Node | null, home: Scope, scope: Scope, binding: Binding): void {
    if (!node) return;
    switch (node.type) {
      case "identifier":
        return void this.bind(home, node, { ...binding, space: binding.isClass ? undefined : "value" });
      case "assignment_pattern":
      case "object_assignment_pattern":
        this.read(field(node, "right"), scope);
        return this.#pattern(field(node, "left"), home, scope, binding);
      case "shorthand_property_identifier_pattern":
        return void this.bind(home, node, { value: this.member(binding.value ?? null, node, "value"), space: "value" });
      case "pair_pattern": {
        const value = this.member(binding.value ?? null, field(node, "key"), "value");
        return this.#pattern(field(node, "value"), home, scope, { value });
      }
      case "object_pattern":
      case "array_pattern":
      case "rest_pattern":
        for (const each of this.parts(node)) {
          this.#pattern(each, home, scope, node.type === "object_pattern" ? { value: binding.value } : {});
        }
    }
  }

  #withTypeParameters(node: Node, scope: Scope): Scope {
    const inner = newScope(scope);
    for (const each of children(field(node, "type_parameters"), "type_parameter")) {
      const value = this.#type(field(each, "constraint")?.lastNamedChild ?? null, inner);
      this.bind(inner, field(each, "name"), { space: "type", value });
    }
    return inner;
  }

  /** `self` holds the members of `this`. */
  #function(node: Node, scope: Scope, self?: Scope, isConstructor = false): Binding {
    const inner = this.#withTypeParameters(node, scope);
    this.#functions.add(inner);
    if (node.type !== "arrow_function") this.#bindThis(inner, self);
    const binding = { isDefinition: true, space: "value", returns: this.#type(field(node, "return_type"), inner) };
    if (!isConstructor && !this.isInFocus(node)) return binding;
    if (FUNCTIONS.has(node.type) && field(node, "name")) {
      // Its own name is seen only inside it, and its symbol may have either name.
      const holder = node.parent?.type === "variable_declarator" ? field(node.parent, "name") : null;
      inner.parent = newScope(scope);
      this.bind(inner.parent, field(node, "name"), { ...binding, position: holder ? positionOf(holder) : undefined });
    }
    this.#pattern(field(node, "parameter"), inner, inner, {});
    for (const parameter of this.parts(field(node, "parameters"))) {
      const pattern = field(parameter, "pattern") ?? parameter;
      const initial = this.read(field(parameter, "value"), inner);
      const annotation = field(parameter, "type");
      const value = annotation ? this.#type(annotation, inner) : initial?.kind === "instance" ? initial : null;
      const own = { value, isDeclared: value !== null };
      if (pattern.type === "this") inner.names.set("this", [own]);
      this.#pattern(pattern, inner, inner, own);
      const isProperty = isConstructor && child(parameter, "accessibility_modifier", "readonly");
      if (isProperty) this.bind(self!, pattern, { ...own });
    }
    const outer = this.#constructing;
    if (node.type !== "arrow_function") this.#constructing = isConstructor ? self! : null;
    const body = field(node, "body");
    if (body?.type === "statement_block") this.readAll(body, inner);
    else this.read(body, inner);
    this.#constructing = outer;
    return binding;
  }

  #bindThis(scope: Scope, self?: Scope): void {
    this.bind(scope, "this", { value: self && wrap("instance", { kind: "scope", scope: self }) });
    this.bind(scope, "super", { value: self && { kind: "inherited", scope: self } });
  }

  #class(node: Node, scope: Scope): Binding {
    const members = newScope(null);
    const inner = this.#withTypeParameters(node, scope);
    this.#bindThis(inner, members);
    for (const decorator of children(node, "decorator")) this.read(decorator, scope);
    const heritage = child(node, "class_heritage");
    const extended = field(child(heritage, "extends_clause"), "value") ?? heritage?.firstNamedChild;
    this.read(child(heritage, "implements_clause"), inner);
    const bases = [
      extended && extended.type !== "implements_clause" ? this.read(extended, scope) : null,
      ...this.parts(child(node, "extends_type_clause")).map((each) => this.#type(each, inner)),
    ];
    members.bases = bases.filter((base) => base !== null);
    this.#members(field(node, "body"), members, inner);
    const isInterface = node.type === "interface_declaration";
    return { isDefinition: true, isClass: !isInterface, members, space: isInterface ? "type" : undefined };
  }

  #object(node: Node, scope: Scope): Term {
    const members = newScope(null);
    this.#members(node, members, scope);
    return { kind: "scope", scope: members };
  }

  #members(body: Node | null, members: Scope, scope: Scope): void {
    for (const each of this.parts(body)) {
      const { type } = each;
      const key = field(each, "name") ?? field(each, "property") ?? field(each, "key");
      const add = (binding: Binding) =>
        key && this.bind(members, this.#key(key), { ...binding, position: positionOf(key) });
      if (key?.type === "computed_property_name") this.read(key, scope);
      if (/^(?:abstract_)?method_/.test(type)) {
        const method = this.#function(each, scope, members, this.text(key) === "constructor");
        const accessor = child(each, "get", "set")?.type;
        if (accessor !== "set") add(accessor ? { isDefinition: true, value: method.returns } : method);
      } else if (/field_definition$|^property_signature$|^pair$/.test(type)) {
        const annotation = field(each, "type");
        const value = this.#type(annotation, scope);
        const bound = this.#bound(field(each, "value"), scope, members);
        add(annotation && !bound.isDefinition ? { value, isDeclared: true } : bound);
      } else if (type === "shorthand_property_identifier") {
        this.bind(members, each, { value: this.read(each, scope) });
      } else if (type === "spread_element") {
        const spread = this.read(each.firstNamedChild, scope);
        if (spread) members.bases.unshift(spread);
      } else this.read(each, scope);
    }
  }

  #assignment(node: Node, scope: Scope): Term | null {
    const left = field(node, "left")!;
    const right = field(node, "right");
    const path = this.text(left).replace(/^module\.exports\b/, "exports").split(".");
    const property = field(left, "property");
    const owner = path.slice(0, -1).filter((part) => part !== "prototype");
    const holder = owner.length === 1 ? declarationOf(owner[0], scope) : undefined;
    const isOnDefinition = holder && (holder.isDefinition || holder.value?.kind === "scope");
    const members = owner.join() === "exports" && !holder
      ? this.exports
      : isOnDefinition
      ? holder.value?.kind === "scope" ? holder.value.scope : holder.members ??= newScope(null)
      : owner.join() === "this"
      ? this.#constructing
      : null;
    const binding = this.#bound(right, scope, members ?? undefined);
    if (path.join() === "exports") {
      if (!property) return binding.value ?? null;
      const position = positionOf(binding.isDefinition && field(right, "name") || property);
      this.bind(this.exports, "default", { ...binding, position });
      const whole = binding.members ? { kind: "scope" as const, scope: binding.members } : binding.value;
      if (whole) this.exports.bases.push(whole);
    } else if (members && property) this.bind(members, property, binding);
    else if (left.type === "identifier") {
      const assigned = { ...binding, position: positionOf(left), space: "value" };
      this.#later.push(() => scopeOf(path[0], scope)?.names.get(path[0])?.push(assigned));
    }
    this.read(left, scope);
    return binding.value ?? null;
  }

  #import(node: Node, scope: Scope): null {
    const required = child(node, "import_require_clause");
    const module = this.#moduleOf(field(required ?? node, "source"));
    if (required) this.bind(scope, this.text(required.firstNamedChild), { value: module });
    for (const each of this.parts(child(node, "import_clause"))) {
      if (each.type === "identifier") {
        this.bind(scope, this.text(each), { value: this.mention(each, memberOf(module, "default")) });
      } else if (each.type === "namespace_import") this.bind(scope, this.text(each.lastNamedChild), { value: module });
      for (const item of children(each, "import_specifier")) {
        const name = field(item, "name");
        this.bind(scope, this.text(field(item, "alias") ?? name), { value: this.member(module, name) });
      }
    }
    return null;
  }

  #export(node: Node, scope: Scope): null {
    const declaration = field(node, "declaration");
    if (scope !== this.top) return this.readAll(node, scope);
    const local = (name: string): Term => ({ kind: "name", name, scope, at: 0, space: undefined });
    const give = (name: string, value: Term | null) =>
      this.exports.names.has(name) || this.bind(this.exports, name, { value });
    const fallback = child(node, "default", "=");
    for (const decorator of children(node, "decorator")) this.read(decorator, scope);
    if (declaration) {
      this.read(declaration, scope);
      for (const name of this.#declaredBy(declaration)) give(fallback ? "default" : name, local(name));
      return null;
    }
    if (fallback) {
      const value = field(node, "value") ?? this.parts(node).at(-1) ?? null;
      const binding = this.#bound(value, scope);
      // A name is exported as a type and as a value alike.
      if (value?.type === "identifier") give("default", local(this.text(value)));
      else this.bind(this.exports, "default", { ...binding, position: positionOf(field(value, "name") ?? fallback) });
      if (fallback.type === "=" && binding.value) this.exports.bases.push(binding.value);
      return null;
    }
    const module = this.#moduleOf(field(node, "source"));
    const namespace = child(node, "namespace_export");
    if (namespace) give(this.#key(namespace.lastChild), module);
    else if (module && child(node, "*")) this.exports.bases.push(module);
    for (const item of children(child(node, "export_clause"), "export_specifier")) {
      const name = field(item, "name");
      const value = module ? this.member(module, name) : this.mention(name, local(this.text(name)));
      this.bind(this.exports, this.#key(field(item, "alias") ?? name), { value });
    }
    return null;
  }

  #declaredBy(node: Node): string[] {
    if (node.type === "ambient_declaration") return this.parts(node).flatMap((each) => this.#declaredBy(each));
    const names = [node, ...children(node, "variable_declarator")].flatMap((each) => field(each, "name") ?? []);
    return names.flatMap((name) =>
      name.descendantsOfType(["identifier", "type_identifier", "shorthand_property_identifier_pattern"])
    )
      .map((name) => this.text(name));
  }

  /** A value of the type that an annotation names. */
  #type(node: Node | null, scope: Scope): Term | null {
    switch (node?.type) {
      case undefined:
        return null;
      case "type_annotation":
      case "parenthesized_type":
        return this.#type(this.parts(node)[0] ?? null, scope);
      case "type_identifier":
      case "nested_type_identifier":
        return wrap("instance", this.read(node, scope));
      case "this_type":
        return { kind: "name", name: "this", scope, at: 0, space: undefined };
      case "object_type":
        return wrap("instance", this.#object(node, scope));
      case "generic_type": {
        const name = field(node, "name");
        const type = this.#type(name, scope);
        const [first = null] = this.parts(field(node, "type_arguments")).map((each) => this.#type(each, scope));
        return this.text(name) === "Promise" ? wrap("wrapped", first) : SAME_TYPE.test(this.text(name)) ? first : type;
      }
      case "union_type": {
        const types = this.parts(node).filter((each) => !EMPTY.test(this.text(each)))
          .map((each) => this.#type(each, scope));
        return types.length === 1 ? types[0] : null;
      }
      default:
        this.read(node, scope);
        return null;
    }
  }
}

function scopeOf(name: string, scope: Scope | null): Scope | null {
  return !scope || scope.names.has(name) ? scope : scopeOf(name, scope.parent);
}

function declarationOf(name: string, scope: Scope): Binding | undefined {
  return name === "this" ? undefined : scopeOf(name, scope)?.names.get(name)?.[0];
}

export const resolution: Resolution = {
  Binder: JavaScriptBinder,
  locate,
  initializer: () => "constructor",
  comments: /\/\/.*|\/\*[^]*?\*\//,
};
