// The constants of the .htnc file format, which docs/capture-format.md describes. Its header is laid out as a module's.
#pragma once

#include <cstdint>
#include <string_view>

namespace dandori::captures {

constexpr std::string_view kMagic = "HTNC";
constexpr std::uint32_t kFormatVersion = 2;
constexpr std::uint32_t kFirstVersion = 1;  // a capture that needs nothing newer has this one

// A reader must know a record of an odd kind, and may skip one of an even kind.
enum class Record : std::uint8_t {
  Object = 1,
  Agent = 3,
  Skill = 5,
  Argument = 7,
  Weight = 9,
  Task = 11,
  Search = 13,
  Cell = 15,
  Extern = 17,
  Answer = 19,
  History = 21,
  Excluded = 23,
  List = 25,
  ListArgument = 27,
  ZIsUp = 29,
  Ground = 31,
  GroundAnswer = 33,
  LayerAnswer = 35,
  Listed = 37,
  PlaceTolerance = 39,
  QuerySeed = 41,
  Result = 2,
  Step = 4,
  Memory = 6,
  Holder = 8,
};

constexpr bool is_in_first_version(Record kind) { return kind < Record::List; }

// What the number of a field stands for. A Vector has three.
enum class Field : std::uint8_t { Bool, Int, Float, String, Name, None, Spawned, Count, Vector };

}  // namespace dandori::captures
