import { fileURLToPath, pathToFileURL } from "node:url";

/** The path that a URI names, in any editor's spelling. Null for other schemes, and for `file://`, an unnamed buffer. */
export function pathOfUri(uri: string): string | null {
  try {
    const path = fileURLToPath(uri).replace(/\/+$/, "");
    return path === "" || path.includes("\0") ? null : path;
  } catch {
    return null;
  }
}

export function uriOfPath(path: string): string {
  return pathToFileURL(path).href;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
