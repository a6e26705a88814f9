/** Redacts credentials, as secretlint finds them, before anything is stored. */
import type { Plugin } from "shadow-ls/plugin";

/** Every secret that is found has one of these. Most notes have none, and so need not wait for secretlint to load. */
const SUSPECT = /[\w+/=.-]{20}|:[^\s:@]{1,256}@|_authToken=/;

async function redact(text: string): Promise<string> {
  if (!SUSPECT.test(text)) return text;
  // Deno would read the modules behind a literal `import()` at start-up.
  const scanner: typeof import("./secrets/scan.ts") = await import(import.meta.resolve("./secrets/scan.ts"));
  return await scanner.redact(text);
}

export default {
  name: "secrets",
  redact,
  beforeRecord: async (discovery) => ({ ...discovery, text: await redact(discovery.text) }),
} satisfies Plugin;
