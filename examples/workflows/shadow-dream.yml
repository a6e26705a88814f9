# Dreams each night, and opens a pull request with the new notes.
# Replace OWNER and COMMIT with where you get shadow-ls from. Under Settings > Actions > General, turn on
# "Allow GitHub Actions to create and approve pull requests".
name: Nightly dream
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
concurrency: shadow-dream
jobs:
  dream:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      # Install your project's dependencies here. The agent and the test command come from .shadow/_config.json.
      - uses: OWNER/shadow-ls@COMMIT
        with:
          task: dream
          # With a coding agent, this also opens a pull request for each bug that it fixes.
          # fix: bug
