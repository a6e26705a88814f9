/** What a dream leaves behind: its branch, its three artifacts and its receipts. */
export { commitExperiment } from "./experiment.ts";
export { type DreamBranch, dreamBranches, lineageOf, listDreams, type ListedDream } from "./list.ts";
export { artifactPath, type Manifest } from "./manifest.ts";
export { branchOf, namespaceOf } from "./namespace.ts";
export { readManifest, readPatch, readReceipt, readReport } from "./read.ts";
export { describeReceipt } from "./receipt.ts";
export { type JudgedDream, writeDream } from "./write.ts";
