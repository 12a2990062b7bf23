// A game that takes the ground for Detour, and Detour itself, through dandori::detour.
#include <DetourNavMesh.h>

#include "dandori/detour.hpp"

int main() {
  dtNavMesh mesh;
  const dtNavMeshParams layout = {{0, 0, 0}, 32, 32, 4, 256};
  if (dtStatusFailed(mesh.init(&layout))) return 1;
  const auto ground = *dandori::DetourGround::create({.mesh = &mesh});
  auto scratch = *ground.make_scratch();
  // It has no tile yet.
  return ground.walkable(scratch, {1, 0, 1}) ? 1 : 0;
}
