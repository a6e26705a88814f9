/** What a change reaches, in the code and in the shadow. Finding that costs little more in a large project than in a small one. */
import { UserError } from "../errors.ts";
import { PACKAGES_FOLDER } from "../format/packages.ts";
import { DREAMS_FOLDER, holdsNotes, SHADOW_FOLDER, shadowPathOf, slugOfPath, sourceOf } from "../format/paths.ts";
import { statOf } from "../files.ts";
import { filesContaining } from "../git/grep.ts";
import { baseOf, type ChangedFiles, changedSince } from "../git/since.ts";
import type { Project } from "../notes/project.ts";
import { Referrers } from "../store/referrers.ts";
import type { Shadow } from "../store/shadow.ts";

export interface Scope extends ChangedFiles {
  /** Its `referrers` know only the notes that name a touched file. */
  project: Project;
  base: string;
  /** The shadow files that the change may have broken. */
  paths: string[];
}

/** Past this many names, reading every shadow file is quicker than a search for each. */
const MOST_NAMES = 200;

export async function scopeSince(project: Project, revision: string): Promise<Scope> {
  const { shadow, past } = project;
  if (!shadow.git) throw new UserError(`--since needs git, and ${shadow.root} is in no repository; leave it out.`);
  const base = await baseOf(shadow.git, revision);
  const [changed, isShared] = await Promise.all([changedSince(shadow.root, base), past.idAt(base, SHADOW_FOLDER)]);
  const all = [...new Set([...changed.touched.flatMap(({ was, now }) => [was, now ?? was]), ...changed.added])];
  const { inShadow = [], code = [] } = Object.groupBy(
    all,
    (file) => file.startsWith(`${SHADOW_FOLDER}/`) ? "inShadow" : "code",
  );
  const edited = inShadow.map((file) => file.slice(SHADOW_FOLDER.length + 1)).filter(holdsNotes);
  const gone = changed.touched.filter(({ was, now }) => was !== now).map(({ was }) => was).filter((file) =>
    code.includes(file)
  );
  // A cross-cutting note names a shadow's source, and a shadow names a cross-cutting note's own file.
  const ends = edited.flatMap((path) => slugOfPath(path) === null ? sourceOf(path) ?? [] : path);
  // Git cannot tell what has changed in a shadow that is kept out of it.
  if (!isShared || code.length + ends.length > MOST_NAMES) {
    return { ...changed, project, base, paths: shadow.notePaths() };
  }

  const [naming, affected] = await Promise.all([mentioning(shadow, code), mentioning(shadow, [...gone, ...ends])]);
  const referrers = new Referrers(shadow, false, naming.sort());
  const paths = [...new Set([...edited, ...affected, ...gone.map(shadowPathOf)])].filter((path) => shadow.info(path));
  return { ...changed, project: { ...project, referrers }, base, paths: paths.sort() };
}

/** The shadow files that may name any of some paths. */
async function mentioning(shadow: Shadow, paths: string[]): Promise<string[]> {
  if (paths.length === 0 || !shadow.exists()) return [];
  const places = [...Deno.readDirSync(shadow.folder)].map(({ name }) => name).filter((name) =>
    name !== "_meta" && name !== DREAMS_FOLDER
  );
  if (statOf(`${shadow.folder}/${PACKAGES_FOLDER}`)) places.push(PACKAGES_FOLDER);
  // A formatter may escape these characters, or break the line at a space.
  const surestPart = (path: string) => path.split(/[\s_*[\]]/).reduce((a, b) => b.length > a.length ? b : a);
  return (await filesContaining(shadow.folder, paths.map(surestPart), places)).filter(holdsNotes);
}
