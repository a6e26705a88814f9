/** `setup temporal`: installs an opt-in part. */
import { statOf } from "../../files.ts";
import { findPart, installPart, partFolder } from "../../parts.ts";
import type { SetUp } from "./target.ts";

export const setUp: SetUp = async (_context, part, { dryRun, remove }) => {
  const file = partFolder(part);
  if (remove ? !statOf(file) : findPart(part)) return { changes: [], notes: [] };
  if (!dryRun) await (remove ? Deno.remove(file, { recursive: true }) : installPart(part));
  return { changes: [{ file, action: remove ? "removed" : "created" }], notes: [] };
};
