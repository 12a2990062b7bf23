// The cells of a CSV or TSV file. This is the only part that sees libcsv.
#pragma once

#include <vector>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

using Row = std::vector<Node>;

// Every cell is Quoted. Its decimal mark goes by the separator: Excel takes `;` where that is the comma. Throws
// BadInput.
std::vector<Row> read_rows(const std::shared_ptr<const TextFile>& file);

}  // namespace dandori::tools::data
