#include "link/binder.hpp"

namespace dandori::detail {

Term Binder::layer_at(const module::Node& node) { environment_.fail_missing(here_, "layer", node.text); }

Statement Binder::layer_write(const module::Node& node) { environment_.fail_missing(here_, "layer", node.children[0].text); }

}  // namespace dandori::detail
