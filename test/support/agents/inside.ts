/** Runs within the harness's namespace: starts the scripted model, points every agent at it, and runs one command. */
import { mkdirSync } from "node:fs";
import { serveModel } from "./model.ts";

const { command, script, watch, login } = await new Response(Deno.stdin.readable).json();
const { url, requests } = serveModel(script, watch);

const env = {
  ANTHROPIC_BASE_URL: url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  ...login && {
    ANTHROPIC_API_KEY: "dummy",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: Deno.env.get("COPILOT_MODEL") ?? "scripted",
    COPILOT_OFFLINE: "true",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "dummy",
    GEMINI_MODEL: "gemini-2.5-pro",
    SCRIPTED_KEY: "dummy",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "scripted/model",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: "dummy" },
          models: { model: { limit: { context: 100_000, output: 4_000 } } },
        },
      },
    }),
  },
};

function configure(folder, file, text) {
  mkdirSync(`${Deno.env.get("HOME")}/${folder}`, { recursive: true });
  Deno.writeTextFileSync(`${Deno.env.get("HOME")}/${folder}/${file}`, text);
}
configure(".gemini", "settings.json", JSON.stringify({ security: { auth: { selectedType: "gemini-api-key" } } }));
configure(
  ".codex",
  "config.toml",
  `model = "gpt-5.4"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\n` +
    `base_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"\n` +
    `[projects.${JSON.stringify(Deno.cwd())}]\ntrust_level = "trusted"\n`,
);

const { code, stdout, stderr } = await new Deno.Command(command[0], { args: command.slice(1), env }).output();
const decode = (bytes) => new TextDecoder().decode(bytes);
console.log(JSON.stringify({ code, stdout: decode(stdout), stderr: decode(stderr), requests }));
Deno.exit();
