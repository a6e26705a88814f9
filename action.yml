name: shadow-ls
description: Shows a pull request the notes that it touches, or dreams and opens a pull request with the new notes.
inputs:
  task:
    description: "`check`, `dream`, or `install` to only put shadow-ls on PATH for later steps."
    default: check
  since:
    description: >-
      The revision to compare with. For `check` it is by default a pull request's base, and elsewhere none. With it,
      `dream` looks at the changed lines alone, annotates them, and commits nothing.
    default: ""
  fail-on:
    description: >-
      For `check`, the finding codes that fail the job. A stricter gate that a team can keep green is
      `format,edit-guard,regression`, which a change answers with `shadow-ls confirm` or `shadow-ls resolve`.
    default: format,orphaned
  time:
    description: For `dream`, how long it may take. By default 30m; with `since`, what `shadow-ls dream --since` takes.
    default: ""
  fix:
    description: For `dream`, a label such as `bug`. The agent then fixes notes that have it, and each accepted fix gets a pull request, security fixes aside. It takes up to `time` again.
    default: ""
  token:
    description: For `dream`, the token that pushes the branch and opens the pull request. Dreams never see it.
    default: ${{ github.token }}
  working-directory:
    description: The folder that holds `.shadow/`.
    default: .
runs:
  using: composite
  steps:
    - name: Install shadow-ls
      shell: bash
      run: |
        npm ci --prefix "$GITHUB_ACTION_PATH" --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        echo "$GITHUB_ACTION_PATH/bin" >> "$GITHUB_PATH"
    - name: Check the notes
      if: inputs.task == 'check'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        BASE: ${{ github.base_ref }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        since=${SINCE:-${BASE:+origin/$BASE}}
        shadow-ls check ${since:+--since "$since"} --format markdown --fail-on none >> "$GITHUB_STEP_SUMMARY"
        shadow-ls check ${since:+--since "$since"} --format github --fail-on "$FAIL_ON"
    - name: Install the sandbox
      if: inputs.task == 'dream'
      shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install -y bubblewrap
        sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    # The log of a dream may name a security finding, so it is shown only where no dream finished.
    - name: Dream about the changes
      if: inputs.task == 'dream' && inputs.since != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SHADOW_LS_TRUST: "1"
        SINCE: ${{ inputs.since }}
        TIME: ${{ inputs.time }}
      run: |
        log="$RUNNER_TEMP/shadow-dream.log"
        shadow-ls dream --since "$SINCE" ${TIME:+--time "$TIME"} --format github 2> "$log" && exit
        if [ $? = 1 ]; then cat "$log"; else tail -n 1 "$log"; fi
        exit 1
    # A dream with a security note holds a working exploit, so it is neither pushed nor printed, and goes with the runner.
    - name: Dream
      if: inputs.task == 'dream' && inputs.since == ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SHADOW_LS_TRUST: "1"
        TIME: ${{ inputs.time }}
      run: |
        git config user.name "github-actions[bot]"
        git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
        git switch -c "shadow/night-$GITHUB_RUN_ID"
        log=$(shadow-ls dream --time "${TIME:-30m}" --no-reconcile 2>&1) && exit
        # Exit code 1 means that no dream finished, so the log holds no finding. Of any other failure, show the cause alone.
        if [ $? = 1 ]; then echo "$log"; else echo "$log" | tail -n 1; fi
        exit 1
    - name: Open a pull request
      if: inputs.task == 'dream' && inputs.since == ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        SHADOW_LS_TRUST: "1"
      run: |
        shadow-ls reconcile --commit > /dev/null
        if git diff --quiet "$GITHUB_SHA" HEAD; then exit 0; fi
        gh auth setup-git
        git push origin HEAD
        gh pr create --head "shadow/night-$GITHUB_RUN_ID" --title "Notes from last night's dreams" --body "Only .shadow/ changes. Each verified note has a receipt in .shadow/_dreams/."
    # Fixes start from the night's commit, so that merging one clashes with no other pull request of that night.
    # The agent runs in a step that has no token, and nothing that it wrote is printed.
    - name: Fix
      if: inputs.task == 'dream' && inputs.since == '' && inputs.fix != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SHADOW_LS_TRUST: "1"
        LABEL: ${{ inputs.fix }}
        TIME: ${{ inputs.time }}
      run: |
        # Exit code 1 means only that no fix was accepted.
        shadow-ls fix --label "$LABEL" --time "${TIME:-30m}" --json > "$RUNNER_TEMP/shadow-fixes.json" || [ $? = 1 ]
    - name: Open a pull request for each fix
      if: inputs.task == 'dream' && inputs.since == '' && inputs.fix != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
      run: |
        branches=$(node -p 'require(process.argv[1]).fixes.flatMap((fix) => fix.security ? [] : fix.branch ?? []).join(" ")' "$RUNNER_TEMP/shadow-fixes.json")
        for branch in $branches; do
          gh auth setup-git
          git push origin "$branch"
          gh pr create --head "$branch" --title "$(git log -1 --format=%s "$branch")" --body "$(git log -1 --format=%b "$branch")"
        done
