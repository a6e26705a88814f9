import { Context } from "../../ops/core/context.ts";
import renameFiles from "../../ops/rename_files.ts";
import type { Session } from "../session.ts";

/** The editor has renamed files or folders, and their shadows follow. Paths are absolute. */
export async function followRenames(session: Session, renames: { from: string; to: string }[]): Promise<void> {
  for (const [served, here] of Map.groupBy(renames, ({ from }) => session.workspace.shadowOf(from))) {
    const context = Context.within(await served.project, "person");
    await renameFiles.run(context, { from: here.map(({ from }) => from), to: here.map(({ to }) => to) });
    await session.refresh(served);
  }
}
