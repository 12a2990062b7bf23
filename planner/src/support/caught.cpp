#include "support/caught.hpp"

#include "support/text.hpp"

namespace dandori::detail {

void Caught::add(std::string_view what) {
  latest_ = error_ ? Latest::Dropped : Latest::Kept;
  if (!error_) error_.emplace(Code::Exception, what);
}

void Caught::name_culprit(std::string_view callback, std::string_view name) {
  if (std::exchange(latest_, Latest::Blamed) == Latest::Dropped) return;
  const std::string_view what = error_->message();
  const std::string_view colon = what.empty() ? "" : ": ";
  error_ = name.empty() ? error_of(Code::Exception, {"{} threw an exception{}{}", callback, colon, what})
                        : error_of(Code::Exception, {"{} '{}' threw an exception{}{}", callback, name, colon, what});
}

std::optional<Error> Caught::take() { return std::exchange(error_, std::nullopt); }

}  // namespace dandori::detail
