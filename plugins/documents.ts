/** Markdown headings as symbols, so that a note on a design document follows its section. */
import type { Plugin } from "shadow-ls/plugin";

export default {
  name: "documents",
  extensions: [".md", ".markdown", ".mdx"],
  async outline({ text }) {
    // Deno would read the modules behind a literal `import()` at start-up.
    const reader: typeof import("./documents/sections.ts") = await import(
      import.meta.resolve("./documents/sections.ts")
    );
    return reader.sectionsOf(text);
  },
} satisfies Plugin;
