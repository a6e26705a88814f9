const TEST =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|testdata|fixtures|e2e)\/|(?:^|\/)(?:test_[^/]*|tests?|conftest|[^/]*[._-](?:test|spec|tests|test-d|bench))\.\w+$|(?<=[a-z])(?:Tests?|Spec)\.\w+$/;

export function isTestFile(file: string): boolean {
  return TEST.test(file);
}
