/** The flags of `dream` that only a terminal has. */
import { CAMPAIGN } from "../../ops/core/campaign.ts";
import type { Input } from "../../ops/core/input.ts";

export const TEMPORAL = {
  temporal: { value: "HOST:PORT", help: "Leave the dreams to workers, through this Temporal server" },
  taskQueue: { value: "NAME", help: "With --temporal: where workers are met (named after the git remote)" },
} as const;

export const RUN = {
  ...CAMPAIGN,
  detach: { help: "Run in the background" },
  format: { value: "FORMAT", choices: ["text", "github"], help: "github: print the new notes as annotations" },
  ...TEMPORAL,
} as const;

export const RESULT = {
  result: { value: "FILE", help: "finish: the dream's result as JSON, or - for stdin" },
} as const;

export const FOLLOW = { follow: { short: "f", help: "log: go on until the campaign ends" } } as const;

export type DreamFlags = Input<typeof RUN>;
