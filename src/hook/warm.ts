/** Fills the caches that a hook ran out of time for. It runs alone, and starts no git, which may be what hung. */
import { openProject } from "../notes/project.ts";
import { NoteIndex } from "../search/index.ts";
import { Shadow } from "../store/shadow.ts";
import { digestOf } from "./digest.ts";

const [folder, file] = Deno.args;
const shadow = Shadow.around(folder, folder);
if (!shadow.exists()) Deno.exit();
Deno.mkdirSync(shadow.stateFolder, { recursive: true });
using lock = Deno.openSync(`${shadow.stateFolder}/warming`, { write: true, create: true });
if (lock.tryLockSync(true)) {
  const project = await openProject(shadow, { interactive: true });
  if (file === undefined) NoteIndex.use(project, () => {});
  else if (digestOf(project, file).all.length > 0) await project.sources.saved(file)?.outline();
  await project.close();
}
