// The constants of the .htnb file format, which docs/module-format.md describes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace dandori::module {

constexpr std::string_view kMagic = "HTNB";
// The latest. A module has the lowest that its nodes allow, so that older games can load it.
constexpr std::uint32_t kFormatVersion = 2;

// The header is the magic and three 32-bit numbers. The checksum covers all that follows the header.
constexpr std::size_t kVersionOffset = 4;
constexpr std::size_t kSizeOffset = 8;
constexpr std::size_t kChecksumOffset = 12;
constexpr std::size_t kHeaderSize = 16;

// A reader must know a section with an odd tag, and may skip one with an even tag.
enum class Section : std::uint8_t { Unit = 1, Positions = 2, ImportTargets = 3 };

// CRC-32, as in zlib.
std::uint32_t checksum(std::span<const std::byte> bytes);

}  // namespace dandori::module
