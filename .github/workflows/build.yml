name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-22.04 # an app runs only on a Linux as new as the one that built it
          - system: windows-latest
            app: dist/scalelab/scalelab-cli.exe
          - system: macos-latest
            app: dist/ScaleLab.app/Contents/MacOS/scalelab
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os == 'Windows' # offscreen, Qt finds no fonts there by itself
        run: echo "QT_QPA_FONTDIR=C:/Windows/Fonts" >> "$GITHUB_ENV"
      - if: runner.os != 'Linux'
        run: |
          uv sync --locked
          uv run pytest -n auto
          uv run pyinstaller --noconfirm build.spec
          SCALELAB_APP='${{ matrix.app }}' uv run pytest -n auto tests/standalone
      - run: uv run python -m scripts.pack
      - uses: actions/upload-artifact@v4
        with:
          name: scalelab-${{ runner.os }}
          path: dist/scalelab-*
