name: Test

on:
  push:
    branches: ['**']
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        java: ['17', '25']
    env:
      WARRENER_BACKEND: k3s
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: scripts/test
      - run: scripts/test dev
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs-${{ matrix.java }}
          path: |
            target/tiers
            target/operators
