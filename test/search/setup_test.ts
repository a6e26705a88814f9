import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import {
  assertFindsByMeaning,
  MODEL,
  repoWithModel,
  repoWithoutModel,
  searched,
  SYMPTOM,
  testWithModel,
} from "./support.ts";

/** A mirror of Hugging Face on loopback. `alter` may spoil what it sends. */
function hub() {
  const state = { asked: [], alter: (bytes) => new Response(bytes) };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    state.asked.push(basename(url));
    return state.alter(Deno.readFileSync(join(MODEL, url.endsWith(".onnx") ? "model.onnx" : "tokenizer.json")));
  });
  const env = { HF_ENDPOINT: `http://127.0.0.1:${server.addr.port}/`, NO_PROXY: "127.0.0.1" };
  return Object.assign(state, { env, [Symbol.asyncDispose]: () => server.shutdown() });
}

Deno.test("without the model, search compares words and says nothing of it", async () => {
  using repo = repoWithoutModel();
  assert.deepEqual(await searched(repo, SYMPTOM), { texts: [], stderr: "" });
  assert(!existsSync(repo.data));
  assert.match((await repo.run(["setup", "git", "--model", "."])).stderr, /--model is for `shadow-ls setup search`/);
});

testWithModel([], "setup search downloads the model once, takes no wrong bytes, and removes all again", async () => {
  using repo = repoWithoutModel();
  await using mirror = hub();
  const setUp = (...flags) => repo.run(["setup", "search", ...flags], { env: mirror.env });
  assert.match((await setUp("--dry-run")).stdout, /Would have created .*search-model/);
  assert.deepEqual(mirror.asked, []);

  const whole = mirror.alter;
  for (
    const [alter, said] of [[() => new Response("", { status: 403 }), /403/], [
      (bytes) => whole(bytes.slice(1)),
      /checksum/,
    ]]
  ) {
    mirror.alter = alter;
    const { code, stderr } = await setUp();
    assert.deepEqual([code, said.test(stderr), /--model FOLDER/.test(stderr)], [2, true, true], stderr);
    assert(!existsSync(repo.data));
  }

  Object.assign(mirror, { alter: whole, asked: [] });
  assert.match((await setUp()).stdout, /5 notes here can be found by meaning/);
  assert.match((await setUp()).stdout, /Nothing to change/);
  assert.deepEqual(mirror.asked, ["tokenizer.json", "model_quantized.onnx"]);
  await assertFindsByMeaning(repo);
  assert.match((await repo.run(["doctor"])).stdout, /search +by meaning, .* read 5 of 5 notes/);

  await setUp("--remove");
  assert.deepEqual(readdirSync(repo.data), []);
  assert.deepEqual(await searched(repo, SYMPTOM), { texts: [], stderr: "" });
});

testWithModel([], "setup search takes a model from a folder, and a bad one replaces nothing", async () => {
  using repo = repoWithModel();
  const folder = join(repo.base, "my model");
  const setUp = () => repo.run(["setup", "search", "--model", "../my model"]);
  assert.match((await setUp()).stderr, /my model is no folder/);
  cpSync(join(MODEL, "tokenizer.json"), join(folder, "tokenizer.json"));
  assert.match((await setUp()).stderr, /has no onnx\/model_quantized.onnx or/);
  // What a clone without Git LFS has.
  Deno.writeTextFileSync(join(folder, "model.onnx"), "version https://git-lfs.github.com/spec/v1\nsize 22972370\n");
  assert.match((await setUp()).stderr, /Git LFS/);
  Deno.writeTextFileSync(join(folder, "model.onnx"), "no model");
  assert.match((await setUp()).stderr, /my model cannot be used/);
  assert.deepEqual(readdirSync(repo.data), ["search-model"]);
  await assertFindsByMeaning(repo);

  Deno.removeSync(repo.data, { recursive: true });
  cpSync(join(MODEL, "model.onnx"), join(folder, "onnx/model_quantized.onnx"));
  assert.match((await setUp()).stdout, /found by meaning, with .*my model/);
  Deno.removeSync(folder, { recursive: true });
  await assertFindsByMeaning(repo);
});
