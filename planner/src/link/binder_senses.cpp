#include "link/binder.hpp"

namespace dandori::detail {

Term Binder::sensed(const module::Node& node) { environment_.fail_missing(here_, "sense", node.text); }

BoundList Binder::remembered(const module::Node& node) { environment_.fail_missing(here_, "sense", node.text); }

}  // namespace dandori::detail
