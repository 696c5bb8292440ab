name: aglint
description: Check Google Antigravity customization files, and annotate the pull request.

inputs:
  path:
    description: The folder or file to check.
    default: .
  fail-on:
    description: The lowest severity that fails the step (error, warning or note). By default, that of .aglint.yaml.
    default: ""
  run-hooks:
    description: Whether to also run each hook in a sandbox (true or false).
    default: "false"
  baseline:
    description: A baseline file of findings to hide.
    default: ""

runs:
  using: composite
  steps:
    # setup-go changes PATH and GOTOOLCHAIN for the rest of the job. Any Go from 1.21 on fetches ours by itself.
    - id: go
      shell: bash
      run: |
        if [ -n "$(cd "$RUNNER_TEMP" && go env GOTOOLCHAIN 2>/dev/null)" ]; then
          echo usable=true
        elif old=$(go env GOROOT 2>/dev/null); then
          echo "old=$old/bin"
        fi >>"$GITHUB_OUTPUT"

    - uses: actions/setup-go@v6
      if: steps.go.outputs.usable != 'true'
      with:
        go-version: "1.26"
        cache: false

    - name: Build aglint
      shell: bash
      env:
        OLD_GO: ${{ steps.go.outputs.old }}
      run: |
        [ -z "$OLD_GO" ] || echo "$OLD_GO" >>"$GITHUB_PATH" # first again, from the next step on
        GOTOOLCHAIN=auto GOWORK=off GOOS='' GOARCH='' go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/aglint/" ./cmd/aglint

    # Inputs pass through the environment, so that none can become shell code.
    - name: Check
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        RUN_HOOKS: ${{ inputs.run-hooks }}
        BASELINE: ${{ inputs.baseline }}
      run: |
        "$RUNNER_TEMP/aglint/aglint" check --format github --run-hooks="$RUN_HOOKS" \
          ${FAIL_ON:+--fail-on="$FAIL_ON"} ${BASELINE:+--baseline="$BASELINE"} -- "$CHECKED_PATH"
