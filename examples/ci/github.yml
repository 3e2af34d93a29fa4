# Copy this to .github/workflows/cuda.yml. Set the repository variables ANYWARP_REPOSITORY, as OWNER/NAME, and
# ANYWARP_COMMIT to the anywarp that you want.
name: CUDA tests
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
      security-events: write
    steps:
      - run: apt-get update && apt-get install -y git cmake make g++ clang-22 lld-22 llvm-22 zstd
      - uses: actions/checkout@v4

      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: /opt/anywarp
          key: anywarp-${{ vars.ANYWARP_COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.ANYWARP_REPOSITORY }}
          ref: ${{ vars.ANYWARP_COMMIT }}
          path: .anywarp
      - if: steps.cache.outputs.cache-hit != 'true'
        run: .anywarp/dev build && cmake --install .anywarp/build --prefix /opt/anywarp
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: /opt/anywarp
          key: anywarp-${{ vars.ANYWARP_COMMIT }}

      - run: /opt/anywarp/share/doc/anywarp/examples/ci/test-cuda.sh /opt/anywarp .
      # Shows the findings beside the code in a pull request.
      - if: always() && hashFiles('anywarp.sarif') != ''
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: anywarp.sarif
