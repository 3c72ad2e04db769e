name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          args: examples/vault --level scale-mismatch=warning --sarif sctype.sarif
      - run: jq --exit-status '.runs[0].results[0].ruleId == "scale-mismatch"' sctype.sarif
