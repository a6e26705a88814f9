/** Every command, and the file beside this one that exports a function of its name. */
export const COMMANDS = {
  record: "record.ts",
  confirm: "correct.ts",
  refute: "correct.ts",
  resolve: "correct.ts",
  forget: "correct.ts",
  dismiss: "look.ts",
  open: "look.ts",
  run: "plugins.ts",
} as const;

export type CommandName = keyof typeof COMMANDS;

export const PREFIX = "shadow.";
