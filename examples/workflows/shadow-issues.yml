# Files one issue for each verified bug in the shadow, once. An issue that was closed is not filed again.
# Replace OWNER and COMMIT with where you get shadow-ls from. Security notes are left out.
name: Shadow issues
on:
  push:
    branches: [main]
    paths: [".shadow/**"]
  workflow_dispatch:
permissions:
  contents: read
  issues: write
concurrency: shadow-issues
jobs:
  issues:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/shadow-ls@COMMIT
        with:
          task: install
      - name: File the new issues
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          shadow-ls export issues -o "$RUNNER_TEMP/issues"
          # GitHub's search lags behind, so the markers are looked for here.
          gh issue list --state all --limit 100000 --json body --jq '.[].body' > "$RUNNER_TEMP/filed"
          shopt -s nullglob
          for file in "$RUNNER_TEMP"/issues/*.md; do
            if grep -qF -- "$(head -n 1 "$file")" "$RUNNER_TEMP/filed"; then continue; fi
            # A title is plain text, so it loses Markdown's backslashes.
            title=$(sed -n '2{s/^# //;s/\\\(.\)/\1/g;p;}' "$file")
            sed 2d "$file" > "$RUNNER_TEMP/body"
            gh issue create --title "$title" --body-file "$RUNNER_TEMP/body"
          done
