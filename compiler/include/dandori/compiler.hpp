// Compiling .htn sources to modules, which are the checked, portable form that the runtime loads. This is for tools: a
// game that ships modules does not link it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace dandori {

enum class Severity : std::uint8_t { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;
  std::uint32_t line = 0;    // from 1; 0 if it is about the whole file
  std::uint32_t column = 0;  // from 1, in characters
  std::uint32_t length = 1;  // in characters
  std::string message;
  std::string source_line;
};

// "file:line:column: error: message", then the source line and a caret under the place.
std::string render(const Diagnostic& diagnostic, bool colour = false);

// A .htn source or a .htnb module.
struct Input {
  std::filesystem::path path;
  std::optional<std::string> contents = {};  // stands in for the file, also where another one imports it
};

// Preferences from outside the domain. They see what a query sees: the agent, further skills and further objects.
struct OutsidePreferences {
  struct Preference {
    bool hard = false;
    std::string text = {};   // "quiet weight 2: never(did(roar))"
    std::string label = {};  // stands for the file in diagnostics
  };
  struct Skill {
    std::string skill;
    std::string as = {};
  };
  struct Object {
    std::string type;
    std::string name;
  };

  std::vector<Preference> preferences = {};
  std::string agent = {};
  std::vector<Skill> skills = {};
  std::vector<Object> objects = {};
};

struct CompileOptions {
  std::vector<std::filesystem::path> import_folders = {};
  bool separate = false;  // leave out what the inputs import
  bool strip = false;     // leave out source positions
  // These stand in for files on the disk without being inputs. Of two for one file, the first counts.
  std::vector<Input> unsaved = {};
};

struct Compilation {
  std::vector<std::byte> module;  // empty after an error
  std::vector<Diagnostic> diagnostics;
  std::vector<std::filesystem::path> files_read;

  explicit operator bool() const { return !module.empty(); }
};

// Bad or unreadable input gives diagnostics, not an exception. Safe to call from several threads, which take turns at
// the parser.
Compilation compile(const std::vector<Input>& inputs, const CompileOptions& options = {});

// A totally ordered HDDL domain, with or without one problem, in either order. Of the options only `strip` counts.
// Domain::problem gives the task to plan, and a new World and State hold the problem's facts.
Compilation compile_hddl(const std::vector<Input>& inputs, const CompileOptions& options = {});

// Makes a module of the preferences alone. Add it to a Library that holds `modules`, and link with the same agent,
// skills and objects.
Compilation compile_preferences(const std::vector<Input>& modules, const OutsidePreferences& outside);

}  // namespace dandori
