#include "program/schema.hpp"

namespace dandori::detail {

Schema::~Schema() {
  for (LoadedModule* module : modules) drop(module);
}

bool Schema::fits(TypeId given, TypeId wanted) const {
  if (given == kNoneType) return types[wanted].kind == Kind::Object;
  while (given != wanted && types[given].parent != 0) given = types[given].parent;
  return given == wanted;
}

}  // namespace dandori::detail
