name: sctype
description: Find mixed tokens, scales and financial meanings in Solidity, and annotate the pull request
branding:
  icon: check-circle
  color: blue

inputs:
  args:
    description: Paths and options for sctype, separated by white space
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the sources of sctype
      id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock analyzer -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v6
      id: cache
      with:
        path: ${{ runner.temp }}/sctype
        key: sctype-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}

    - name: Build sctype
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path analyzer/sctype --root "$RUNNER_TEMP/sctype"

    # Saved now, because a job that fails the check would save nothing at its end.
    - uses: actions/cache/save@v6
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/sctype
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check
      shell: bash
      env:
        SCTYPE_ARGS: ${{ inputs.args }}
      run: |
        # Split into words, but expand no patterns.
        set -o noglob
        "$RUNNER_TEMP/sctype/bin/sctype" --format github $SCTYPE_ARGS
