/** A linked shadow's notes on its own code, which count here where we import that code as a package. */
import { definitionsOf } from "../../code/packages/definition.ts";
import { infoOf } from "../../code/packages/manifests.ts";
import { isImportOf, type Offer, offersOf, offerWith } from "../../code/packages/offers.ts";
import { type Defined, type Imported, printTarget } from "../../code/uses/types.ts";
import { parentOf } from "../../files.ts";
import { isOnPackage } from "../../format/packages.ts";
import { sourceOf } from "../../format/paths.ts";
import { filesMatching } from "../../git/grep.ts";
import { familyOf } from "../../languages.ts";
import { Memo } from "../../memo.ts";
import { storedOn } from "../find.ts";
import type { Project } from "../project.ts";
import { placesOf, type StoredNote } from "../stored.ts";
import { foreignCode, type LinkedProject, period } from "./open.ts";

const offers = new Memo<Offer[]>(100);
const exported = new Memo<Promise<Defined[]>>(500);
const sites = new Memo<ReturnType<typeof foreignCode>>(10);

function offered({ link: { name, scope, folder }, shadow }: LinkedProject): Offer[] {
  return offers.get(`${scope} ${name} ${folder}`, scope === "installed" ? "" : period(), () => {
    if (scope !== "installed") return offersOf(shadow);
    if (folder.endsWith(`/site-packages/${name}`)) {
      return [{ name, family: "python", project: parentOf(folder)!, code: folder }];
    }
    const family = folder.includes("/node_modules/") || infoOf(`${folder}/package.json`) && !name.includes(".")
      ? "javascript"
      : infoOf(`${folder}/Cargo.toml`)
      ? "rust"
      : "go";
    return [{ name, family, project: folder, code: folder }];
  });
}

/** The notes on the definition that an imported name leads to. */
export async function storedOnExport(linked: LinkedProject, used: Imported): Promise<StoredNote[]> {
  const { root } = linked.shadow;
  const notes: StoredNote[] = [];
  for (const offer of offered(linked).filter((offer) => isImportOf(offer, used.package))) {
    // A Python package imports itself by its name, which only the folder above it knows.
    const code = offer.project.length < root.length
      ? sites.get(offer.project, "", () => foreignCode(offer.project))
      : linked;
    const definitions = await exported.get(
      `${offer.code} ${printTarget(used)}`,
      period(),
      () => definitionsOf(code, offer, used),
    );
    for (const { file, symbol } of definitions) {
      const path = `${code.shadow.root}/${file}`;
      if (path.startsWith(`${root}/`)) {
        notes.push(...await storedOn(linked, { file: path.slice(root.length + 1), symbol }));
      }
    }
    if (notes.length === 0 && linked.link.scope === "installed") {
      notes.push(...onUnshipped(linked, definitions[0]?.symbol ?? used.symbol));
    }
  }
  return notes;
}

/** A package may ship what was built, and its notes on the source. Then a name counts if just one file has it. */
function onUnshipped({ shadow, files }: LinkedProject, symbol: string): StoredNote[] {
  const homes = shadow.notePaths().filter((path) =>
    sourceOf(path) !== null && files.read(path).headings.includes(symbol)
  );
  if (homes.length !== 1 || infoOf(`${shadow.root}/${sourceOf(homes[0])}`)) return [];
  return files.read(homes[0]).notes.filter(({ anchor }) => anchor!.symbol === symbol);
}

function offersWith(linked: LinkedProject, note: StoredNote): Offer[] {
  if (isOnPackage(note)) return [];
  const places = note.anchor ? [note.anchor] : placesOf(note);
  if (linked.link.scope === "installed") return places.length > 0 ? offered(linked) : [];
  return places.flatMap(({ file }) => offerWith(offered(linked), `${linked.shadow.root}/${file}`) ?? []);
}

/** All its notes on the code of one package. */
export function storedInExport(linked: LinkedProject, name: string): StoredNote[] {
  if (!offered(linked).some((offer) => offer.name === name)) return [];
  const all = linked.shadow.notePaths().flatMap((path) => linked.files.read(path).notes);
  return all.filter((note) => offersWith(linked, note).some((offer) => offer.name === name));
}

/** Leaves out the notes on code that the project does not import. */
export async function bearingOn(project: Project, linked: LinkedProject, notes: StoredNote[]): Promise<StoredNote[]> {
  const imported = new Set<Offer>();
  for (const offer of new Set(notes.flatMap((note) => offersWith(linked, note)))) {
    if (await isImportedBy(project, offer)) imported.add(offer);
  }
  return notes.filter((note) =>
    note.kind === "preference" || isOnPackage(note) || offersWith(linked, note).some((offer) => imported.has(offer))
  );
}

/** How a line imports NAME, as git's extended patterns spell it. */
const IMPORTS: Record<Offer["family"], string> = {
  javascript: `(from|import|require)[ (]*["']NAME["'/]`,
  python: "^[[:space:]]*(from|import) +([[:alnum:]_.]+ *, *)*NAME([^[:alnum:]_]|$)",
  go: `"NAME["/]`,
  rust: "(^|[^[:alnum:]_:])NAME::|(use|crate) +NAME[ ;]",
  java: "import +(static +)?NAME\\.",
};

async function isImportedBy({ shadow, warnOfGit }: Project, { name, family }: Offer): Promise<boolean> {
  const pattern = IMPORTS[family].replaceAll(
    "NAME",
    () => name.replace(/[\\.+*?()[\]{}|^$]/g, "\\$&").replace(/\s/g, ""),
  );
  const files = await filesMatching(shadow.root, pattern, shadow.git !== null).catch(warnOfGit);
  return files?.some((file) => familyOf(file) === family) ?? true;
}
