// A short text that a person typed and that is in no file, such as the task `fight(wolf)`. A diagnostic needs a file to
// point into, so the caller gives the text a label: a flag's name on the command line, or a field's in an editor.
#pragma once

#include <string>

namespace dandori::tools {

struct Snippet {
  std::string label;
  std::string text;
};

}  // namespace dandori::tools
