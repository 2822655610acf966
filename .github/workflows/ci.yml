name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go test -short -tags nogui ./...

  # The end-to-end tests use Debian's Chromium and network namespaces of their own.
  everything:
    runs-on: ubuntu-22.04
    container:
      image: node:22-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  packages:
    strategy:
      matrix:
        include:
          - os: ubuntu-22.04
            parts: linux windows headless
          - os: macos-latest
            parts: macos
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes libgl1-mesa-dev xorg-dev libxkbcommon-dev gcc-mingw-w64-x86-64-win32
      - run: make dist PARTS="${{ matrix.parts }}"
      - uses: actions/upload-artifact@v4
        with:
          name: reins-${{ runner.os }}
          path: dist/
