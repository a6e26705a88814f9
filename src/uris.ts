import { normalize } from "node:path";
import { URI } from "vscode-uri";

const LOCAL_FILE = /^file:(?:\/\/(?:localhost)?)?\/(?!\/)/i;

/** The path that a URI names, in any editor's spelling. Null for other schemes and hosts, and for an unnamed buffer. */
export function pathOfUri(uri: string): string | null {
  // The library would take a bare path for a file URI, and let a broken escape through.
  if (!LOCAL_FILE.test(uri) || /%(?![\da-f]{2})/i.test(uri)) return null;
  const path = normalize(URI.parse(uri).path).replace(/\/$/, "");
  return path === "" || path.includes("\0") ? null : path;
}

export function uriOfPath(path: string): string {
  return URI.file(path.toWellFormed()).toString();
}

/** A relative path as a URI reference. The folder put before it keeps a name like `C:` from being taken for a drive. */
export function relativeUriOf(file: string): string {
  return uriOfPath(`/_/${file}`).slice("file:///_/".length);
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
