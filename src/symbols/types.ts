/** Lines count from 0 and characters are UTF-16 units, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface CodeSymbol {
  /** As an anchor names it: with every enclosing type, joined by dots. Overloads share a name. */
  name: string;
  /** `function`, `method`, `class`, `struct`, `interface`, `trait`, `protocol`, `module`, `enum`, `type`, `macro`, `constant`... */
  kind: string;
  /** The name of the type that it belongs to, which another file may define. */
  parent: string | null;
  /** The whole definition, decorators included. */
  range: Range;
  nameRange: Range;
  /** A hash of its syntax, blind to comments, layout and its own name. A container's leaves out its members' bodies. */
  fingerprint: string;
  /** It lies in an object, a wrapper or a macro. A short name means it only where it means no other kind of symbol. */
  secondary?: true;
  /** Those that its file names, with spaces between. A heading may put them before its name. */
  namespaces?: string;
}

/** Plain data, so that it can be cached and sent between processes. */
export interface Outline {
  /** In source order. */
  symbols: CodeSymbol[];
  /** Of the whole file, blind to comments and layout. */
  fingerprint: string;
  /** The file has syntax errors. */
  broken: boolean;
  /** Nothing here can outline the file, so a symbol that is not listed may still be in it. */
  plain?: true;
}

export interface SourceFile {
  path: string;
  text: string;
}

export interface OutlineOptions {
  /** With `false`, every fingerprint is the empty string, and outlining takes about half the time. */
  fingerprints?: boolean;
  /** Called with the number of files finished so far. */
  onProgress?(done: number): void;
}

/** A use of a name, such as `fire` in `self.fire()`. */
export interface Reference {
  name: string;
  /** What stands before the dot, with `::` and `->` written as dots. */
  qualifier: string | null;
  range: Range;
}
