# Dreams about a pull request's changed lines, and annotates them with what it finds. It commits nothing.
# Replace OWNER and COMMIT with where you get shadow-ls from.
name: Dream about the changes
on: pull_request
permissions:
  contents: read
jobs:
  dream:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      # Install your project's dependencies here. This job runs the pull request's code and settings, so give it no secret.
      - uses: OWNER/shadow-ls@COMMIT
        with:
          task: dream
          since: origin/${{ github.base_ref }}
