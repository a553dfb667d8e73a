name: Tools
description: Node, and the caches of the tools that the build installs

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
        cache: npm
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/dropreduce
          ~/.cargo/registry
        key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/toolchain.js') }}
        restore-keys: tools-${{ runner.os }}-
