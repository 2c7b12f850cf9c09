# NOT RUN: this workflow has never run on GitHub, and morphkit has never been built on macOS. The scripts that the first job
# calls are tested on Debian 12.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  debian:
    strategy:
      matrix:
        include:
          - { name: linux, script: scripts/package, files: 'build/*.tar.gz build/*-blender.zip' }
          - { name: windows, script: scripts/cross windows, files: 'build-windows/*.zip' }
          - { name: wasm, script: scripts/cross wasm && tar -czf build-wasm/morphkit-page.tar.gz -C build-wasm page, files: 'build-wasm/*gz' }
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git npm
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.script }}
        env:
          MORPHKIT_CMAKE_FLAGS: -DMORPHKIT_BUILD_TESTS=OFF
      - run: mkdir dist && cp ${{ matrix.files }} dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: |
          export VCPKG_ROOT=$VCPKG_INSTALLATION_ROOT
          cmake --preset vcpkg
          cmake --build --preset vcpkg
          build-vcpkg/morphkit validate samples/head.fbx
          cmake --install build-vcpkg --component program --strip --prefix morphkit
          for notice in build-vcpkg/vcpkg_installed/*/share/*/copyright; do
            ditto "$notice" "morphkit/share/doc/morphkit/licences/${notice##*/share/}"
          done
          tar -czf "$(build-vcpkg/morphkit --version | tr ' ' -)-macos-$(uname -m).tar.gz" morphkit
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: '*.tar.gz'
  draft:
    if: github.ref_type == 'tag'
    needs: [debian, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
