/**
 * A scripted model, speaking the streaming APIs of Anthropic, OpenAI (chat and responses) and Gemini.
 *
 * A script is a list of steps, one for each request that offers tools: `{ say }`, `{ tool, input }` or `{ status }`. A
 * `tool` is a pattern for the name of one that the agent offers. Codex offers MCP tools only after a search, so those
 * are called by `{ namespace, name, input }`. A `status` is an HTTP error, repeated for ever.
 * With `tokens`, Gemini is told that the request was that large.
 */
export const USAGE = { input: 1000, output: 50 };

/** Starts the model. Each request is logged with what the `watch` file held at that moment. */
export function serveModel(script, watch) {
  const requests = [];
  const steps = [...script];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    const dialect = Object.entries(DIALECTS).find(([ending]) => path.endsWith(ending))?.[1];
    // Gemini asks in this way for the summary that compacts a conversation.
    if (path.endsWith(":generateContent")) {
      return Response.json(DIALECTS[":streamGenerateContent"]({ say: "So far." })[0]);
    }
    if (!dialect || request.method !== "POST") return new Response("{}", { status: 404 });
    const body = await request.json();
    const tools = offered(body.tools ?? []);
    // Agents also ask for titles and summaries, without tools.
    if (tools.length === 0) return stream(dialect({ say: "Untitled" }, "aside", body.model));

    requests.push({ body: JSON.stringify(body), watched: watch && Deno.readTextFileSync(watch) });
    const step = (steps[0]?.status ? steps[0] : steps.shift()) ?? { say: "Done." };
    if (step.status) return Response.json({ error: ERRORS[step.status] }, { status: step.status });
    const tool = step.tool && tools.find(({ name }) => new RegExp(step.tool).test(name));
    if (step.tool && !tool) throw new Error(`No tool matches ${step.tool}: ${tools.map(({ name }) => name)}`);
    return stream(dialect({ ...step, ...tool }, `call_${requests.length}`, body.model));
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests };
}

const ERRORS = {
  401: { type: "authentication_error", message: "Invalid API key" },
  429: { type: "rate_limit_error", message: "Rate limit exceeded" },
};

function offered(tools, namespace) {
  return tools.flatMap((tool) =>
    tool.functionDeclarations ??
      (tool.type === "namespace" ? offered(tool.tools, tool.name) : { name: (tool.function ?? tool).name, namespace })
  ).map(({ name, namespace }) => ({ name, namespace }));
}

function stream(events) {
  const lines = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${
      typeof event === "string" ? event : JSON.stringify(event)
    }\n\n`
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

const DIALECTS = {
  "/v1/messages": ({ say, name, input }, id, model) => [
    {
      type: "message_start",
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model,
        content: [],
        usage: { input_tokens: USAGE.input, output_tokens: 1 },
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: name ? { type: "tool_use", id, name, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: name
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: say },
    },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: name ? "tool_use" : "end_turn" },
      usage: { output_tokens: USAGE.output },
    },
    { type: "message_stop" },
  ],

  "/chat/completions": ({ say, name, input }, id, model) => {
    const chunk = (rest) => ({ id, object: "chat.completion.chunk", created: 1, model, ...rest });
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    return [
      chunk({
        choices: [{ index: 0, delta: { role: "assistant", ...name ? { tool_calls: [call] } : { content: say } } }],
      }),
      chunk({
        choices: [{ index: 0, delta: {}, finish_reason: name ? "tool_calls" : "stop" }],
        usage: {
          prompt_tokens: USAGE.input,
          completion_tokens: USAGE.output,
          total_tokens: USAGE.input + USAGE.output,
        },
      }),
      "[DONE]",
    ];
  },

  "/v1/responses": ({ say, name, namespace, input }, id) => {
    const item = !name
      ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: say }] }
      : typeof input === "string"
      ? { type: "custom_tool_call", id, call_id: id, name, input }
      : { type: "function_call", id, call_id: id, name, namespace, arguments: JSON.stringify(input) };
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: USAGE.input + USAGE.output };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id, output: [item], usage } },
    ];
  },

  ":streamGenerateContent": ({ say, name, input, tokens = USAGE.input }) => [{
    candidates: [{
      content: { role: "model", parts: [name ? { functionCall: { name, args: input } } : { text: say }] },
      finishReason: "STOP",
    }],
    usageMetadata: {
      promptTokenCount: tokens,
      candidatesTokenCount: USAGE.output,
      totalTokenCount: tokens + USAGE.output,
    },
  }],
};
