/** Every file that an operation writes at a path that the user gives goes through here. */
import { dirname, resolve } from "node:path";
import { messageOf, UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { decode } from "../../text.ts";
import type { Context } from "./context.ts";

const HEAD_BYTES = 4096;

export interface Output {
  /** Absolute. */
  file: string;
  write(text: string): void;
}

/** Refuses, before any work is done, to replace a file unless it is empty or `isOurs` knows it by its first lines. */
export function openOutput({ cwd }: Context, path: string, isOurs: (head: string) => boolean): Output {
  if (path === "" || path === "-") throw new UserError("The result goes to a file; name one after -o.");
  const file = resolve(cwd, path);
  const info = statOf(file);
  if (info?.isDirectory) throw new UserError(`${file} is a folder; name a file.`);
  if (info?.isFile && info.size > 0 && !isOurs(headOf(file))) {
    throw new UserError(
      `${file} is there already, and this command did not write it; delete it, or name another file.`,
    );
  }
  return {
    file,
    write(text) {
      try {
        Deno.mkdirSync(dirname(file), { recursive: true });
        Deno.writeTextFileSync(file, text);
      } catch (error) {
        throw new UserError(`${file} cannot be written (${messageOf(error)}); name another file.`, { cause: error });
      }
    },
  };
}

export function headOf(path: string): string {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(HEAD_BYTES);
  return decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
}
