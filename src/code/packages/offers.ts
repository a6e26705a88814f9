/** The packages that a repository offers to others. */
import { familyOf } from "../../languages.ts";
import type { Shadow } from "../../store/shadow.ts";
import { crateName } from "./cargo.ts";
import { infoOf, namesIn, readManifest, tomlValue } from "./manifests.ts";
import { foldersDown } from "./mod.ts";
import { packageJsonIn } from "./npm.ts";

export interface Offer {
  /** As it is imported. */
  name: string;
  family: "javascript" | "python" | "go" | "rust" | "java";
  /** The absolute path of its project's folder, and of the folder or file that holds its code. */
  project: string;
  code: string;
}

const NOT_IMPORTED = /^(?:tests?|test_.*|conftest|setup|docs?|examples?|scripts|src|__.*)$/;

export function offersOf(shadow: Shadow): Offer[] {
  return [shadow.root, ...foldersDown(shadow)].flatMap((project) => {
    const offer = (family: Offer["family"], name?: string | null, code = project): Offer[] =>
      name ? [{ name, family, project, code }] : [];
    const javaRoot = [`${project}/src/main/java`, `${project}/src`].find(infoOf);
    return [
      ...offer("javascript", packageJsonIn(project)?.name),
      ...offer("go", readManifest(`${project}/go.mod`, parseModuleName)),
      ...offer("rust", readManifest(`${project}/Cargo.toml`, parseCrateName)),
      ...[project, `${project}/src`].flatMap((folder) =>
        modulesIn(folder).flatMap((entry) => offer("python", entry.replace(/\.py$/, ""), `${folder}/${entry}`))
      ),
      ...javaRoot
        ? javaPackagesIn(javaRoot).flatMap((path) => offer("java", path.replaceAll("/", "."), `${javaRoot}/${path}`))
        : [],
    ];
  });
}

function parseModuleName(text: string): string | undefined {
  return /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
}

function parseCrateName(text: string): string {
  const nameIn = (table: string) =>
    tomlValue(text.split(/^\[/m).find((part) => part.startsWith(`${table}]`)) ?? "", "name");
  return crateName(nameIn("lib") ?? nameIn("package") ?? "");
}

function modulesIn(folder: string): string[] {
  const isPython = (name: string) => name.endsWith(".py");
  return namesIn(folder).filter((name) =>
    /^\w+(?:\.py)?$/.test(name) && !NOT_IMPORTED.test(name.replace(/\.py$/, "")) &&
    (isPython(name) || namesIn(`${folder}/${name}`).some(isPython))
  );
}

/** The outermost folders that hold classes, a few levels deep. */
function javaPackagesIn(root: string, path = ""): string[] {
  const names = namesIn(`${root}/${path}`);
  if (path && names.some((name) => name.endsWith(".java"))) return [path.slice(0, -1)];
  const inner = path.split("/").length > 6 ? [] : names.filter((name) => /^[a-z]\w*$/.test(name));
  return inner.slice(0, 20).flatMap((name) => javaPackagesIn(root, `${path}${name}/`));
}

/** Whether an import, such as `glaze.mix` or `@pottery/glaze/mix`, is of the offered package. */
export function isImportOf({ name, family }: Offer, imported: string): boolean {
  const separator = family === "javascript" || family === "go" ? "/" : ".";
  return (imported + separator).startsWith(name + separator);
}

/** The offer that a source file, given by its absolute path, is part of. */
export function offerWith(offers: Offer[], path: string): Offer | undefined {
  const holders = offers.filter(({ family, code }) => familyOf(path) === family && `${path}/`.startsWith(`${code}/`));
  return holders.sort((a, b) => b.code.length - a.code.length)[0];
}
