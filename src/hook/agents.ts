export { HOOK_AGENTS as AGENTS } from "../agents/mod.ts";
