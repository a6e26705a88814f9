/** The client side of the Agent Client Protocol, for every agent that speaks it. */
import * as acp from "@agentclientprotocol/sdk";
import { z } from "zod";
import { messageOf } from "../../errors.ts";
import { DreamerUnavailable } from "../errors.ts";
import { AgentFailure } from "./failure.ts";
import { pathsOf } from "./permissions.ts";
import type { Conversation } from "./types.ts";

const AUTHENTICATION_REQUIRED = -32000;
/** Some agents start in a mode where a model approves tools. In these, we do. */
const ASKING_MODES = ["workspace-write", "default"];
/** Within our sandbox, Codex has no need of its own. */
const SANDBOXED_MODES = ["agent-full-access", ...ASKING_MODES];

const usageSchema = z.object({
  usage: z.object({ totalTokens: z.number(), inputTokens: z.number(), outputTokens: z.number() }).partial(),
});
const codexFailure = z.object({ codex: z.object({ threadStatus: z.object({ type: z.literal("systemError") }) }) });

export async function talkAcp(conversation: Conversation): Promise<void> {
  const { process, worktree, sandboxed, tools, answered, nextMessage } = conversation;
  const session = new Session(conversation);
  const talk = async (agent: acp.ClientContext) => {
    const { agentCapabilities, agentInfo } = await agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    if (!agentCapabilities?.mcpCapabilities?.http) {
      throw new DreamerUnavailable(
        "This ACP agent cannot use MCP tools over HTTP, so it could never report; run it with --agent command instead.",
      );
    }
    const headers = [{ name: "Authorization", value: tools.authorization }];
    const server: acp.McpServer = { type: "http", name: tools.name, url: tools.url, headers };
    const { sessionId, modes } = await agent.request("session/new", { cwd: worktree, mcpServers: [server] });
    const modeId = (sandboxed ? SANDBOXED_MODES : ASKING_MODES)
      .find((id) => modes?.availableModes.some((mode) => mode.id === id));
    if (modeId && modeId !== modes?.currentModeId) await agent.request("session/set_mode", { sessionId, modeId });

    let text = nextMessage();
    while (text !== null) {
      const request: acp.PromptRequest = { sessionId, prompt: [{ type: "text", text }] };
      const response = await agent.request("session/prompt", request);
      // Updates that came just before the response are still being handed over.
      await new Promise((resolve) => setTimeout(resolve));
      session.endTurn(response, { cumulative: agentInfo?.name === "Copilot" });
      const refusal = session.takeRefusal();
      text = refusal && !answered() ? `That request was refused. ${refusal} Go on with the task.` : nextMessage();
    }
    session.close();
  };
  try {
    await acp.client({ name: "shadow-ls" })
      .onRequest("session/request_permission", ({ params }) => session.decide(params))
      .onNotification("session/update", ({ params }) => session.observe(params.update))
      .connectWith(acp.ndJsonStream(process.stdin, process.stdout), talk);
  } catch (error) {
    if (error instanceof DreamerUnavailable || error instanceof AgentFailure) throw error;
    // Anything else means that the connection broke, and what the program printed says more.
    if (!(error instanceof acp.RequestError)) throw new AgentFailure();
    const cause = error.code === AUTHENTICATION_REQUIRED && !/authentication required/i.test(error.message)
      ? "Authentication required: "
      : "";
    throw new AgentFailure(`${cause}${messageOf(error)} ${error.data ? JSON.stringify(error.data) : ""}`);
  }
}

/** Follows what the agent does, to log it, count it, and notice a failure that is passed off as the end of a turn. */
class Session {
  #calls = new Map<string, acp.ToolCallUpdate>();
  #words = "";
  #lastChunk = "";
  #failed = false;
  /** Of the latest request, and the latest of this turn. */
  #refusal: string | null = null;
  #turnRefusal: string | null = null;
  /** Tokens of finished turns, and our estimate for this one. */
  #settled = 0;
  #estimate = 0;
  #lastContext = 0;

  constructor(private conversation: Conversation) {}

  observe(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.#words += this.#lastChunk = update.content.text;
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.#calls.set(update.toolCallId, { ...this.#calls.get(update.toolCallId), ...update });
      if (update.sessionUpdate === "tool_call_update") return;
      this.#flush();
      this.#lastChunk = "";
      this.#lastContext = 0;
      this.conversation.log(`${update.title} ${update.rawInput ? JSON.stringify(update.rawInput) : ""}`);
    } else if (update.sessionUpdate === "usage_update") {
      // `used` is the context's size, which each model call pays for again. A retry repeats it at no cost.
      if (update.used !== this.#lastContext) this.#estimate += this.#lastContext = update.used;
      const costUsd = update.cost?.currency === "USD" ? update.cost.amount : undefined;
      this.conversation.spent({ tokens: this.#settled + this.#estimate, costUsd });
    } else if (codexFailure.safeParse(update._meta).success) this.#failed = true;
  }

  endTurn(response: acp.PromptResponse, { cumulative }: { cumulative: boolean }): void {
    const usage = usageSchema.safeParse(response).data?.usage;
    const reported = usage?.totalTokens ?? (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);
    this.#settled = reported && cumulative ? reported : this.#settled + (reported || this.#estimate);
    this.#estimate = this.#lastContext = 0;
    this.conversation.spent({ tokens: this.#settled });
    this.#flush();
    if (this.#failed || /^\s*Error: /.test(this.#lastChunk)) throw new AgentFailure(this.#lastChunk);
    // Codex often offers one way to refuse, and that cancels its turn.
    const cancelledFor = response.stopReason === "cancelled" ? this.#turnRefusal : null;
    this.#turnRefusal = null;
    if (cancelledFor) this.#refusal = cancelledFor;
    else if (response.stopReason !== "end_turn") throw new AgentFailure(`It stopped with "${response.stopReason}".`);
  }

  /** If the agent called no tool, its last message is the error. Otherwise that message may be about the project's own errors. */
  close(): void {
    if (this.#calls.size === 0 && this.#lastChunk.trim()) throw new AgentFailure(this.#lastChunk);
  }

  decide({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const { kind, title, rawInput, locations } = { ...this.#calls.get(toolCall.toolCallId), ...toolCall };
    const command = (rawInput as { command?: unknown } | undefined)?.command ?? (kind === "execute" && title);
    const refusal = this.#refusal = this.conversation.permit({
      command: command ? [command].flat().join(" ") : undefined,
      paths: [...(locations ?? []).map(({ path }) => path), ...pathsOf(rawInput)],
      writes: kind === "edit" || kind === "delete" || kind === "move",
    });
    this.#turnRefusal = refusal ?? this.#turnRefusal;
    // Never "always", which an agent may save in the user's settings.
    const option = options.find((option) => option.kind === (refusal ? "reject_once" : "allow_once"));
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  }

  /** The protocol gives a refusal no reason, and some agents end their turn at one. Those are told the reason and asked to go on. */
  takeRefusal(): string | null {
    const refusal = this.#refusal;
    this.#refusal = null;
    return refusal;
  }

  #flush(): void {
    if (this.#words.trim()) this.conversation.log(this.#words);
    this.#words = "";
  }
}
