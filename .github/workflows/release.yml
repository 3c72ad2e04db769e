# A tag such as v0.1.0 drafts a release with a binary and a wheel for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: sctype${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - name: Build
        run: |
          pipx run maturin build --release --out dist
          cargo install --locked --path analyzer/sctype --root staged
      - name: Try the binary
        run: |
          test "$("staged/bin/$BINARY" --version)" = "sctype ${GITHUB_REF_NAME#v}"
          "staged/bin/$BINARY" --fail-none --format short examples/vault | grep scale-mismatch
      - name: Pack it
        run: |
          cp LICENSE staged/bin
          tar -czf "dist/sctype-$GITHUB_REF_NAME-$TARGET.tar.gz" -C staged/bin "$BINARY" LICENSE
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sctype-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sctype-* SHA256SUMS
