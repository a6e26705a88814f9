import { lazy } from "../lazy.ts";
import type { Agent } from "./agent.ts";

/** Each is the default export of the file of that name. */
export const NAMES = ["claude", "copilot", "codex", "gemini", "cursor", "opencode"];

/** A hook loads only its own agent. */
export async function loadAgent(name: string): Promise<Agent> {
  return NAMES.includes(name) ? (await lazy<{ default: Agent }>(`./${name}.ts`, import.meta)).default : {};
}
