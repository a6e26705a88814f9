/** Every command, and the file beside this one that exports a function of its name. */
export const COMMANDS = {
  record: "record.ts",
  confirm: "correct.ts",
  refute: "correct.ts",
  resolve: "correct.ts",
  forget: "correct.ts",
  dismiss: "look.ts",
  open: "look.ts",
  move: "upkeep.ts",
  init: "upkeep.ts",
  update: "upkeep.ts",
  merge: "meditate.ts",
  meditate: "meditate.ts",
  dream: "dream.ts",
  dreamStatus: "dream.ts",
  dreamCancel: "dream.ts",
  reconcile: "reconcile.ts",
  receipt: "receipt.ts",
  verify: "verify.ts",
  report: "report.ts",
  run: "plugins.ts",
} as const;

export type CommandName = keyof typeof COMMANDS;

export const PREFIX = "shadow.";
