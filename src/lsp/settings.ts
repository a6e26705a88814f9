import type { Editor } from "./editor.ts";

const SECTION = "shadow";
/** How long to wait for the editor's settings before showing notes without them. */
const PATIENCE_MS = 500;

/** The editor's `shadow` section. It may come with `initialize`, with each change, or only when it is asked for. */
export class EditorSettings {
  current: Promise<unknown>;
  #initial: unknown;
  #known: unknown;

  constructor(private editor: Editor, initializationOptions: unknown, private onChange: () => void) {
    this.#known = this.#initial = sectionOf(initializationOptions) ?? initializationOptions;
    this.current = Promise.resolve(this.#known);
  }

  /** Call once the editor takes requests. */
  start(): void {
    const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    this.current = Promise.race([this.changed(null), patience]).then(() => this.#known);
  }

  async changed(settings: unknown): Promise<void> {
    const canPull = this.editor.capabilities.workspace?.configuration;
    if (settings === null && !canPull) return;
    const pull = () => this.editor.connection.workspace.getConfiguration(SECTION).catch(() => null);
    const section = sectionOf(settings) ?? (canPull ? await pull() : null) ?? this.#initial;
    if (JSON.stringify(section ?? {}) === JSON.stringify(this.#known ?? {})) return;
    this.current = Promise.resolve(this.#known = section);
    this.onChange();
  }
}

function sectionOf(settings: unknown): unknown {
  return typeof settings === "object" && settings !== null ? Reflect.get(settings, SECTION) : undefined;
}
