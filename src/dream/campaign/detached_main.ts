/** The process of a detached campaign. Nobody reads its output: all that it has to say goes into the journal. */
import { messageOf } from "../../errors.ts";
import { openProject } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import type { Handover } from "./detach.ts";
import { Journal } from "./journal.ts";
import { runCampaign } from "./local.ts";

const { root, id, overrides, request }: Handover = await new Response(Deno.stdin.readable).json();
const shadow = new Shadow(root);
const journal = new Journal(shadow, id);
for (const name of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(name, () => journal.cancel());
try {
  const warn = (message: string) => journal.write({ type: "warned", message });
  const project = await openProject(shadow, { overrides, warn });
  await runCampaign(project, request, journal).finally(() => project.close());
} catch (error) {
  if (journal.state.status === "running") journal.write({ type: "closed", status: "failed", reason: messageOf(error) });
}
Deno.exit(0);
