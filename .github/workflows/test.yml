name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      HATELENS_DATA: ${{ github.workspace }}/../data
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: make .venv/dev-installed
      - run: .venv/bin/playwright install-deps chromium
      - run: .venv/bin/python -m core fetch davidson hate-mix sbic twitteraae opinion-lexicon
      - run: make test
