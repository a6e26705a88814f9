/** What the names of one file are bound to, as far as that file says. `code/uses` follows them into other files. */
import type { Node } from "web-tree-sitter";
import type { Position } from "./types.ts";

/**
 * Languages keep some kinds of name apart, such as `type` and `value`. A name that is sought in `call 2` is also found
 * in `call`. Where none is given, any will do.
 */
export type Space = string | undefined;

/** An expression, cut down to what decides its meaning. Null stands for one that could be anything. */
export type Term =
  | { kind: "name"; name: string; scope: Scope; at: number; space: Space }
  | { kind: "member"; of: Term; name: string; space: Space }
  /** `wrapped` is a promise, a result or an option of something, and `unwrapped` takes that out. */
  | { kind: "result" | "instance" | "wrapped" | "unwrapped"; of: Term }
  | { kind: "module"; specifier: string }
  /** A class, an object or an inline module. `inherited` passes over its own names, as `super` does. */
  | { kind: "scope" | "inherited"; scope: Scope };

export interface Scope {
  parent: Scope | null;
  names: Map<string, Binding[]>;
  /** Where names are sought that it lacks, in order: base classes, or modules that are imported whole. */
  bases: Term[];
}

export interface Binding {
  /** Of its name, by which an outline knows it. */
  position?: Position;
  space?: Space;
  /** The offset from which it hides earlier bindings. Without one it holds in the whole scope. */
  from?: number;
  value?: Term | null;
  /** Its type is written, so other assignments change nothing. */
  isDeclared?: boolean;
  /** It is None or null, and so is called only once it is something else. */
  isEmpty?: boolean;
  /** A function or a type, which is the end of a search. */
  isDefinition?: boolean;
  isClass?: boolean;
  members?: Scope;
  returns?: Term | null;
}

export interface Mention {
  name: string;
  position: Position;
  /** Null for a member of something unknown. */
  term: Term | null;
  /** Offsets of the callee's start, and of its arguments. */
  call?: { start: number; open: number; end: number; lines: [first: number, last: number] };
}

export interface Bindings {
  /** What other files see. */
  exports: Scope;
  /** Whether a name is among those that an import of everything takes. */
  isPublic?(name: string): boolean;
  /** By name, members that are defined apart from their type. Under "" are the traits that types take on. */
  attached: Map<string, { type: Term; binding: Binding }[]>;
  mentions: Mention[];
}

/** The repository, by paths from its root, which is "". */
export interface Files {
  isFile(path: string): boolean;
  /** The names in a folder; none where there is no such folder. */
  list(folder: string): string[];
  source(path: string): string;
  /** A manifest as `parse` reads it, which is remembered; null where it is missing or unreadable. */
  read<T>(path: string, parse: (text: string) => T): T | null;
  /** With no symlink in it; null where that is outside the repository. */
  real(path: string): string | null;
}

export interface Module {
  /** The files that may define a name. */
  files(name: string): string[];
  child?(name: string): Module | null;
}

export interface Package {
  package: string;
}

/** All that differs between languages in resolving uses. It is `languages/FAMILY_uses.ts`. */
export interface Resolution {
  Binder: new (text: string, focus: Focus) => Binder;
  /** Null where it is neither found nor plainly another's. */
  locate(specifier: string, from: string, files: Files): Module | Package | null;
  /** What a name means that nothing binds. */
  unbound?(name: string, space: Space, from: string, files: Files): Module | Package | Term | null;
  /** The other files that may attach a member to a type of this file. */
  attaching?(file: string, member: string, files: Files): string[];
  /** The member that runs when a class is called. */
  initializer?(className: string): string;
  /** Given the path of another's function, that of the type which it plainly makes. */
  constructed?(path: string[]): string[] | null;
  /** A type that nothing binds comes from the one package that is imported whole. */
  hasWildcards?: boolean;
  comments: RegExp;
}

/** Whether the function on these lines is to be read. What other files see lies outside functions. */
export type Focus = (first: number, last: number) => boolean;

/** Generated code nests deeper than the stack. */
const MAX_DEPTH = 300;

export function newScope(parent: Scope | null): Scope {
  return { parent, names: new Map(), bases: [] };
}

export function wrap(kind: "result" | "instance" | "wrapped" | "unwrapped", of: Term | null): Term | null {
  return of && { kind, of };
}

export function memberOf(of: Term | null, name: string, space?: Space): Term | null {
  return of && { kind: "member", of, name, space };
}

export function moduleNamed(specifier: string): Term {
  return { kind: "module", specifier };
}

