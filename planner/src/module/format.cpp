#include "module/format.hpp"

namespace dandori::module {

std::uint32_t checksum(std::span<const std::byte> bytes) {
  // The table is linear in its index, so making it is quick, and a program need not hold it.
  std::uint32_t table[256];
  table[0] = 0;
  std::uint32_t value = 1;
  for (std::size_t bit = 128; bit != 0; bit /= 2) {
    value = (value >> 1) ^ ((value & 1) != 0 ? 0xEDB88320U : 0);
    for (std::size_t index = 0; index < 256; index += 2 * bit) table[index + bit] = table[index] ^ value;
  }
  std::uint32_t sum = ~0U;
  for (const std::byte byte : bytes) sum = (sum >> 8) ^ table[(sum ^ std::to_integer<std::uint32_t>(byte)) & 0xFFU];
  return ~sum;
}

}  // namespace dandori::module
