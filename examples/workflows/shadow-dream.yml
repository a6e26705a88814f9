# Dreams each night, and opens a pull request with the new notes.
# A dream with a security note holds a working exploit, so it is neither pushed nor printed, and goes with the runner.
# Set the repository variable SHADOW_LS_PACKAGE to what `npm install` should take: a git URL with a commit, or a tarball.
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
      - name: Install shadow-ls and the sandbox
        env:
          PACKAGE: ${{ vars.SHADOW_LS_PACKAGE }}
        run: |
          npm install --global --ignore-scripts "$PACKAGE"
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # Install your project's dependencies here. The agent and the test command come from .shadow/_config.json.
      - name: Dream
        env:
          SHADOW_LS_TRUST: "1"
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch -c "shadow/night-$GITHUB_RUN_ID"
          log=$(shadow-ls dream --time 30m --no-reconcile 2>&1) && exit
          # Exit code 1 means that no dream finished, so the log holds no finding. Of any other failure, show the cause alone.
          if [ $? = 1 ]; then echo "$log"; else echo "$log" | tail -n 1; fi
          exit 1
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          SHADOW_LS_TRUST: "1"
        run: |
          shadow-ls reconcile --commit > /dev/null
          if git diff --quiet "$GITHUB_SHA" HEAD; then exit 0; fi
          gh auth setup-git
          git push origin HEAD
          gh pr create --head "shadow/night-$GITHUB_RUN_ID" --title "Notes from last night's dreams" --body "Only .shadow/ changes. Each verified note has a receipt in .shadow/_dreams/."
