/**
 * What Python's and TypeScript's own parsers hold a file's symbols to be. These are written from the definition in
 * docs/reference/symbols.md, and share no code with src/symbols.
 */
import ts from "typescript";

/** Each symbol as `kind name`, for each file. Overloads repeat. */
export type Oracle = (paths: string[]) => Promise<string[][]>;

const PYTHON = `
import ast, json, sys

def bindings(statement):
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return [node.id for target in targets for node in ast.walk(target)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]

def symbols(node, prefix):
    function = "method" if prefix else "function"
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield f"{function} {prefix}{child.name}"
        elif isinstance(child, ast.ClassDef):
            yield f"class {prefix}{child.name}"
            yield from symbols(child, f"{prefix}{child.name}.")
        elif isinstance(child, (ast.Assign, ast.AnnAssign)):
            for name in bindings(child) if child.value else []:
                if isinstance(child.value, ast.Lambda):
                    yield f"{function} {prefix}{name}"
                elif not prefix and name.isupper():
                    yield f"constant {name}"
        elif type(child).__name__ == "TypeAlias":
            yield f"type {prefix}{child.name.id}"
        elif not isinstance(child, ast.expr):
            yield from symbols(child, prefix)

print(json.dumps([list(symbols(ast.parse(open(path, "rb").read()), "")) for path in json.load(sys.stdin)]))
`;

export const pythonOracle: Oracle = async (paths) => {
  const python = new Deno.Command("python3", { args: ["-c", PYTHON], stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([JSON.stringify(paths)]).stream().pipeTo(python.stdin);
  return await new Response(python.stdout).json();
};

export const typescriptOracle: Oracle = (paths) =>
  Promise.all(paths.map(async (path) => {
    const file = ts.createSourceFile(path, await Deno.readTextFile(path), ts.ScriptTarget.Latest, true);
    return [...symbolsIn(file, "")];
  }));

/** Visits every node outside functions and expressions. */
function* symbolsIn(node: ts.Node, prefix: string): Generator<string> {
  const name = nameOf(node);
  const value = valueOf(node);
  const callable = prefix ? "method" : "function";
  if (ts.isClassLike(value) || ts.isInterfaceDeclaration(value)) {
    yield `${ts.isClassLike(value) ? "class" : "interface"} ${prefix}${name}`;
    for (const member of value.members) yield* symbolsIn(member, `${prefix}${name}.`);
  } else if (ts.isFunctionLike(value)) {
    if (name) yield `${callable} ${prefix}${name}`;
  } else if (ts.isEnumDeclaration(node)) yield `enum ${name}`;
  else if (ts.isTypeAliasDeclaration(node)) yield `type ${name}`;
  else if (ts.isVariableDeclaration(node)) {
    if (name && ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) yield `constant ${name}`;
  } else if (
    ts.isSourceFile(node) || ts.isModuleDeclaration(node) || ts.isModuleBlock(node) || ts.isVariableStatement(node) ||
    ts.isVariableDeclarationList(node)
  ) {
    const children: ts.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    for (const child of children) yield* symbolsIn(child, prefix);
  }
}

function nameOf(node: ts.Node): string | null {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  const name = ts.getNameOfDeclaration((ts.isExportAssignment(node) ? valueOf(node) : node) as ts.Declaration);
  if (!name) return ts.isExportAssignment(node) || ts.isSourceFile(node.parent ?? node) ? "default" : null;
  if (ts.isComputedPropertyName(name)) return name.getText();
  return "text" in name ? name.text as string : null;
}

/** What a declaration binds its name to, seen through parentheses and type assertions. */
function valueOf(node: ts.Node): ts.Node {
  const bound = ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)
    ? node.initializer
    : ts.isExportAssignment(node) || ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) ||
        ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node)
    ? node.expression
    : undefined;
  return bound ? valueOf(bound) : node;
}
