# Shows, on a pull request's changed lines, the notes that it touches or leaves stale.
# Set the repository variable SHADOW_LS_PACKAGE to what `npm install` should take: a git URL with a commit, or a tarball.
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
      - name: Install shadow-ls
        env:
          PACKAGE: ${{ vars.SHADOW_LS_PACKAGE }}
        run: npm install --global --ignore-scripts "$PACKAGE"
      - name: Check the notes
        env:
          BASE: ${{ github.base_ref }}
        run: |
          shadow-ls check --since "origin/$BASE" --format markdown --fail-on none >> "$GITHUB_STEP_SUMMARY"
          shadow-ls check --since "origin/$BASE" --format github --fail-on format,orphaned
