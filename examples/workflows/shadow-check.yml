# Shows, on a pull request's changed lines, the notes that it touches or leaves stale.
# Replace OWNER and COMMIT with where you get shadow-ls from.
name: Shadow notes
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/shadow-ls@COMMIT
        with:
          # Add edit-guard to ask for `shadow-ls confirm` or `resolve` with each change to guarded code.
          fail-on: format,orphaned,regression
