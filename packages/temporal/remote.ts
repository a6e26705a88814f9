/** The git remote by which code and results travel. */
import { resolve } from "node:path";
import { messageOf, UserError } from "../../src/errors.ts";
import { realPathOf } from "../../src/files.ts";
import { currentBranch, pushRemote } from "../../src/git/refs.ts";
import { fetchBranches, remoteBranchesWith, remoteTips, remoteUrl } from "../../src/git/remote.ts";
import type { Shadow } from "../../src/store/shadow.ts";
import { workerQueue } from "./protocol.ts";

const ANSWER_MS = 8000;

/** One name for the ways in which clones write a repository's address: by ssh or https, with a login or without. */
export function repositoryAt(url: string, top: string): string {
  const [, host, path] = /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/]+?)(?::\d+)?\/(.*)$/.exec(url) ??
    /^(?!file:)(?:[^/]*@)?([^/:]+):\/?(.*)$/.exec(url) ?? [];
  const place = host ? `${host}/${path}`.toLowerCase() : realPathOf(resolve(top, url.replace(/^file:\/\//, "")));
  return place.replace(/\/*(?:\.git)?\/*$/, "");
}

export class Remote {
  #turn: Promise<unknown> = Promise.resolve();

  private constructor(private root: string, readonly name: string, readonly taskQueue: string) {}

  /** Refuses a remote that gives no answer. The queue is that of one shadow of one repository. */
  static async open({ root, git }: Shadow): Promise<Remote> {
    const name = await pushRemote(root, await currentBranch(root) ?? "HEAD");
    if (!name) throw new UserError("This repository has no remote, by which dreams travel on Temporal; add one.");
    const place = `${repositoryAt(await remoteUrl(root, name), git!.top)} ${root.slice(git!.top.length)}`;
    await remoteTips(root, name, "HEAD", ANSWER_MS).catch((error) => {
      throw new UserError(
        `The remote ${name} cannot be reached (${messageOf(error)}); see that \`git fetch\` works with no prompt.`,
      );
    });
    return new Remote(root, name, workerQueue(place));
  }

  tips(pattern: string): Promise<Map<string, string>> {
    return remoteTips(this.root, this.name, pattern, ANSWER_MS);
  }

  /** One at a time, since two fetches of a branch fail on each other's lock. */
  fetch(branches: string[], signal?: AbortSignal): Promise<void> {
    const fetched = this.#turn.then(() => fetchBranches(this.root, this.name, branches, signal));
    this.#turn = fetched.catch(() => {});
    return fetched;
  }

  /** The branches that held a commit when they were last fetched. */
  branchesWith(commit: string): Promise<string[]> {
    return remoteBranchesWith(this.root, this.name, commit);
  }
}
