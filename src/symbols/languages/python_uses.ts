import type { Node } from "web-tree-sitter";
import {
  Binder,
  type Binding,
  type Files,
  folderOf,
  foldersAbove,
  foldersMatching,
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

/** The methods whose assignments to `self` say what an attribute holds. */
const SETS_UP = /^(?:__init__|__post_init__|setUp|setUpClass|setup_method|asyncSetUp)$/;
const SAME_TYPE = /^(?:\w+\.)?(?:Optional|Union|Final|ClassVar|Annotated)$/;

class PythonBinder extends Binder {
  #classes = new Set<Scope>();
  #comprehensions = new Set<Scope>();
  /** By a function's scope, the names that it declares `global` or `nonlocal`. */
  #foreign = new Map<Scope, Set<string>>();
  #method: { members: Scope; self: string; setsUp: boolean } | null = null;
  #class: Scope | null = null;

  isPublic = (name: string): boolean => {
    const lists = [...this.source.matchAll(/^\s*__all__\b(?:[^=\n]*(?<!\+)=\s*([[(][^\])]*[\])])[ \t]*\r?$)?/gm)];
    if (lists.length === 0) return !name.startsWith("_");
    const list = lists.length === 1 && lists[0][1];
    return !list || list.includes("*") || list.includes(`"${name}"`) || list.includes(`'${name}'`);
  };

  protected visit(node: Node, scope: Scope): Term | null | undefined {
    switch (node.type) {
      case "identifier":
        return this.name(node, scope);
      case "attribute":
        return this.member(this.read(field(node, "object"), scope), field(node, "attribute"));
      case "call":
        return this.#call(node, scope);
      case "await":
        return wrap("unwrapped", this.read(this.parts(node)[0], scope));
      case "parenthesized_expression":
        return this.read(this.parts(node)[0], scope);
      case "keyword_argument":
        return this.read(field(node, "value"), scope);
      case "import_statement":
      case "import_from_statement":
        return this.#import(node, scope);
      case "decorated_definition":
        return this.#decorated(node, scope);
      case "function_definition":
      case "lambda":
        return this.#function(node, scope, []);
      case "class_definition":
        return this.#defineClass(node, scope);
      case "assignment":
        return this.#assignment(node, scope);
      case "named_expression": {
        const value = this.read(field(node, "value"), scope);
        while (this.#comprehensions.has(scope)) scope = scope.parent!;
        this.#assign(field(node, "name"), scope, { value });
        return value;
      }
      case "for_statement":
      case "for_in_clause":
        this.#assign(field(node, "left"), scope, {});
        for (const each of this.parts(node).slice(1)) this.read(each, scope);
        return null;
      case "as_pattern":
        return this.#asPattern(node, scope);
      case "case_pattern":
        for (const name of node.descendantsOfType("identifier")) {
          if (!/^[.(=]/.test(this.source[name.endIndex]) && this.source[name.startIndex - 1] !== ".") {
            this.bind(scope, name);
          }
        }
        return undefined;
      case "list_comprehension":
      case "set_comprehension":
      case "dictionary_comprehension":
      case "generator_expression": {
        const inner = newScope(scope);
        this.#comprehensions.add(inner);
        return this.readAll(node, inner);
      }
      case "global_statement":
      case "nonlocal_statement":
        this.#foreign.set(
          scope,
          new Set([...this.#foreign.get(scope) ?? [], ...this.parts(node).map((n) => this.text(n))]),
        );
        return null;
    }
  }

  #call(node: Node, scope: Scope): Term | null {
    const callee = field(node, "function");
    const term = this.read(callee, scope);
    this.called(callee, node);
    this.read(field(node, "arguments"), scope);
    const isSuper = term?.kind === "name" && term.name === "super";
    return isSuper ? this.#method && { kind: "inherited", scope: this.#method.members } : wrap("result", term);
  }

  #import(node: Node, scope: Scope): null {
    const from = field(node, "module_name");
    const module = from && moduleNamed(this.text(from).replace(/\s/g, ""));
    if (module && children(node, "wildcard_import").length > 0) scope.bases.unshift(module);
    for (const item of node.childrenForFieldName("name")) {
      const name = field(item, "name") ?? item;
      const alias = this.text(field(item, "alias"));
      const path = alias || module ? this.text(name) : this.text(name).split(".")[0];
      this.bind(scope, alias || path, { value: module ? this.member(module, name) : moduleNamed(path) });
    }
    return null;
  }

  #decorated(node: Node, scope: Scope): Term | null {
    const decorators = children(node, "decorator").map((each) => each.firstNamedChild!).filter(Boolean);
    for (const each of decorators) {
      this.read(each, scope);
      this.called(each, each);
    }
    const definition = field(node, "definition");
    if (definition?.type !== "function_definition") return this.read(definition, scope);
    return this.#function(definition, scope, decorators.map((each) => this.text(each)));
  }

  #function(node: Node, scope: Scope, decorators: string[]): null {
    const name = field(node, "name");
    const written = this.#type(field(node, "return_type"), scope);
    const returns = this.source.startsWith("async", node.startIndex) ? wrap("wrapped", written) : written;
    const isProperty = decorators.some((each) => /property$/.test(each));
    if (!decorators.some((each) => /\.(?:setter|deleter)$/.test(each))) {
      this.bind(scope, name, { isDefinition: true, ...isProperty ? { value: returns } : { returns } });
    }
    const isMethod = name !== null && this.#classes.has(scope) && !decorators.includes("staticmethod");
    const setsUp = isMethod && SETS_UP.test(this.text(name));
    if (!setsUp && !this.isInFocus(node)) return null;

    const inner = newScope(this.#outsideClasses(scope));
    const outer = this.#method;
    for (const [at, parameter] of this.parts(field(node, "parameters")).entries()) {
      const own = parameter.type === "identifier" ? parameter : parameter.firstNamedChild;
      const type = this.#type(field(parameter, "type"), scope);
      this.read(field(parameter, "value"), scope);
      if (isMethod && at === 0 && own?.type === "identifier" && !parameter.type.includes("splat")) {
        const type: Term = { kind: "scope", scope };
        const isOfClass = decorators.includes("classmethod") || this.text(own) === "cls";
        this.bind(inner, own, { value: isOfClass ? type : wrap("instance", type), isDeclared: true });
        this.#method = { members: scope, self: this.text(own), setsUp };
      } else this.#assign(own, inner, { value: type, isDeclared: type !== null });
    }
    this.read(field(node, "body"), inner);
    this.#method = outer;
    return null;
  }

  /** A class's names are not seen from the functions and classes in it. */
  #outsideClasses(scope: Scope): Scope {
    return this.#classes.has(scope) ? scope.parent! : scope;
  }

  #defineClass(node: Node, scope: Scope): null {
    const members = newScope(this.#outsideClasses(scope));
    for (const base of this.parts(field(node, "superclasses"))) {
      const term = this.read(base.type === "subscript" ? field(base, "value") : base, scope);
      const isBase = base.type !== "keyword_argument" && !/^(?:\w+\.)?(?:Generic|Protocol|ABC)\b/.test(this.text(base));
      if (term && isBase) members.bases.push(term);
    }
    this.bind(scope, field(node, "name"), { isDefinition: true, isClass: true, members });
    this.#classes.add(members);
    const outer = this.#class;
    this.#class = members;
    this.read(field(node, "body"), members);
    this.#class = outer;
    return null;
  }

  #assignment(node: Node, scope: Scope): Term | null {
    const right = field(node, "right");
    const annotation = field(node, "type");
    const isAlias = /\bTypeAlias$/.test(this.text(annotation));
    const type = this.#type(annotation, scope);
    const value = this.read(right, scope);
    if (right?.type === "none" && !annotation) {
      this.#assign(field(node, "left"), scope, { isEmpty: true });
      return null;
    }
    const isDeclared = annotation !== null && !isAlias && !/\bFinal$/.test(this.text(annotation));
    this.#assign(field(node, "left"), scope, { value: isDeclared ? type : value, isDeclared });
    return value;
  }

  #assign(target: Node | null, scope: Scope, binding: Binding): void {
    if (!target) return;
    if (target.type === "identifier") {
      if (!this.#foreign.get(scope)?.has(this.text(target))) this.bind(scope, target, { ...binding });
    } else if (target.type === "attribute" || target.type === "subscript") {
      const method = this.#method;
      const isOwn = method?.setsUp && this.text(field(target, "object")) === method.self;
      if (isOwn) this.bind(method.members, field(target, "attribute"), { ...binding });
      this.read(target, scope);
    } else for (const each of this.parts(target)) this.#assign(each, scope, {});
  }

  /** Nearly every class that is made in a `with` gives itself to it. */
  #asPattern(node: Node, scope: Scope): null {
    const [subject] = this.parts(node);
    const term = this.read(subject, scope);
    const isMade = node.parent?.type === "with_item" && subject.type === "call" &&
      /(?:^|\.)[A-Z]\w*$/.test(this.text(field(subject, "function")));
    const value = node.parent?.type === "except_clause" ? wrap("instance", term) : isMade ? term : null;
    const alias = field(node, "alias");
    this.#assign(alias?.firstNamedChild ?? alias, scope, { value });
    return null;
  }

  /** A value of the type that an annotation names. */
  #type(node: Node | null, scope: Scope): Term | null {
    if (!node) return null;
    this.read(node, scope);
    const named = (text: string): Term | null => {
      const [, head, inner] = /^([\p{L}\w.]+)(?:\[(.*)\])?$/u.exec(text.replace(/^None\||\|None$|,None$|,$/g, "")) ??
        [];
      if (!head || /^[^[]*\].*\[/.test(inner ?? "") || /(?:^|\.)(?:Any|Callable)$/.test(head)) return null;
      if (SAME_TYPE.test(head)) return inner ? named(head.endsWith("Annotated") ? inner.split(",")[0] : inner) : null;
      if (/^(?:\w+\.)?[tT]ype$/.test(head)) return null;
      if (/^(?:\w+\.)?Self$/.test(head)) return this.#class && { kind: "scope", scope: this.#class };
      const [name, ...rest] = head.split(".");
      const first: Term = { kind: "name", name, scope: this.#outsideClasses(scope), at: 0, space: undefined };
      return rest.reduce<Term | null>((of, part) => memberOf(of, part), first);
    };
    return wrap("instance", named(this.text(node).replace(/[\s"']/g, "")));
  }
}

function moduleAt(path: string, files: Files): Module | null {
  const file = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].map((end) => joined(path + end)).find((each) =>
    files.isFile(each)
  );
  if (!file && files.list(path).length === 0) return null;
  const isPackage = !file || /(?:^|\/)__init__\.pyi?$/.test(file);
  return { files: () => file ? [file] : [], child: (name) => isPackage ? moduleAt(joined(path, name), files) : null };
}

/** The folders that a project's manifest puts on the path, and the members of its workspace. */
function declaredRoots(text: string): string[] {
  const settings = text.matchAll(
    /(?:\b(?:where|from|pythonpath|package[-_]dir|members|path)|"")\s*=\s*(\[[^\]]*\]|.*)/g,
  );
  return [...settings].flatMap(([, value]) => value.match(/[\w.*/-]+/g) ?? []);
}

/** Where an absolute import is sought: the folders above the file that are in no package, and their source folders. */
function* rootsFor(from: string, files: Files): Generator<string> {
  const above = foldersAbove(from);
  const outermost = above.findLastIndex((folder) => folder !== "" && files.isFile(joined(folder, "__init__.py")));
  for (const folder of above.slice(outermost + 1)) {
    yield* [folder, joined(folder, "src"), joined(folder, "lib")];
    for (const manifest of ["pyproject.toml", "setup.cfg", "pytest.ini"]) {
      for (const pattern of files.read(joined(folder, manifest), declaredRoots) ?? []) {
        yield* foldersMatching(files, folder, pattern).flatMap((root) => [root, joined(root, "src")]);
      }
    }
  }
}

function locate(specifier: string, from: string, files: Files): Module | Package | null {
  const [, dots, name] = /^(\.*)(.*)$/.exec(specifier)!;
  const path = name.replaceAll(".", "/");
  if (dots) return moduleAt(joined(folderOf(from), "../".repeat(dots.length - 1), path), files);
  const [top] = name.split(".");
  let namespace: Module | null = null;
  for (const root of rootsFor(from, files)) {
    const head = moduleAt(joined(root, top), files);
    if (!head || (head.files("")[0] === from && !/__init__\.pyi?$/.test(from))) continue;
    const module = moduleAt(joined(root, path), files);
    if (head.files("").length > 0) return module;
    // A bare folder is a package only where it holds Python, and nothing else has the name.
    const holdsCode = (folder: string) => files.list(folder).some((each) => each.endsWith(".py"));
    const folder = joined(root, path);
    const isCode = module?.files("").length || holdsCode(folder) ||
      files.list(folder).some((each) => files.isFile(joined(folder, each, "__init__.py")));
    if (isCode) namespace ??= module;
  }
  return namespace ?? { package: name };
}

export const resolution: Resolution = {
  Binder: PythonBinder,
  locate,
  initializer: () => "__init__",
  constructed: (path) => /^(?!TypeVar|NewType|ParamSpec)[A-Z].*[a-z]/.test(path.at(-1) ?? "") ? path : null,
  comments: /#.*|\\\r?\n/,
};
