#include "dandori/result.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace dandori {
namespace {

// Cuts between characters, so that the text stays valid UTF-8.
std::uint16_t copy_text(std::string_view text, char* out, std::size_t room) {
  std::size_t size = text.size();
  if (size > room) {
    size = room;
    while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  }
  std::copy_n(text.data(), size, out);
  return static_cast<std::uint16_t>(size);
}

}  // namespace

Error::Error(Code code, std::string_view message, std::string_view place) : code_(code), text_() {
  place_size_ = copy_text(place, text_, sizeof text_ / 2);
  message_size_ = copy_text(message, text_ + place_size_, sizeof text_ - place_size_);
}

void detail::abort_on(const Error& error) {
  const std::string_view place = error.place().empty() ? "dandori" : error.place();
  for (const std::string_view text : {place, {": unchecked error: "}, error.message(), {"\n"}}) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
  std::abort();
}

std::string_view describe(Code code) {
  switch (code) {
    case Code::Ok: return "ok";
    case Code::OutOfMemory: return "out of memory";
    case Code::BadModule: return "not a valid module";
    case Code::NewerModule: return "the module needs a later release";
    case Code::Link: return "the modules do not fit together";
    case Code::TooLarge: return "past a limit";
    case Code::NotFound: return "not found";
    case Code::WrongType: return "wrong type";
    case Code::Stale: return "no longer valid";
    case Code::BadSave: return "the save is damaged";
    case Code::NewerSave: return "the save was written by a later release";
    case Code::Busy: return "this cannot be done in the middle of a tick";
    case Code::Exception: return "a callback threw an exception";
    case Code::Shared: return "the variable is shared: set it on the World";
    case Code::NotShared: return "the variable is not shared: set it on an agent or a State";
  }
  return {};
}

}  // namespace dandori
