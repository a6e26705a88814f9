/** What an agent's file declares, and the parts that most agents have copied from Claude Code. */

/** An agent leaves out the parts that it lacks. */
export interface Agent {
  program?: Program;
  dialect?: Dialect;
  layout?: Layout;
}

/** How a dream starts the agent. */
export interface Program {
  title: string;
  /** `file` means a prompt on stdin and an answer in a file. */
  protocol: "acp" | "stream-json" | "file";
  /** `--agent-command` takes its place. */
  command?: string;
  /** Its npm package. */
  install?: string;
  login?: string;
  env?: Record<string, string>;
  /** Paths in the home folder. The sandbox lets the agent write to its logins and state, and hides logins from probes. */
  logins?: string[];
  state?: string[];
  /** These stay read-only, since they name programs that the agent would later run outside any sandbox. */
  settings?: string[];
  /** The variable that moves its home. */
  homeVariable?: string;
  /** The variable that moves its temporary files, where `TMPDIR` does not. */
  temporaryVariable?: string;
  /** More folders that it writes to, as `VARIABLE` or `VARIABLE/folder`. They are made where the variable is set. */
  movedState?: string[];
}

export type Fields = Record<string, unknown>;

export interface Answer {
  text: string;
  /** The edit, or the turn's end, is refused with the text as the reason. Otherwise it is added to what the model sees. */
  deny: boolean;
}

/** How the agent's hook events and answers differ from Claude Code's. */
export interface Dialect {
  /** Gives an event the event names and fields of Claude Code. It leaves the events of other agents as they are. */
  translate?(event: Fields): Fields;
  /** `event` is as the agent sent it. No answer says "allow", which would overrule the user's own permission rules. */
  print(answer: Answer, event: Fields): object;
  /** Sends the agent back to work at the end of its turn. */
  printStop?(reason: string, event: Fields): object;
  /** What its transcript gains with each compaction, where no event says that one has happened. */
  compactionMark?: string;
  /** Names the agent that really sent an event, where others run this one's hooks too. */
  sender?(event: Fields): string | undefined;
  /** It can be refused an edit, but reads other text only once the edit is made. */
  readsAfterEdit?: boolean;
}

/** Where the agent looks for a repository's settings, and what `setup` puts there. */
export interface Layout {
  /** Any of these on PATH shows that the user has the agent. */
  programs: string[];
  hooksFile: string;
  /** Keys that the hooks file must have beside `hooks`. */
  hooksHeader?: Fields;
  /** Our entry in each event's list. */
  hooks: Record<string, object>;
  /** For an agent whose hooks are code: the whole hooks file. */
  plugin?: string;
  mcpFile: string;
  /** `mcpServers`, unless it says. */
  mcpKey?: string;
  server: object;
  instructionsFile: string;
  /**
   * Another agent's instructions, which this one reads only while it has none of its own. `include` is the line by which
   * its own file takes them in; with no such line, our block goes into that file instead.
   */
  fallback?: { file: string; include?: string };
  skillsFolder: string;
  /** What the agent asks of the user before it uses any of this. */
  approval: string;
}

export const SERVER = { command: "shadow-ls", args: ["mcp"] };
/** Above the hook's own limit, which starts only once Deno has. */
export const TIMEOUT_SECONDS = 5;

/** It succeeds in silence for a teammate without shadow-ls: Copilot would otherwise refuse all their edits. */
export function hookCommand(agent: string): string {
  return `shadow-ls hook ${agent} 2>/dev/null || true`;
}

export function hookGroup(agent: string, matcher?: string, timeout = TIMEOUT_SECONDS): object {
  return { ...matcher && { matcher }, hooks: [{ type: "command", command: hookCommand(agent), timeout }] };
}

export function answerFields({ text, deny }: Answer): object {
  return deny ? { permissionDecision: "deny", permissionDecisionReason: text } : { additionalContext: text };
}

export function stopAsClaude(reason: string): object {
  return { decision: "block", reason };
}

export function printAsClaude(answer: Answer, event: Fields): object {
  return { hookSpecificOutput: { hookEventName: event.hook_event_name, ...answerFields(answer) } };
}
