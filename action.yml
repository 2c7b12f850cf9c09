name: morphkit validate
description: Accept or reject facial blendshape rigs, with an annotation for each fault.
inputs:
  paths:
    description: Files, folders or globs, one on each line.
    default: .
  config:
    description: The morphkit.toml to use, in place of the one nearest to each rig.
  profile:
    description: The shapes that must be there. The default is that of morphkit.toml, or else arkit52.
  baseline:
    description: A baseline file of known findings.
  fail-on:
    description: The lowest severity that fails the step.
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find CMakeLists.txt cmake lib tools scripts -type f -print0 | sort -z | xargs -0 cat /etc/os-release | sha1sum)
        echo "key=morphkit-$(uname -m)-${digest%% *}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      id: restored
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/morphkit
    - if: steps.restored.outputs.cache-hit != 'true'
      shell: bash
      env:
        MORPHKIT_CMAKE_FLAGS: -DCMAKE_UNITY_BUILD=ON -DMORPHKIT_BUILD_TESTS=OFF -DMORPHKIT_WARNINGS_AS_ERRORS=OFF
      run: |
        "$GITHUB_ACTION_PATH/scripts/package" "$RUNNER_TEMP/morphkit-package"
        mkdir -p "$RUNNER_TEMP/morphkit"
        tar -xzf "$RUNNER_TEMP"/morphkit-package/*.tar.gz --strip-components 1 -C "$RUNNER_TEMP/morphkit"
    # Saved now, since the cache's own last step would not run after a rejected delivery.
    - if: steps.restored.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/morphkit
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        CONFIG: ${{ inputs.config }}
        PROFILE: ${{ inputs.profile }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        mapfile -t paths < <(grep . <<<"$PATHS")
        summary=$RUNNER_TEMP/morphkit-summary.md
        trap 'cat "$summary" >>"$GITHUB_STEP_SUMMARY" && rm "$summary" || true' EXIT
        "$RUNNER_TEMP/morphkit/bin/morphkit" validate --format github --summary "$summary" \
          ${CONFIG:+--config "$CONFIG"} \
          ${PROFILE:+--profile "$PROFILE"} ${BASELINE:+--baseline "$BASELINE"} \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} -- "${paths[@]}"
