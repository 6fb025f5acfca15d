name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    name: make ${{ matrix.target }} on Python ${{ matrix.python }}
    # The image has Chrome and PostgreSQL, without which some tests skip.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
        target: [test, test-slow, test-wheel, test-git, test-lowest]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # test-git clones this clone
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - run: make ${{ matrix.target }}
