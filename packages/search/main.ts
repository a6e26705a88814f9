/** Turns texts into vectors, for `src/search/meaning/embedder.ts`. It ends when its input does. */
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import process from "node:process";
import { createInterface } from "node:readline";
import type * as Runtime from "onnxruntime-node";
import { begun, messageOf } from "../../src/errors.ts";
import { needPart } from "../../src/parts.ts";
import type { Answer } from "../../src/search/meaning/embedder.ts";

interface Tokenizers {
  Tokenizer: new (description: object, settings: object) => { encode(text: string): { ids: number[] } };
}

const MOST_TOKENS = 256;

const [folder, pooling] = Deno.args;
const answer = (value: Answer) => console.log(JSON.stringify(value));

type Embed = (text: string) => Promise<number[]>;

async function load({ InferenceSession, Tensor }: typeof Runtime, { Tokenizer }: Tokenizers): Promise<Embed> {
  const tokenizer = new Tokenizer(JSON.parse(Deno.readTextFileSync(`${folder}/tokenizer.json`)), {});
  const session = await InferenceSession.create(`${folder}/model.onnx`, {
    // Half of the machine is left to the user, and a short text keeps no more threads busy.
    intraOpNumThreads: Math.min(4, Math.ceil(availableParallelism() / 2)),
  });
  // One text at a time: in a batch, a quantized model gives a text a vector that depends on the others.
  return async (text) => {
    const { ids: all } = tokenizer.encode(text);
    const ids = all.length > MOST_TOKENS ? [...all.slice(0, MOST_TOKENS - 1), all.at(-1)!] : all;
    const inputs: Record<string, number[]> = {
      input_ids: ids,
      attention_mask: ids.map(() => 1),
      token_type_ids: ids.map(() => 0),
    };
    const tensorOf = (name: string) => new Tensor("int64", BigInt64Array.from(inputs[name], BigInt), [1, ids.length]);
    const outputs = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, tensorOf(name)])));
    const { data, dims } = outputs[session.outputNames[0]];
    return pooled(data as Float32Array, dims.at(-1)!);
  };
}

/** Only a vector's direction counts, so it is scaled to fit a byte for each number. */
function pooled(tokens: Float32Array, dimensions: number): number[] {
  const sum = new Float64Array(dimensions);
  const end = pooling === "first" ? dimensions : tokens.length;
  for (let at = 0; at < end; at++) sum[at % dimensions] += tokens[at];
  const scale = 127 / Math.max(...sum.map(Math.abs));
  return Array.from(sum, (value) => Math.round(value * scale));
}

try {
  const require = createRequire(`${needPart("search")}/package.json`);
  // A request for no texts shows that the packages load, whatever the state of the model.
  const embed = begun(load(require("onnxruntime-node"), require("@huggingface/tokenizers")));
  for await (const line of createInterface({ input: process.stdin })) {
    const vectors: number[][] = [];
    for (const text of JSON.parse(line)) vectors.push(await (await embed)(text));
    answer({ vectors });
  }
} catch (error) {
  answer({ problem: messageOf(error).split("\n")[0] });
}
