import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type Disposable, env, Uri } from "vscode";

/**
 * In a remote window or in code-server, the browser cannot read our files. So a report is served on loopback, which
 * VS Code forwards, at an address that cannot be guessed. A webview would not do: it takes over the page's links.
 */
export class Reports implements Disposable {
  #server?: Promise<Server>;
  /** By a report's file, its secret. */
  #secrets = new Map<string, string>();

  async open({ fsPath }: Uri): Promise<boolean> {
    if (!this.#secrets.has(fsPath)) this.#secrets.set(fsPath, randomUUID());
    const { port } = (await (this.#server ??= this.#listen())).address() as AddressInfo;
    // code-server forwards an address without its path.
    const forwarded = await env.asExternalUri(Uri.parse(`http://127.0.0.1:${port}/`));
    return await env.openExternal(Uri.joinPath(forwarded, this.#secrets.get(fsPath)!));
  }

  dispose(): void {
    this.#server?.then((server) => server.close());
  }

  async #listen(): Promise<Server> {
    const server = createServer(async ({ url }, response) => {
      const file = [...this.#secrets].find(([, secret]) => url === `/${secret}`)
        ?.[0];
      const page = file && await readFile(file).catch(() => null);
      response.writeHead(page ? 200 : 404, { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" });
      response.end(page || "Run “Shadow: Open the Report” again.");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server;
  }
}
