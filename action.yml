name: Wadi
description: Checks Nomad jobspecs, templates and packs, and shows each problem at its line in a pull request.
inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  deny-warnings:
    description: Whether a warning fails the check too.
    default: "false"
runs:
  using: composite
  steps:
    - name: Build Wadi
      shell: bash
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH/crates/wadi-cli" --root "$RUNNER_TEMP/wadi"
    - name: Check
      shell: bash
      env:
        WADI_PATHS: ${{ inputs.paths }}
        WADI_DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: |
        words=(--format github)
        if [ "$WADI_DENY_WARNINGS" = true ]; then words+=(--deny-warnings); fi
        words+=(--)
        while IFS= read -r path; do if [ -n "$path" ]; then words+=("$path"); fi; done <<<"$WADI_PATHS"
        "$RUNNER_TEMP/wadi/bin/wadi" check "${words[@]}"
