// The sources of points: `grid`, `ring`, `fan` and `line`.
//
// grid(p, r, spacing)            Row by row. With too many points, r is cut down until they are about the limit.
// ring(p, inner, outer, spacing) Circles from the inner one out. Each starts on the x axis and turns as `rotate` does.
// fan(p, direction, degrees, r, spacing)
//                                Arcs from `spacing` out to r. Each starts on the middle ray, and goes out to both
//                                edges by turns. A direction with no part in the plane counts as the x axis.
// line(a, b, spacing)            From a in steps of `spacing`, and then b.
#pragma once

#include "dandori/ground.hpp"
#include "module/functions.hpp"
#include "program/arithmetic.hpp"
#include "support/list.hpp"

namespace dandori::detail {

// Appends x, y and z for each point. `arguments` has a word for each float, and three for each vector. It stops after
// limits::kSourcePoints + 1 points, so that the caller can tell that there were too many, and gives none for a spacing
// of 0 or less. Its time goes by the points that it gives. The caller holds a StandardFloatMode.
void list_points(module::Function source, const Word* arguments, Up up, List<Word>& points);

}  // namespace dandori::detail