/** One walk over a file's tree. A language says what each kind of node binds and means. */
export abstract class Binder implements Bindings {
  readonly top = newScope(null);
  exports = this.top;
  readonly attached: Bindings["attached"] = new Map();
  readonly mentions: Mention[] = [];
  #depth = 0;

  constructor(protected source: string, private focus: Focus) {}

  /** Undefined leaves the node to the default, which reads its children. */
  protected abstract visit(node: Node, scope: Scope): Term | null | undefined;

  readFile(root: Node): void {
    this.readAll(root, this.top);
  }

  protected read(node: Node | null | undefined, scope: Scope): Term | null {
    if (!node || this.#depth > MAX_DEPTH) return null;
    this.#depth++;
    const term = this.visit(node, scope);
    if (term === undefined) this.readAll(node, scope);
    this.#depth--;
    return term ?? null;
  }

  protected readAll(node: Node | null | undefined, scope: Scope): null {
    for (const each of node?.namedChildren ?? []) this.read(each, scope);
    return null;
  }

  protected isInFocus(node: Node): boolean {
    return this.focus(node.startPosition.row, node.endPosition.row);
  }

  protected text(node: Node | null | undefined): string {
    return node ? this.source.slice(node.startIndex, node.endIndex) : "";
  }

  /** The named children that are no comments. */
  protected parts(node: Node | null | undefined): Node[] {
    return node?.namedChildren.filter((each) => !each.isExtra) ?? [];
  }

  protected bind(scope: Scope, name: Node | string | null | undefined, binding: Binding = {}): Binding {
    if (!name) return binding;
    if (typeof name !== "string") binding.position ??= positionOf(name);
    const key = typeof name === "string" ? name : this.text(name);
    scope.names.get(key)?.push(binding) ?? scope.names.set(key, [binding]);
    return binding;
  }

  protected attach(type: Term | null, name: Node | null, binding: Binding): void {
    if (!type) return;
    const key = this.text(name);
    const entry = { type, binding: { ...binding, position: name ? positionOf(name) : undefined } };
    this.attached.get(key)?.push(entry) ?? this.attached.set(key, [entry]);
  }

  protected mention(node: Node | null | undefined, term: Term | null): Term | null {
    if (node) this.mentions.push({ name: this.text(node), position: positionOf(node), term });
    return term;
  }

  protected name(node: Node, scope: Scope, space?: Space): Term | null {
    return this.mention(node, { kind: "name", name: this.text(node), scope, at: node.startIndex, space });
  }

  protected member(of: Term | null, name: Node | null | undefined, space?: Space): Term | null {
    return name ? this.mention(name, memberOf(of, this.text(name), space)) : null;
  }

  /** Marks the name that was just read as called, if it ends the callee. Call it before the arguments are read. */
  protected called(callee: Node | null | undefined, call: Node, given?: Node | null): void {
    const last = this.mentions.at(-1);
    if (!callee || !last || last.call) return;
    const { row, column } = callee.endPosition;
    if (last.position.line !== row || last.position.character + last.name.length !== column) return;
    // After a syntax error, a definition may be read as a call.
    if (
      /\b(?:def|class|function|func|fn) $/.test(this.source.slice(Math.max(call.startIndex - 10, 0), call.startIndex))
    ) {
      return;
    }
    const { endIndex: end, endPosition } = given ?? call;
    last.call = {
      start: call.startIndex,
      open: given?.startIndex ?? callee.endIndex,
      end,
      lines: [row, endPosition.row],
    };
  }
}

export function positionOf({ startPosition: { row, column } }: Node): Position {
  return { line: row, character: column };
}

/** "" for a path at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The folders that hold a path, the nearest first and the root last. */
export function foldersAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, at) => parts.slice(0, parts.length - at - 1).join("/"));
}

/** A path that leaves the root starts with `..`, and is no file. */
export function joined(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.join("/").split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The folders that a workspace's pattern means, such as `packages/*`. `**` reaches two deep. */
export function foldersMatching(files: Files, from: string, pattern: string): string[] {
  const below = (folder: string, start = "", end = "") =>
    files.list(folder).filter((name) =>
      name.startsWith(start) && name.endsWith(end) && !/^\.|^node_modules$/.test(name)
    )
      .map((name) => joined(folder, name));
  return pattern.split("/").reduce((folders, part) =>
    folders.flatMap((folder) => {
      if (part === "**") return below(folder).flatMap((each) => [each, ...below(each)]);
      return part.includes("*") ? below(folder, ...part.split("*")) : [joined(folder, part)];
    }), [from]);
}
