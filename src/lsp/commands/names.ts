import { operationsOf } from "../../ops/core/table.ts";

/**
 * The commands that need the cursor, a draft or a window, and the file beside this one that exports a function of each
 * one's name. Any other is its operation, called as it is.
 */
export const HANDLERS: Record<string, string> = {
  record: "record.ts",
  dismiss: "look.ts",
  open: "look.ts",
  more: "more.ts",
  review: "review.ts",
  receipt: "receipt.ts",
  commit: "commit.ts",
  openTest: "gap.ts",
  showChange: "gap.ts",
  move: "adapters.ts",
  merge: "adapters.ts",
  verify: "adapters.ts",
  report: "adapters.ts",
  run: "adapters.ts",
  dream: "dream.ts",
  dreamStatus: "dream.ts",
  dreamCancel: "dream.ts",
  fix: "fix.ts",
  applyFix: "fix.ts",
};

export const COMMANDS = Object.keys({ ...operationsOf("editor"), ...HANDLERS });

export const PREFIX = "shadow.";
