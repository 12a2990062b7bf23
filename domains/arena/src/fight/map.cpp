#include "map.hpp"

#include <iterator>
#include <string_view>

#include "expect.hpp"

namespace arena {

dandori::Grid make_map() {
  constexpr std::string_view kRows[] = {"######################################",  //
                                        "#          #                         #",  //
                                        "#          #                         #",  //
                                        "#          #       ##        ##      #",  //
                                        "#                  ##        ##      #",  //
                                        "#                                    #",  //
                                        "#     ###                            #",  //
                                        "#                                    #",  //
                                        "#                  ##        ##      #",  //
                                        "#          #       ##        ##      #",  //
                                        "#          #                         #",  //
                                        "#          #                         #",  //
                                        "######################################"};
  dandori::Grid grid = expect(dandori::Grid::create({.width = std::ssize(kRows[0]), .height = std::ssize(kRows)}));
  for (int row = 0; row < grid.height(); ++row) {
    for (int column = 0; column < grid.width(); ++column) {
      if (kRows[row][static_cast<std::size_t>(column)] == '#') grid.set({column, row}, dandori::Terrain::wall());
    }
  }
  return grid;
}

}  // namespace arena
