# The parser, generated in the build folder.
