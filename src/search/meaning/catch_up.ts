/** Makes a shadow's missing vectors, as a process of its own that gives way to others. */
import { getPriority, setPriority } from "node:os";
import { openProject } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import { Meaning } from "./meaning.ts";

// Any lower, and it would never end on a busy machine.
setPriority(Math.max(getPriority(), 5));
const project = await openProject(new Shadow(Deno.args[0]), { interactive: true });
await Meaning.use(project, (meaning) => meaning.catchUp());
await project.close();
