// The parts of the Language Server Protocol that are not JSON: the headers around messages, the error codes, and URIs
// as the names of files. With them here, the rest deals only in messages and paths.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

#include "tools/common/text_sink.hpp"

namespace dandori::tools::lsp {

// Ends one request, and not the server.
struct RequestError {
  enum class Code : std::int32_t {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParameters = -32602,
    Internal = -32603,
    NotInitialized = -32002,
    Failed = -32803,
  };

  std::string message;
  Code code = Code::Failed;
};

// Nothing at the end of the input. Throws BadInput at a bad header, after which no message can be found.
std::optional<std::string> read_message(std::istream& input);
void write_message(TextSink& output, std::string_view body);

// An editor's buffer can hold half of a surrogate pair, which the JSON parser would refuse. Each becomes U+FFFD.
void replace_lone_surrogates(std::string& json);

std::filesystem::path path_of_text(std::string_view utf8);
// A document that is not a file gets a path in the current folder that no file is likely to have.
std::filesystem::path path_of_uri(std::string_view uri);
std::string path_in_uri(std::string_view path);
std::string uri_of_key(std::string_view key);

}  // namespace dandori::tools::lsp
