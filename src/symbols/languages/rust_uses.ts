import type { Node } from "web-tree-sitter";
import {
  Binder,
  type Binding,
  memberOf,
  moduleNamed,
  newScope,
  type Resolution,
  type Scope,
  type Space,
  type Term,
  wrap,
} from "../bindings.ts";
import { children, field } from "../grammar.ts";
import { attaching, crateNamed, locate } from "./rust_modules.ts";

const POINTERS = /(?:^|::)(?:Box|Rc|Arc)$/;
const WRAPPERS = /(?:^|::)(?:Option|\w*Result)$/;
const SEGMENT = /^(?:identifier|self|super|crate)$/;

class RustBinder extends Binder {
  /** The inline modules around what is being read. */
  #modules: { name: string; scope: Scope }[] = [];

  override readFile(root: Node): void {
    this.#openModule(this.top, moduleNamed("super"));
    super.readFile(root);
  }

  #openModule(scope: Scope, parent: Term): void {
    this.bind(scope, "self", { space: "type", value: { kind: "scope", scope } });
    this.bind(scope, "super", { space: "type", value: parent });
    this.bind(scope, "crate", { space: "type", value: moduleNamed("crate") });
  }

  protected visit(node: Node, scope: Scope): Term | null | undefined {
    switch (node.type) {
      case "identifier":
      case "self":
      case "scoped_identifier":
        return this.#path(node, scope, "value");
      case "type_identifier":
      case "scoped_type_identifier":
        return this.#path(node, scope, "type");
      case "field_expression":
        return this.member(this.read(field(node, "value"), scope), field(node, "field"), "field");
      case "call_expression":
        return this.#call(node, scope);
      case "macro_invocation":
        this.#path(field(node, "macro"), scope, "macro");
        this.called(field(node, "macro"), node);
        this.#tokens(node.lastNamedChild, scope);
        return null;
      case "try_expression":
        return wrap("unwrapped", this.read(node.firstNamedChild, scope));
      case "await_expression":
      case "parenthesized_expression":
      case "reference_expression":
        return this.read(this.parts(node).at(-1), scope);
      case "struct_expression": {
        const type = this.#path(field(node, "name"), scope, "type");
        this.read(field(node, "body"), scope);
        return wrap("instance", type);
      }
      case "block":
      case "if_expression":
      case "while_expression":
        return this.readAll(node, newScope(scope));
      case "let_declaration":
      case "let_condition": {
        const value = this.read(field(node, "value"), scope);
        const type = field(node, "type");
        this.#pattern(field(node, "pattern"), scope, type ? this.#type(type, scope) : value, node.endIndex);
        return this.readAll(field(node, "alternative"), newScope(scope));
      }
      case "for_expression":
      case "match_arm":
      case "closure_expression": {
        const inner = newScope(scope);
        const pattern = field(node, "pattern");
        this.#pattern(pattern?.type === "match_pattern" ? pattern.firstNamedChild : pattern, inner, null, 0);
        this.#parameters(field(node, "parameters"), inner);
        this.read(field(pattern, "condition"), inner);
        this.read(field(node, "value"), node.type === "match_arm" ? inner : scope);
        this.read(field(node, "body"), inner);
        return null;
      }
      case "function_item":
      case "function_signature_item":
        this.bind(scope, field(node, "name"), this.#function(node, scope));
        return null;
      case "struct_item":
      case "union_item":
      case "enum_item":
      case "trait_item":
        return this.#defineType(node, scope);
      case "impl_item":
        return this.#implementation(node, scope);
      case "type_item":
        this.bind(scope, field(node, "name"), {
          isDefinition: true,
          space: "type",
          value: this.#type(field(node, "type"), this.#withTypeParameters(node, scope)),
        });
        return null;
      case "const_item":
      case "static_item":
        this.bind(scope, field(node, "name"), { space: "value", value: this.#type(field(node, "type"), scope) });
        this.read(field(node, "value"), scope);
        return null;
      case "macro_definition":
        this.bind(scope, field(node, "name"), { isDefinition: true, space: "macro" });
        return null;
      case "mod_item":
        return this.#module(node, scope);
      case "use_declaration":
        return this.#use(field(node, "argument"), null, scope);
      case "extern_crate_declaration": {
        const [name, alias] = this.parts(node).filter(({ type }) => type === "identifier").map((each) =>
          this.text(each)
        );
        this.bind(scope, alias ?? name, { space: "type", value: moduleNamed(`::${name}`) });
        return null;
      }
      case "attribute_item":
      case "inner_attribute_item":
      case "lifetime":
      case "label":
        return null;
    }
  }

  #path(node: Node | null, scope: Scope, space: Space, prefix: Term | null = null): Term | null {
    if (!node) return null;
    if (node.type.startsWith("generic_")) return this.#path(node.firstNamedChild, scope, space);
    if (!node.type.startsWith("scoped_")) {
      if (!SEGMENT.test(node.type) && node.type !== "type_identifier") return this.readAll(node, scope);
      return prefix ? this.member(prefix, node, space) : this.name(node, scope, space);
    }
    const path = field(node, "path");
    const name = field(node, "name");
    if (!path) return this.#path(name, scope, space, prefix);
    return this.member(this.#path(path, scope, "type", prefix), name, space);
  }

  #call(node: Node, scope: Scope): Term | null {
    const written = field(node, "function")!;
    const callee = written.type === "generic_function" ? field(written, "function")! : written;
    const isMethod = callee.type === "field_expression";
    const receiver = isMethod ? this.read(field(callee, "value"), scope) : null;
    const term = isMethod ? this.member(receiver, field(callee, "field"), "value") : this.read(callee, scope);
    this.called(callee, node);
    const [first] = this.parts(field(node, "arguments")).map((each) => this.read(each, scope));
    const name = isMethod && this.text(field(callee, "field"));
    if (name === "unwrap" || name === "expect") return wrap("unwrapped", receiver);
    if (name === "clone") return receiver;
    return /^(?:Box|Rc|Arc)::(?:new|clone)$/.test(this.text(callee)) ? first ?? null : wrap("result", term);
  }

  /** The grammar leaves a macro's arguments as bare tokens, among which paths and calls are still plain. */
  #tokens(tree: Node | null, scope: Scope): void {
    // A closure or a `let` in there binds names that are not seen.
    const bound = this.text(tree).match(/\|[\w\s,&()]+\||\b(?:let|for|fn)\s[^=;{]+/g)?.join(" ").match(/\w+/g);
    const inner = newScope(scope);
    for (const name of new Set(bound)) if (name !== "self") this.bind(inner, name, { space: "value" });
    const tokens = tree?.children ?? [];
    let term: Term | null = null;
    let start = tokens[0];
    for (const [at, token] of tokens.entries()) {
      const [before, after] = [tokens[at - 1], tokens[at + 1]].map((each) => this.text(each).slice(0, 2));
      if (token.type === "token_tree") {
        this.#tokens(token, inner);
        term = wrap("result", term);
      } else if (SEGMENT.test(token.type)) {
        const isCalled = after.startsWith("(");
        const space = after === "::"
          ? "type"
          : after === "!"
          ? "macro"
          : before === "." && !isCalled
          ? "field"
          : "value";
        const isMember = before === "::" || before === ".";
        if (!isMember) start = token;
        term = isMember ? this.member(term, token, space) : this.name(token, inner, space);
        if (isCalled) this.called(token, start, tokens[at + 1]);
      } else if (token.type !== "::" && token.type !== ".") term = null;
    }
  }

  #pattern(node: Node | null, scope: Scope, value: Term | null, from: number): void {
    if (!node) return;
    if (node.type === "identifier" || node.type === "shorthand_field_identifier") {
      if (/^\p{Lu}/u.test(this.text(node))) this.read(node, scope);
      else this.bind(scope, node, { space: "value", value, from });
    } else if (node.type.endsWith("_pattern")) {
      const type = field(node, "type");
      const isPlain = /^(?:mut|ref|reference)_/.test(node.type);
      const inner = /^(?:Some|Ok)$/.test(this.text(type)) ? wrap("unwrapped", value) : isPlain ? value : null;
      for (const each of this.parts(node)) this.#pattern(each, scope, inner, from);
    } else this.read(node, scope);
  }

  #parameters(list: Node | null, scope: Scope): void {
    for (const each of this.parts(list)) {
      if (each.type === "self_parameter" || this.text(field(each, "pattern")) === "self") {
        const type: Term = { kind: "name", name: "Self", scope, at: 0, space: "type" };
        this.bind(scope, "self", { space: "value", value: wrap("instance", type) });
      } else if (each.type !== "parameter") this.#pattern(each, scope, null, 0);
      else this.#pattern(field(each, "pattern"), scope, this.#type(field(each, "type"), scope), 0);
    }
  }

  #withTypeParameters(node: Node, scope: Scope): Scope {
    const inner = newScope(scope);
    for (const each of this.parts(field(node, "type_parameters"))) {
      const bounds = this.parts(field(each, "bounds"));
      const value = bounds.length === 1 ? this.#type(bounds[0], inner) : null;
      this.bind(inner, field(each, "name") ?? field(each, "left") ?? each, { space: "type", value });
    }
    return inner;
  }

  #function(node: Node, scope: Scope): Binding {
    const inner = this.#withTypeParameters(node, scope);
    const returns = this.#type(field(node, "return_type"), inner);
    if (this.isInFocus(node)) {
      this.#parameters(field(node, "parameters"), inner);
      this.read(field(node, "body"), inner);
    }
    return { isDefinition: true, space: "value", returns };
  }

  #defineType(node: Node, scope: Scope): null {
    const members = newScope(null);
    const inner = this.#withTypeParameters(node, scope);
    const body = field(node, "body");
    const isCalled = node.type === "struct_item" && body?.type !== "field_declaration_list";
    this.bind(scope, field(node, "name"), {
      isDefinition: true,
      isClass: true,
      members,
      space: isCalled ? undefined : "type",
    });
    this.bind(inner, "Self", { space: "type", value: { kind: "scope", scope: members } });
    members.bases = this.parts(field(node, "bounds")).flatMap((each) => this.#type(each, scope) ?? []);
    for (const each of this.parts(body)) {
      const name = field(each, "name");
      if (each.type.startsWith("function_")) this.bind(members, name, this.#function(each, inner));
      else if (each.type === "field_declaration") {
        this.bind(members, name, { space: "field", value: this.#type(field(each, "type"), inner) });
      } else if (name) {
        this.bind(members, name, { isDefinition: true });
        this.read(field(each, "body"), inner);
      } else this.read(each, inner);
    }
    return null;
  }

  #implementation(node: Node, scope: Scope): null {
    const inner = this.#withTypeParameters(node, scope);
    const target = field(node, "type");
    const type = this.#path(target?.type === "reference_type" ? field(target, "type") : target, inner, "type");
    const trait = this.#path(field(node, "trait"), inner, "type");
    this.bind(inner, "Self", { space: "type", value: type });
    if (trait) this.attach(type, null, { value: trait });
    for (const each of children(field(node, "body"), "function_item", "const_item")) {
      const binding = each.type === "const_item" ? { space: "value" } : this.#function(each, inner);
      this.attach(type, field(each, "name"), binding);
    }
    return null;
  }

  #module(node: Node, scope: Scope): null {
    const name = this.text(field(node, "name"));
    const body = field(node, "body");
    if (!body) {
      const attributes = /(?:#\[[^\]]*\]\s*)*$/.exec(
        this.source.slice(Math.max(node.startIndex - 300, 0), node.startIndex),
      );
      const path = /#\[path\s*=\s*"([^"]+)"/.exec(attributes![0])?.[1];
      const specifier = path ? `@${path}` : `./${[...this.#modules.map(({ name }) => name), name].join("/")}`;
      this.bind(scope, name, { space: "type", value: moduleNamed(specifier) });
      return null;
    }
    const members = newScope(null);
    this.#openModule(members, { kind: "scope", scope: this.#modules.at(-1)?.scope ?? this.top });
    this.bind(scope, field(node, "name"), { isDefinition: true, space: "type", members });
    this.#modules.push({ name, scope: members });
    this.readAll(body, members);
    this.#modules.pop();
    return null;
  }

  #use(node: Node | null, prefix: Term | null, scope: Scope): null {
    if (!node) return null;
    if (node.type === "use_list") { for (const each of this.parts(node)) this.#use(each, prefix, scope); }
    else if (node.type === "scoped_use_list") {
      this.#use(field(node, "list"), this.#path(field(node, "path"), scope, "type", prefix), scope);
    } else if (node.type === "use_wildcard") {
      const whole = this.#path(node.firstNamedChild, scope, "type", prefix) ?? prefix;
      if (whole) scope.bases.push(whole);
    } else {
      const path = node.type === "use_as_clause" ? field(node, "path") : node;
      const isSelf = path?.type === "self" && prefix;
      const value = isSelf
        ? prefix
        : this.#path(path, scope, path?.type === "identifier" && !prefix ? "type" : undefined, prefix);
      if (!value || !("name" in value)) return null;
      const name = this.text(field(node, "alias")) || value.name;
      // `use anyhow::anyhow` leaves the crate its name.
      const isNamesake = value.kind === "member" && value.of.kind === "name" && value.of.name === name;
      for (const space of isSelf ? ["type"] : isNamesake ? ["value", "macro"] : [undefined]) {
        this.bind(scope, name, { value, space });
      }
    }
    return null;
  }

  /** A value of a type. */
  #type(node: Node | null, scope: Scope): Term | null {
    if (!node) return null;
    if (/^(?:reference|dynamic|abstract)_type$/.test(node.type)) return this.#type(node.lastNamedChild, scope);
    if (node.type !== "generic_type") return wrap("instance", this.read(node, scope));
    const name = field(node, "type");
    const type = this.#type(name, scope);
    const [first = null] = this.parts(field(node, "type_arguments")).filter(({ type }) => type !== "lifetime")
      .map((each) => this.#type(each, scope));
    return POINTERS.test(this.text(name)) ? first : WRAPPERS.test(this.text(name)) ? wrap("wrapped", first) : type;
  }
}

export const resolution: Resolution = {
  Binder: RustBinder,
  locate,
  attaching,
  unbound(name, space, from, files) {
    // A macro needs no import. Those that a crate shares are mostly in its root, or in `macros.rs`.
    if (space === "macro") return memberOf(moduleNamed("macros"), name, space);
    return space === "type" ? crateNamed(name, from, files) : null;
  },
  constructed: (path) => /^[A-Z]\w*\.(?:new|default)$/.test(path.slice(-2).join(".")) ? path.slice(0, -1) : null,
  comments: /\/\/.*|\/\*[^]*?\*\//,
};
