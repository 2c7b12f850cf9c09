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
  package:
    description: morphkit's npm package, as a path or URL of its .tgz. With it nothing is compiled, and any runner with Node 20 serves.
runs:
  using: composite
  steps:
    - if: inputs.package != ''
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        [[ ! -f $PACKAGE ]] || PACKAGE=$(realpath "$PACKAGE")
        npm install --prefix "$RUNNER_TEMP/morphkit" --no-audit --no-fund -- "$PACKAGE"
    - id: source
      if: inputs.package == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find CMakeLists.txt cmake lib tools scripts -type f -print0 | sort -z | xargs -0 cat /etc/os-release | sha1sum)
        echo "key=morphkit-$(uname -m)-${digest%% *}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      id: restored
      if: inputs.package == ''
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/morphkit
    - if: inputs.package == '' && steps.restored.outputs.cache-hit != 'true'
      shell: bash
      env:
        MORPHKIT_CMAKE_FLAGS: -DCMAKE_UNITY_BUILD=ON -DMORPHKIT_BUILD_TESTS=OFF -DMORPHKIT_WARNINGS_AS_ERRORS=OFF
      run: |
        "$GITHUB_ACTION_PATH/scripts/package" "$RUNNER_TEMP/morphkit-package"
        mkdir -p "$RUNNER_TEMP/morphkit"
        tar -xzf "$RUNNER_TEMP"/morphkit-package/*.tar.gz --strip-components 1 -C "$RUNNER_TEMP/morphkit"
    # Saved now, since the cache's own last step would not run after a rejected delivery.
    - if: inputs.package == '' && steps.restored.outputs.cache-hit != 'true'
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
        program=$RUNNER_TEMP/morphkit/bin/morphkit
        [[ -f $program ]] || program=$RUNNER_TEMP/morphkit/node_modules/.bin/morphkit
        "$program" validate --format github --summary "$summary" \
          ${CONFIG:+--config "$CONFIG"} \
          ${PROFILE:+--profile "$PROFILE"} ${BASELINE:+--baseline "$BASELINE"} \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} -- "${paths[@]}"
