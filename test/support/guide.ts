/** Follows a page of the manual as its reader would. */
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CHECKOUT } from "./repo.ts";

/**
 * A block that opens with a comment is that file, and a diff block edits the file that it names. In a console block,
 * each line after a command is part of its output. A last word in capitals there stands for the rest of the real line.
 */
export async function follow(page, cwd, env) {
  const text = Deno.readTextFileSync(`${CHECKOUT}/docs/${page}`);
  const words = new Map();
  let previous = cwd;
  for (const [, language, block] of text.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    const [first, ...lines] = block.split("\n");
    if (first.startsWith("// ")) {
      mkdirSync(dirname(resolve(cwd, first.slice(3))), { recursive: true });
      Deno.writeTextFileSync(resolve(cwd, first.slice(3)), block);
    } else if (language === "diff") {
      const file = resolve(cwd, first.slice(4));
      const side = (sign) => lines.filter((line) => line[0] === sign).map((line) => line.slice(1)).join("\n");
      assert.ok(Deno.readTextFileSync(file).includes(side("-")), block);
      Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replace(side("-"), () => side("+")));
    }
    for (const step of language === "console" ? block.split(/^\$ /m).slice(1) : []) {
      const [command, ...expected] = step.trim().split("\n");
      if (command.startsWith("cd ")) {
        const folder = command.slice(3);
        [previous, cwd] = [cwd, folder === "-" ? previous : resolve(cwd, words.get(folder) ?? folder)];
        continue;
      }
      const { code, output } = await shell(command, cwd, env);
      assert.equal(code, step.includes("\nshadow-ls: ") ? 2 : 0, `${command}\n${output}`);
      for (const line of expected) {
        const [, start = line, word] = /^(.*: )([A-Z]+)$/.exec(line) ?? [];
        assert.ok(output.includes(start), `${command}\n${output}`);
        if (word) words.set(word, output.split(start)[1].split("\n")[0]);
      }
    }
  }
}

export async function shell(command, cwd, env) {
  const { code, stdout } = await new Deno.Command("sh", { args: ["-c", `exec 2>&1; ${command}`], cwd, env }).output();
  return { code, output: new TextDecoder().decode(stdout) };
}
