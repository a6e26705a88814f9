"""Where jedi says that a seeded sample of calls lead."""
import ast, json, random, sys
import jedi

root, most = sys.argv[1], int(sys.argv[2])
project = jedi.Project(root, added_sys_path=[f"{root}/src"])
calls = []
for path in sys.stdin.read().split("\n"):
    try:
        text = open(path, encoding="utf-8").read()
        tree = ast.parse(text)
    except (SyntaxError, UnicodeError):
        continue
    lines = text.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            line = node.func.end_lineno
            calls.append((path, line, lines[line - 1].encode()[: node.func.end_col_offset].decode()))


def places(names):
    return [[str(name.module_path), (name.line or 1) - 1, name.name] for name in names]


script = None
for path, line, before in sorted(random.Random(1).sample(calls, min(most, len(calls)))):
    if not script or str(script.path) != path:
        script = jedi.Script(path=path, project=project)
    try:
        found = script.goto(line, len(before) - 1, follow_imports=True)
        held = script.infer(line, len(before) - 1) if any(name.type == "statement" for name in found) else []
    except Exception:
        continue
    end = len(before.encode("utf-16-le")) // 2
    print(json.dumps({"path": path, "line": line - 1, "end": end, "definitions": places(found), "alternatives": places(held)}))
