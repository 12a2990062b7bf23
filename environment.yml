# The tools and libraries for a system without Debian's packages. docs/building.md has the commands.
name: dandori
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.21
  - ninja
  # The generator and its runtime have to match.
  - antlr 4.13.1
  - antlr-cpp-runtime 4.13.1
  - cli11
  - fast_float
  - fmt
  - libutf8proc
  - yaml-cpp
  - nlohmann_json
  # conda-forge has neither libcsv nor tinygltf, so CMake fetches them with git.
  # antlr-cpp-runtime overwrites some of its files, so install it again afterwards.
  - gtest
  - gmock
  - benchmark
  - git
  - python
  # For the VS Code extension and the language server's tests.
  - nodejs
