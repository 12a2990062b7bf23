#include "system.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <ios>
#include <new>
#include <random>

#include "tools/common/errors.hpp"

#ifdef _WIN32
#define NOMINMAX 1
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace dandori::cli {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t interrupt_seen = 0;

void on_interrupt(int /*signal*/) { interrupt_seen = 1; }

bool allocation_has_failed = false;
int out_of_memory_exit = 0;

bool reaches_disk(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;  // a pipe or a device has no disk
#endif
}

std::error_code write_file(const fs::path& path, const char* mode, std::string_view contents) {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                       std::fflush(file) == 0 && reaches_disk(file);
  const int write_error = errno;
  const bool closed = std::fclose(file) == 0;
  if (written && closed) return {};
  return {written ? errno : write_error, std::generic_category()};
}

std::error_code write_and_rename(const fs::path& path, const fs::file_status& earlier, std::string_view contents) {
  std::error_code error;
  const fs::path target = fs::exists(earlier) ? fs::canonical(path, error) : path;  // a link stays a link
  if (error) return error;
  const fs::path temporary = target.parent_path() / (".dandori-" + std::to_string(std::random_device()()) + ".tmp");
  const InterruptGuard guard;
  std::error_code ignored;
  error = write_file(temporary, "wbx", contents);
  if (!error && guard.interrupted()) error = std::make_error_code(std::errc::interrupted);
  if (!error && fs::exists(earlier)) fs::permissions(temporary, earlier.permissions(), ignored);
  if (!error) fs::rename(temporary, target, error);
  if (error) fs::remove(temporary, ignored);
  return error;
}

}  // namespace

void use_utf8_console() {
#ifdef _WIN32
  // The console outlives the program, so it gets its code page back.
  static const UINT code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(code_page); });
  // The C library may convert text on its way to a console, and without a buffer sends a character's bytes one by one.
  for (std::FILE* stream : {stdout, stderr}) {
    if (_isatty(_fileno(stream)) == 0) continue;
    _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stream, nullptr, _IOFBF, BUFSIZ);
  }
#endif
}

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  // A Windows console shows escape sequences as text until it is asked not to.
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

void use_binary_streams() {
  std::ios::sync_with_stdio(false);
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
}

void exit_if_memory_is_fatal(int exit_code) {
  out_of_memory_exit = exit_code;
  std::set_new_handler([] {
    allocation_has_failed = true;
    throw std::bad_alloc();
  });
  static const std::terminate_handler usual = std::set_terminate([] {
    if (!allocation_has_failed) usual();
    std::fputs("dandori: error: out of memory\n", stderr);
    std::fflush(stderr);
    std::_Exit(out_of_memory_exit);
  });
}

InterruptGuard::InterruptGuard() {
  interrupt_seen = 0;
  previous_ = std::signal(SIGINT, on_interrupt);
  // A shell starts a background job so, to keep it clear of a Ctrl-C that is meant for another.
  if (previous_ == SIG_IGN) {
    std::signal(SIGINT, SIG_IGN);
    interrupt_seen = 0;
  }
}

// One Ctrl-C can arrive twice, through a wrapper such as `timeout`. The second must not cut off the answer to the
// first.
InterruptGuard::~InterruptGuard() {
  if (!interrupted()) std::signal(SIGINT, previous_);
}

bool InterruptGuard::interrupted() const { return interrupt_seen != 0; }

void replace_file(const fs::path& path, std::string_view contents) {
  std::error_code ignored;
  const fs::file_status earlier = fs::status(path, ignored);
  // A device or a pipe is written to, never replaced.
  const bool in_place = fs::exists(earlier) && !fs::is_regular_file(earlier);
  if (const std::error_code error =
          in_place ? write_file(path, "wb", contents) : write_and_rename(path, earlier, contents)) {
    throw tools::BadInput({{.file = path.string(), .message = "cannot write the file: " + error.message()}});
  }
}

}  // namespace dandori::cli
