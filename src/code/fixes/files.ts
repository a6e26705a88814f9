/** Which files' fixes count. */
import { findLanguage } from "../../languages.ts";

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|testdata|e2e|Tests|[\w.-]*(?:[_-]tests?|[a-z.]Tests?))\//;
const TEST_NAME =
  /(?:^|\/)(?:test[_-][^/]*|(?:conf)?tests?\.\w+|[^/]*(?:[._-](?:test|spec)|[a-z\d](?:Tests?|Spec))\.\w+)$/;
const NOT_OWN = /(?:^|\/)(?:node_modules|vendor|third_party|fixtures|__mocks__|dist|\.shadow)\/|^(?:docs?|examples?)\//;
const NO_CODE = /\.(?:d\.[cm]?ts|pyi|min\.js|pb\.go)$/;

export function isTest(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_NAME.test(file);
}

/** Source in one of our languages that is neither a test, nor only types, nor generated or someone else's. */
export function isOwnCode(file: string): boolean {
  return findLanguage(file)?.grammar !== undefined && !isTest(file) && !NOT_OWN.test(file) && !NO_CODE.test(file);
}
