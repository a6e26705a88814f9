/** Where a model comes from: Hugging Face, or a folder. This is the only code of search that uses the network. */
import { createHash } from "node:crypto";
import { getCACertificates } from "node:tls";
import { messageOf, UserError } from "../../errors.ts";
import { readIfThere, statOf } from "../../files.ts";
import { decode } from "../../text.ts";
import type { ModelFiles } from "./model.ts";

export interface Source extends Pick<ModelFiles, "pooling"> {
  name: string;
  weights: Uint8Array;
  tokenizer: Uint8Array;
}

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";
const REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";
const WEIGHTS = {
  path: "onnx/model_quantized.onnx",
  bytes: 22_972_370,
  sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
const TOKENIZER = {
  path: "tokenizer.json",
  bytes: 711_661,
  sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};
/** Where a folder may have its weights, best first. */
const WEIGHTS_IN_FOLDER = [WEIGHTS.path, "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

export const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export function fromFolder(folder: string): Source {
  if (!statOf(folder)?.isDirectory) throw new UserError(`${folder} is no folder; give one that holds a model.`);
  const read = (paths: string[]) => {
    const path = paths.find((path) => statOf(`${folder}/${path}`)?.isFile);
    if (!path) {
      throw new UserError(`${folder} has no ${paths.join(" or ")}; give an ONNX model, such as ${DEFAULT_MODEL}.`);
    }
    const bytes = Deno.readFileSync(`${folder}/${path}`);
    if (!decode(bytes.subarray(0, 100)).startsWith("version https://git-lfs")) return bytes;
    throw new UserError(`${folder}/${path} is only a pointer of Git LFS; run \`git lfs pull\` there.`);
  };
  const usesFirst = /"pooling_mode_cls_token"\s*:\s*true/.test(readIfThere(`${folder}/1_Pooling/config.json`) ?? "");
  const files = { weights: read(WEIGHTS_IN_FOLDER), tokenizer: read([TOKENIZER.path]) };
  return { name: folder, pooling: usesFirst ? "first" : "mean", ...files };
}

export async function fromHub(progress: (done: number, total: number) => void): Promise<Source> {
  const tokenizer = await download(TOKENIZER, () => {});
  const weights = await download(
    WEIGHTS,
    (bytes) => progress(Math.round(bytes / 1e6), Math.round(WEIGHTS.bytes / 1e6)),
  );
  return { name: DEFAULT_MODEL, pooling: "mean", weights, tokenizer };
}

async function download(file: typeof WEIGHTS, progress: (bytes: number) => void): Promise<Uint8Array> {
  const hub = (Deno.env.get("HF_ENDPOINT") || "https://huggingface.co").replace(/\/+$/, "");
  const bytes = new Uint8Array(file.bytes);
  let length = 0;
  try {
    // Deno heeds the proxy variables and NODE_EXTRA_CA_CERTS by itself, but not the certificates that other tools use.
    const bundle = readIfThere(Deno.env.get("REQUESTS_CA_BUNDLE") ?? "");
    using client = Deno.createHttpClient({ caCerts: [...getCACertificates("system"), ...bundle ? [bundle] : []] });
    const response = await fetch(`${hub}/${DEFAULT_MODEL}/resolve/${REVISION}/${file.path}`, { client });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    for await (const chunk of response.body!) {
      if (length + chunk.length > bytes.length) throw new Error("it sent too much");
      bytes.set(chunk, length);
      progress(length += chunk.length);
    }
    if (sha256(bytes) !== file.sha256) throw new Error("its checksum is wrong");
    return bytes;
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error);
    const message = `${file.path} of ${DEFAULT_MODEL} could not be had from ${hub} (${reason}); ` +
      "try again, set HF_ENDPOINT to a mirror, or give a copy with --model FOLDER.";
    throw new UserError(message.replace(/(?<=\/\/)[^/\s]*@/g, ""));
  }
}
