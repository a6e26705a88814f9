- id: shadow-check
  name: shadow-ls check
  description: Shows the notes that a commit touches, and fails on a broken shadow file. Add `--fail-on` under `args` for more.
  entry: shadow-ls check --since HEAD
  language: node
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
