#include "base/inputs.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/file_kind.hpp"
#include "base/limits.hpp"

namespace warptab {
namespace {

std::filesystem::path given_prefix;

/// Every syntax that warptab reads is ASCII, so UTF-8 and the Windows code pages need no conversion.
void convert_utf16(SourceFile& file) {
  std::string decoded(2 * file.text.size(), '\0');
  char* from = file.text.data();
  char* to = decoded.data();
  std::size_t unread = file.text.size();
  std::size_t room = decoded.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) fail(file.whole(), "the UTF-16 text is damaged at byte {}", file.text.size() - unread);
  decoded.resize(decoded.size() - room);
  file.text = std::move(decoded);
}

void unify_line_ends(std::string& text) {
  std::size_t size = std::min(text.find('\r'), text.size());
  for (std::size_t i = size; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[size++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(size);
}

std::vector<std::uint32_t> line_starts_of(std::string_view text) {
  std::vector<std::uint32_t> starts = {0};
  for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
    starts.push_back(end + 1);
  return starts;
}

/// Shorter names come first, so that each numbered file of a family goes at the end.
void insert_once(std::vector<std::filesystem::path>& paths, const std::filesystem::path& path) {
  const auto rank = [](const std::filesystem::path& of) {
    return std::pair(of.native().size(), std::string_view(of.native()));
  };
  const auto place = std::ranges::lower_bound(paths, rank(path), {}, rank);
  if (place == paths.end() || *place != path) paths.insert(place, path);
}

}  // namespace

std::string Inputs::load(const std::filesystem::path& path, Location asked) {
  if (const auto supplied = supplied_.find(path); supplied != supplied_.end()) {
    insert_once(paths_, path);
    return supplied->second;
  }
  const auto refuse = [&](std::string_view why) { fail(asked, "cannot read '{}': {}", path.string(), why); };
  const auto check_size = [&](std::uint64_t size) {
    if (size >= limits::file_bytes) refuse("it reaches the file size limit of " + byte_size(limits::file_bytes));
  };
  const bool piped = path == "-";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(piped ? "/dev/stdin" : path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) refuse(std::strerror(errno));

  std::string bytes;
  if (!piped && std::filesystem::is_regular_file(path)) {
    check_size(std::filesystem::file_size(path));
    bytes.reserve(std::filesystem::file_size(path));
  }
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
  if (!piped) insert_once(paths_, path);
  return bytes;
}

const SourceFile& Inputs::text(const std::filesystem::path& path, Location asked) {
  return literal(path.string(), load(path, asked));
}

SourceFile& Inputs::binary(const std::filesystem::path& path, Location asked) {
  return files_.emplace_back(SourceFile{path, load(path, asked), {}});
}

SourceFile& Inputs::converted(const std::filesystem::path& path, std::string bytes) {
  insert_once(paths_, path);
  return files_.emplace_back(SourceFile{path, std::move(bytes), {}});
}

SourceFile& Inputs::literal(std::string name, std::string bytes) {
  SourceFile& file = files_.emplace_back(SourceFile{std::move(name), std::move(bytes), {}});
  if (has_utf16_mark(file.text)) convert_utf16(file);
  if (file.text.starts_with("\xef\xbb\xbf")) file.text.erase(0, 3);
  unify_line_ends(file.text);
  file.line_starts = line_starts_of(file.text);
  return file;
}

std::filesystem::path running_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path install_prefix() {
  return given_prefix.empty() ? running_program().parent_path().parent_path() : given_prefix;
}

void set_install_prefix(std::filesystem::path prefix) { given_prefix = std::move(prefix); }

std::filesystem::path shipped_file(const std::filesystem::path& name) {
  return install_prefix() / "share" / "warptab" / name;
}

}  // namespace warptab
