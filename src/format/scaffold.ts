import { IGNORE_PATH } from "./paths.ts";

/** A forge folds these away, so that a review shows the notes. */
const GENERATED = ["_meta/**", "/_index.md", "_dreams/_index.md", "_dreams/*/manifest.json", "_dreams/*/patch.diff"]
  .map((pattern) => `${pattern} linguist-generated`);

/**
 * What every shadow holds beside its notes. None of it varies, so two branches that each start a shadow merge cleanly.
 * Git falls back on its own merge where the `shadow` driver is not set up.
 */
export const SUPPORT_FILES: Record<string, string> = {
  ".gitattributes": `${GENERATED.join("\n")}
*.md merge=shadow
_meta/state.json merge=shadow
_meta/ledger/** merge=union
_dreams/*/report.md !merge
_dreams/*/patch.diff -text
`,
  // Prettier would turn `__init__` in a claim into `**init**`.
  ".prettierrc": `{ "requirePragma": true }\n`,
};

/** A `.gitattributes` from before the generated files were marked gets those lines; null where it needs none. */
export function withGeneratedMarks(attributes: string): string | null {
  if (/manifest\.json\s.*linguist-generated/.test(attributes)) return null;
  const end = attributes.includes("\r\n") ? "\r\n" : "\n";
  // The last line that matches wins, and that should be the user's.
  return GENERATED.join(end) + end + attributes;
}

/** Build output is named at the top only: it is usually git-ignored, and a tracked `src/build/` is source. */
export const DEFAULT_IGNORE = `# Files that get no shadow, written as in .gitignore. What git ignores gets none either.
node_modules/
vendor/
venv/
.venv/
__pycache__/
/build/
/dist/
/out/
/target/
*.min.js
package-lock.json
pnpm-lock.yaml
`;

export const NEW_SHADOW_FILES: Record<string, string> = { ...SUPPORT_FILES, [IGNORE_PATH]: DEFAULT_IGNORE };
