name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  source:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'macOS'
        uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - if: runner.os == 'macOS'
        run: pip install pytest jsonschema
      - run: ./dev test

  musl:
    runs-on: ubuntu-24.04
    container: alpine:3
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: >-
          apk add build-base linux-headers meson tzdata py3-pytest check-dev libuv-dev jansson-dev
          utf8proc-dev pcre2-dev nettle-dev sqlite-dev curl-dev gumbo-parser-dev zlib-dev expat-dev
          libjpeg-turbo-dev libpng-dev
      - run: meson setup build -Dtests=enabled -Dstatic_libraries=false
      - run: meson test -C build --print-errorlogs --suite unit

  # Wine has no junctions or symlinks, so only this job runs their tests.
  windows:
    runs-on: windows-2022
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: git
          pacboy: >-
            gcc:p meson:p pkgconf:p tzdata:p check:p python-pytest:p python-jsonschema:p libuv:p
            jansson:p libutf8proc:p pcre2:p nettle:p sqlite3:p curl-winssl:p gumbo-parser:p zlib:p
            libiconv:p expat:p libjpeg-turbo:p libpng:p
      - run: >-
          meson setup build -Dtests=enabled -Dstatic_libraries=false
          -Dlinked_libraries=sqlite,gumbo,curl
      - run: meson compile -C build
      - name: Put what the program needs beside it, for the tests that empty PATH
        run: cp -R /ucrt64/bin/*.dll /ucrt64/share/zoneinfo build
      - run: meson test -C build --print-errorlogs --suite unit --suite wire

  packages:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global safe.directory "$GITHUB_WORKSPACE" && ./dev cross
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  installed:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-22.04, target: linux-x86_64}
          - {runner: ubuntu-24.04-arm, target: linux-arm64}
          - {runner: macos-15, target: macos}
          - {runner: macos-15-intel, target: macos}
          - {runner: windows-2022, target: windows}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    env:
      TENON_TARGET: ${{ matrix.target }}
      PYTHONUTF8: '1'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: pip install pytest
      - run: python -m pytest tests/cross/test_packages.py
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y "./dist/tenon_"*"_$(dpkg --print-architecture).deb" && tenon --version
      - if: runner.os == 'macOS'
        run: tar -xf dist/tenon-*-macos.tar.gz && codesign --verify --strict tenon-*-macos/tenon

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [source, musl, windows, installed]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Check that the tag names this version
        run: test -f "dist/tenon-${GITHUB_REF_NAME#v}.mcpb"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
