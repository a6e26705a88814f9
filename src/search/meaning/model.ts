/** The model that `shadow-ls setup search` installed. */
import { userFolder } from "../../environment.ts";
import { UserError } from "../../errors.ts";
import { readIfThere, statOf } from "../../files.ts";
import { findPart, partFolder } from "../../parts.ts";

export interface ModelFiles {
  /** Holds `model.onnx` and `tokenizer.json`. */
  folder: string;
  /** A text's vector is the mean of its tokens' vectors, or that of the first. */
  pooling: "mean" | "first";
}

export interface Model extends ModelFiles {
  name: string;
  /** A hash of its files. */
  id: string;
  dimensions: number;
  /** The cosine that it gives to texts that have nothing to do with each other. */
  floor: number;
}

export const modelFolder = (): string => `${userFolder("data")}/search-model`;

/** Written last, so that a model without it is not whole. */
export const MANIFEST = "model.json";

/** Whether the user has asked for search by meaning, be it working or not. */
export const isMeaningWanted = (): boolean => Boolean(statOf(modelFolder()) ?? statOf(partFolder("search")));

/** Throws where a piece is missing. */
export function installedModel(): Model {
  const folder = modelFolder();
  if (!findPart("search")) throw new UserError(`its packages are not in ${partFolder("search")}`);
  try {
    const { name, id, pooling, dimensions, floor } = JSON.parse(readIfThere(`${folder}/${MANIFEST}`) ?? "");
    if (/^\w+$/.test(id) && dimensions > 0 && floor < 1) return { folder, name, id, pooling, dimensions, floor };
  } catch {
    // Said below.
  }
  throw new UserError(`the model in ${folder} is missing or damaged`);
}
