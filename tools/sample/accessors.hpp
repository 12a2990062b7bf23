// Reading a glTF accessor's numbers, however they are stored, with every offset checked against its buffer.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tools/sample/document.hpp"

namespace dandori::tools::sample {

// Its calls throw BadInput.
class Accessors {
 public:
  using Numbers = std::shared_ptr<const std::vector<float>>;

  explicit Accessors(const Document& document);

  // Finite numbers, `width` for each element. `user` is the place that names the accessor. Each is read only once.
  Numbers read(int index, std::size_t width, const std::string& user);

 private:
  struct Layout;

  [[noreturn]] void fail_damaged(std::string_view how) const;
  std::vector<double> decode(const Layout& layout) const;
  void apply_sparse(const tinygltf::Accessor& accessor, std::size_t width, std::vector<float>& numbers) const;

  const Document& document_;
  std::vector<Numbers> known_;
  std::size_t numbers_left_;
  int index_ = 0;  // that is being read
};

}  // namespace dandori::tools::sample
