import { writeReport, type WrittenReport } from "../../report/mod.ts";
import { uriOfPath } from "../../uris.ts";
import type { Call } from "./call.ts";

export async function report({ editor, project }: Call): Promise<WrittenReport> {
  const written = await editor.withProgress(
    "Writing the report",
    ({ count }) => writeReport(project, undefined, count),
  );
  await editor.open(uriOfPath(written.file), { external: true });
  // There may be no browser, as over SSH, and not every editor admits that.
  editor.say(`The report is ${written.file}`);
  return written;
}
