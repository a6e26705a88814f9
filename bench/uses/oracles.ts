/** Where each language's own tools say that a call leads. These share no code with the resolver. */
import { fileURLToPath } from "node:url";
import ts from "typescript";

/** A definition's file, the line of its name from 0, and that name where it has one. */
export type Place = [path: string, line: number, name: string];

export interface Call {
  path: string;
  /** Where the callee's last name ends. */
  line: number;
  end: number;
  definitions: Place[];
  /** Where the callee is a variable, the function that it holds. */
  alternatives?: Place[];
}

interface Oracle {
  grammars: string[];
  ask(root: string, paths: string[], most: number): Promise<Call[]>;
}

function typescript(root: string, paths: string[]): Promise<Call[]> {
  const { config = {} } = ts.readConfigFile(`${root}/tsconfig.json`, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(paths, { ...options, allowJs: true, types: [] });
  const checker = program.getTypeChecker();
  const placeOf = (declaration: ts.Declaration): Place => {
    const name = ts.getNameOfDeclaration(declaration);
    const file = declaration.getSourceFile();
    return [
      file.fileName,
      file.getLineAndCharacterOfPosition((name ?? declaration).getStart()).line,
      name?.getText() ?? "",
    ];
  };
  const calls: Call[] = [];
  const visit = (node: ts.Node): void => {
    ts.forEachChild(node, visit);
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    const written = ts.isMemberName(name) && checker.getSymbolAtLocation(name);
    if (!written) return;
    const symbol = written.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(written) : written;
    const isVariable = symbol.flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Property);
    const held = isVariable ? checker.getTypeAtLocation(name).getSymbol()?.declarations : [];
    const file = node.getSourceFile();
    const { line, character: end } = file.getLineAndCharacterOfPosition(name.end);
    const definitions = symbol.declarations?.map(placeOf) ?? [];
    calls.push({ path: file.fileName, line, end, definitions, alternatives: held?.map(placeOf) });
  };
  for (const path of paths) visit(program.getSourceFile(path)!);
  return Promise.resolve(calls);
}

/** A program that takes the root and the most calls to sample, reads paths, and prints a call on each line. */
function program(script: string, command: string, ...args: string[]): Oracle["ask"] {
  return async (root, paths, most) => {
    const all = [...args, fileURLToPath(new URL(script, import.meta.url)), root, `${most}`];
    const child = new Deno.Command(command, { args: all, stdin: "piped", stdout: "piped" }).spawn();
    await new Blob([paths.join("\n")]).stream().pipeTo(child.stdin);
    return (await new Response(child.stdout).text()).trim().split("\n").map((line) => JSON.parse(line));
  };
}

export const ORACLES: Record<string, Oracle> = {
  typescript: { grammars: ["typescript", "tsx", "javascript"], ask: typescript },
  python: { grammars: ["python"], ask: program("calls.py", Deno.env.get("PYTHON") ?? "python3") },
  go: { grammars: ["go"], ask: program("calls.go", "go", "run") },
  java: { grammars: ["java"], ask: program("Calls.java", "java") },
};
