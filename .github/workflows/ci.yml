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
          - { preset: x64, msystem: MINGW64 }
          - { preset: x86, msystem: MINGW32 }
    env:
      CRTHEAP_PRESETS: ${{ matrix.preset }}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        id: msys2
        with:
          msystem: ${{ matrix.msystem }}
          pacboy: gcc:p ninja:p pkgconf:p
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Put MinGW-w64 on the path
        shell: powershell
        run: Add-Content $env:GITHUB_PATH '${{ steps.msys2.outputs.msys2-location }}\${{ matrix.msystem }}\bin'
      - shell: powershell
        run: .\build.ps1 test
      - shell: powershell
        run: .\build.ps1 package
