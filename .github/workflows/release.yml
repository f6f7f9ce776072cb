# Builds an archive for each host and board. A version tag attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  host:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - if: runner.os == 'Windows'
        run: echo AR=llvm-ar >>"$GITHUB_ENV"
      - run: scripts/build-release dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz

  boards:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: |
          grep -e -none- .ci/rust-targets | while read -r target; do
              rustup target add "$target"
              scripts/build-release dist "$target"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: boards
          path: dist/*.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: [host, boards]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
