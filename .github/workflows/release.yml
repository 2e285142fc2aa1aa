# For a tag such as v0.2.0, drafts a release with the command for each platform, the npm packages and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  command:
    strategy:
      matrix:
        # The oldest Ubuntu, so that the program runs with older versions of glibc too.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo build --release --locked --package wadi-cli
      - run: echo '{{ toUpper "ok" }}' | target/release/wadi check --mode template -
      - run: node crates/wadi-cli/package.mjs target/release/wadi target/files
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/files

  release:
    needs: command
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust, and let xtask find conda for its tools
        run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
          rustup default stable
          echo "$CONDA/condabin" >> "$GITHUB_PATH"
      - run: cargo xtask dist
      - uses: actions/download-artifact@v4
        with:
          path: target/files
          merge-multiple: true
      - run: crates/wadi-cli/finish-release.sh target/files
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes target/files/*
        env:
          GH_TOKEN: ${{ github.token }}
