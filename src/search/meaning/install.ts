/** Puts the runtime and a model in their places, and tries them. */
import { messageOf, UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { hash } from "../../hash.ts";
import { installPart, partFolder } from "../../parts.ts";
import { Embedder } from "./embedder.ts";
import { installedModel, MANIFEST, type Model, type ModelFiles, modelFolder } from "./model.ts";
import { fromFolder, sha256, type Source } from "./sources.ts";
import { likeness } from "./vectors.ts";

/** No two of these have to do with each other. */
const UNRELATED = [
  "The parser skips a comment at the end of a line.",
  "Prices are rounded down to whole cents.",
  "A closed socket is opened again after five seconds.",
  "The button stays grey until a picture is chosen.",
  "Leap years have one more day in the calendar.",
  "Only an administrator may invite new members.",
];
const SECOND_IN_OTHER_WORDS = "An amount of money loses its fractions of a penny.";

export function idOf({ weights, tokenizer, pooling }: Source): string {
  return hash(`${sha256(weights)} ${sha256(tokenizer)} ${pooling}`);
}

/** The installed model, once it has been seen to be whole and to run. */
export async function checkedModel(): Promise<Model> {
  const model = installedModel();
  if (idOf({ ...fromFolder(model.folder), pooling: model.pooling }) !== model.id) {
    throw new UserError(`the model in ${model.folder} is damaged`);
  }
  await measure(model);
  return model;
}

export async function runtimeLoads(): Promise<boolean> {
  await using embedder = new Embedder({ folder: modelFolder(), pooling: "mean" });
  return await embedder.embed([]).then(() => true, () => false);
}

export async function installRuntime(): Promise<void> {
  await installPart("search");
  // Three quarters of the package are builds for other systems.
  const builds = `${partFolder("search")}/node_modules/onnxruntime-node/bin/napi-v6`;
  for (const { name } of [...Deno.readDirSync(builds)]) {
    if (name !== Deno.build.os) Deno.removeSync(`${builds}/${name}`, { recursive: true });
  }
  if (await runtimeLoads()) return;
  Deno.removeSync(partFolder("search"), { recursive: true });
  throw new UserError("ONNX Runtime does not load here; it needs Linux with glibc, or a Mac with Apple silicon.");
}

/** The model that was there stays until the new one has run. */
export async function installModel(source: Source): Promise<void> {
  const { name, pooling } = source;
  const folder = `${modelFolder()}.${Deno.pid}`;
  Deno.mkdirSync(folder, { recursive: true });
  try {
    Deno.writeFileSync(`${folder}/model.onnx`, source.weights);
    Deno.writeFileSync(`${folder}/tokenizer.json`, source.tokenizer);
    const measured = await measure({ folder, pooling }).catch((error) => {
      throw new UserError(`${name} cannot be used, since ${messageOf(error)}; give a sentence-embedding model.`);
    });
    Deno.writeTextFileSync(`${folder}/${MANIFEST}`, JSON.stringify({ name, id: idOf(source), pooling, ...measured }));
    if (statOf(modelFolder())) Deno.removeSync(modelFolder(), { recursive: true });
    Deno.renameSync(folder, modelFolder());
  } finally {
    if (statOf(folder)) Deno.removeSync(folder, { recursive: true });
  }
}

async function measure(files: ModelFiles): Promise<Pick<Model, "dimensions" | "floor">> {
  await using embedder = new Embedder(files);
  const [reworded, ...others] = await embedder.embed([SECOND_IN_OTHER_WORDS, ...UNRELATED]);
  const cosine = (a: Int8Array, b: Int8Array) => likeness({ floor: 0 }, a, b);
  const cosines = others.flatMap((a, at) => others.slice(0, at).map((b) => cosine(a, b)));
  const floor = cosines.reduce((sum, each) => sum + each) / cosines.length;
  if (!(cosine(reworded, others[1]) > floor)) throw new UserError("the model does not tell meanings apart");
  return { dimensions: reworded.length, floor };
}
