#include "space/baked_mesh.hpp"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>

namespace dandori::space_testing {

std::unique_ptr<dtNavMesh> bake_mesh(const std::vector<Slab>& slabs) {
  constexpr float kVoxel = 0.2F;
  constexpr float kVoxelHeight = 0.1F;
  constexpr int kBodyHeight = 20;  // these three in voxels
  constexpr int kBodyRadius = 2;
  constexpr int kClimb = 4;

  std::vector<float> vertices;
  std::vector<unsigned char> areas;
  for (const auto& [a, b, area] : slabs) {
    vertices.insert(vertices.end(), {a.x, a.y, a.z, a.x, a.y, b.z, b.x, b.y, b.z});
    vertices.insert(vertices.end(), {a.x, a.y, a.z, b.x, b.y, b.z, b.x, b.y, a.z});
    areas.insert(areas.end(), 2, area);
  }
  float least[3];
  float most[3];
  rcCalcBounds(vertices.data(), static_cast<int>(vertices.size() / 3), least, most);
  most[1] += 1;
  int width = 0;
  int depth = 0;
  rcCalcGridSize(least, most, kVoxel, &width, &depth);

  rcContext context(false);
  const std::unique_ptr<rcHeightfield, decltype(&rcFreeHeightField)> solid(rcAllocHeightfield(), rcFreeHeightField);
  const std::unique_ptr<rcCompactHeightfield, decltype(&rcFreeCompactHeightfield)> open(rcAllocCompactHeightfield(),
                                                                                        rcFreeCompactHeightfield);
  const std::unique_ptr<rcContourSet, decltype(&rcFreeContourSet)> contours(rcAllocContourSet(), rcFreeContourSet);
  const std::unique_ptr<rcPolyMesh, decltype(&rcFreePolyMesh)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> heights(rcAllocPolyMeshDetail(),
                                                                                   rcFreePolyMeshDetail);
  if (!rcCreateHeightfield(&context, *solid, width, depth, least, most, kVoxel, kVoxelHeight) ||
      !rcRasterizeTriangles(&context, vertices.data(), areas.data(), static_cast<int>(areas.size()), *solid, kClimb)) {
    return nullptr;
  }
  rcFilterWalkableLowHeightSpans(&context, kBodyHeight, *solid);
  if (!rcBuildCompactHeightfield(&context, kBodyHeight, kClimb, *solid, *open) ||
      !rcErodeWalkableArea(&context, kBodyRadius, *open) || !rcBuildDistanceField(&context, *open) ||
      !rcBuildRegions(&context, *open, 0, 8, 20) || !rcBuildContours(&context, *open, 1.1F, 0, *contours) ||
      !rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) ||
      !rcBuildPolyMeshDetail(&context, *polygons, *open, 1, 0.1F, *heights)) {
    return nullptr;
  }
  for (int i = 0; i < polygons->npolys; ++i) polygons->flags[i] = static_cast<unsigned short>(1 << polygons->areas[i]);

  dtNavMeshCreateParams parts = {};
  parts.verts = polygons->verts;
  parts.vertCount = polygons->nverts;
  parts.polys = polygons->polys;
  parts.polyFlags = polygons->flags;
  parts.polyAreas = polygons->areas;
  parts.polyCount = polygons->npolys;
  parts.nvp = polygons->nvp;
  parts.detailMeshes = heights->meshes;
  parts.detailVerts = heights->verts;
  parts.detailVertsCount = heights->nverts;
  parts.detailTris = heights->tris;
  parts.detailTriCount = heights->ntris;
  std::copy_n(polygons->bmin, 3, parts.bmin);
  std::copy_n(polygons->bmax, 3, parts.bmax);
  parts.walkableHeight = kBodyHeight * kVoxelHeight;
  parts.walkableRadius = kBodyRadius * kVoxel;
  parts.walkableClimb = kClimb * kVoxelHeight;
  parts.cs = kVoxel;
  parts.ch = kVoxelHeight;
  parts.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  auto mesh = std::make_unique<dtNavMesh>();
  if (!dtCreateNavMeshData(&parts, &data, &size) || dtStatusFailed(mesh->init(data, size, DT_TILE_FREE_DATA)))
    return nullptr;
  return mesh;
}

}  // namespace dandori::space_testing
