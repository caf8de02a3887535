name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Linux with Wine
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/*.zip

  windows:
    name: Windows, ${{ matrix.preset }}
    runs-on: windows-2022
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: x64, tools: mingw64, other_preset: x86, other_tools: mingw32 }
          - { preset: x86, tools: mingw32, other_preset: x64, other_tools: mingw64 }
    env:
      CRTHEAP_PRESETS: ${{ matrix.preset }}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        id: msys2
        with:
          install: >-
            mingw-w64-x86_64-gcc mingw-w64-x86_64-ninja mingw-w64-x86_64-pkgconf
            mingw-w64-i686-gcc mingw-w64-i686-ninja mingw-w64-i686-pkgconf
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the older C runtimes that the tests redirect
        run: choco install --yes --no-progress vcredist2010 vcredist2012 vcredist2013
      - name: Build the other architecture, whose programs some tests start
        shell: cmd
        run: |
          set "PATH=${{ steps.msys2.outputs.msys2-location }}\${{ matrix.other_tools }}\bin;%PATH%"
          cmake --preset ${{ matrix.other_preset }} && cmake --build build/${{ matrix.other_preset }}
      - name: Put MinGW-w64 on the path
        shell: powershell
        run: Add-Content $env:GITHUB_PATH '${{ steps.msys2.outputs.msys2-location }}\${{ matrix.tools }}\bin'
      - shell: powershell
        run: .\build.ps1 test
      - shell: powershell
        run: .\build.ps1 package
