// Files and directives.
#include "read/source/c/preprocessor.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "read/source/fortran/source_form.hpp"

namespace warptab::read::code {
namespace {

std::optional<std::filesystem::path> find_header(const std::filesystem::path& file, const std::filesystem::path& name,
                                                 const std::vector<std::filesystem::path>& include_dirs) {
  std::error_code ignored;
  const std::filesystem::path folder = file.parent_path();
  std::vector<std::filesystem::path> places{folder / name};
  for (const std::filesystem::path& directory : include_dirs) places.push_back(directory / name);
  // A library names the headers beside a file from its root, as in <lib/random/sobol.hpp>.
  if (name.stem() == file.stem() || absolute(file, ignored).parent_path().filename() == name.parent_path().filename()) {
    places.push_back(folder / name.filename());
  }
  const auto found = std::ranges::find_if(places, [&](const auto& path) { return is_regular_file(path, ignored); });
  return found == places.end() ? std::nullopt : std::optional(found->lexically_normal());
}

/// The key `defines` as directives.
std::string directives_for(const std::vector<std::string>& defines) {
  std::string text;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    text += fmt::format("#define {} {}\n", define.substr(0, equals), value);
  }
  return text;
}

}  // namespace

Preprocessor::Preprocessor(Language language, const SourceFile& file, Inputs& inputs, const SourceOptions& options)
    : language_(language), inputs_(inputs), options_(options) {
  is_fixed_form_ = language == Language::fortran && is_fixed_form(file);
  headers_[file.path.lexically_normal()] = &file;
  enter(file, language, file.whole());
  if (options.defines) enter(inputs.literal("<defines>", directives_for(*options.defines)), Language::c, file.whole());
  enter(inputs.literal("<built-in>", prelude(language, file.path)), Language::c, file.whole());
  start_recording();
}

void Preprocessor::enter(const SourceFile& file, Language language, Location where) {
  if (open_files_.size() > limits::nesting) {
    fail(where, "this include passes the nesting limit of {} levels\nnote: does '{}' include itself, with no guard?",
         limits::nesting, file.path.filename().string());
  }
  constexpr std::size_t least_cost = 16384;
  bytes_read_ += std::max(file.text.size(), least_cost);
  if (bytes_read_ > limits::file_bytes + 2 * least_cost) {
    fail(where, "with what it includes, this file passes the file size limit of {}", byte_size(limits::file_bytes));
  }
  open_files_.push_back(language == Language::c
                            ? &lexers_.emplace_back(language, file)
                            : &lexers_.emplace_back(language, file, joined_statements(file.text, is_fixed_form_)));
  if (language == Language::fortran && is_fixed_form_) {
    for (const std::size_t offset : cut_expressions(file.text)) cuts_[&file].insert(offset);
  }
  at_line_start_ = true;
}

/// The error for text past column 72 that has been left out just before this token; or null.
const Error* Preprocessor::cut_before(const Token& token) {
  const auto cuts = cuts_.find(token.file);
  if (cuts == cuts_.end() || *cuts->second.begin() > token.offset) return nullptr;
  const std::size_t offset = cuts->second.extract(cuts->second.begin()).value();
  if (cuts->second.empty()) cuts_.erase(cuts);
  return &uncertainties_.emplace_back(
      token.file->at(offset),
      "this lies past column 72, so the line length that the compiler was given decides whether it counts\n"
      "note: move it to a continuation line if it counts, or else delete it");
}

Token Preprocessor::fetch() {
  if (failure_) throw Error(*failure_);
  try {
    Token token = expanded();
    if (gap_ && token.kind != Token::Kind::newline) {
      // After `unsigned` the gap would change the type that follows.
      const bool changes_type = among(gap_->text, "unsigned signed short long char int float double");
      token.follows_gap = token.uncertainty == nullptr && !changes_type;
      if (token.uncertainty == nullptr) token.uncertainty = gap_->uncertainty;
      gap_.reset();
    }
    const bool has_capitals = language_ == Language::fortran && token.text != lower_ascii(token.text);
    if (has_capitals) token.text = keep(lower_ascii(token.text));
    return token;
  } catch (const Error& error) {
    failure_ = error;
    throw;
  }
}

std::optional<Token> Preprocessor::fetch_listed_number() {
  const bool plain =
      expansions_.empty() && !at_line_start_ && conditionals_.back().uncertainty == nullptr && !gap_ && !failure_;
  return plain && cuts_.empty() ? open_files_.back()->fetch_listed_number() : std::nullopt;
}

Token Preprocessor::from_file() {
  const bool fortran = language_ == Language::fortran;
  for (;;) {
    Token token = open_files_.back()->take();
    const bool starts_line = std::exchange(at_line_start_, token.ends_line());
    const Conditional& branch = conditionals_.back();
    token.uncertainty = cut_before(token);
    if (token.at_end()) {
      if (open_files_.size() == 1) return token;
      open_files_.pop_back();
      token.kind = Token::Kind::newline;
    }
    if (token.is("#") && (starts_line || fortran)) {
      const std::size_t open_files = open_files_.size();
      if (const Line line = directive_line(token); !line.empty()) directive(line);
      if (fortran && open_files_.size() > open_files) return {"", token.file, token.offset, Token::Kind::newline};
    } else if (token.ends_line()) {
      if (fortran && branch.is_active) return token;
      if (fortran && branch.is_possible) left_out_.add(token);
    } else if (!branch.is_active) {
      token.uncertainty = branch.uncertainty;
      if (branch.is_possible) left_out_.add(gap_.emplace(token));
    } else if (fortran && starts_line && token.is("include") && open_files_.back()->peek().text.size() > 2) {
      const Token name = open_files_.back()->take();
      include(name, std::string_view(name.file->text).substr(name.offset, name.text.size()));
    } else {
      if (branch.uncertainty != nullptr) token.uncertainty = branch.uncertainty;
      return token;
    }
  }
}

/// The tokens after the '#'. Fortran's text holds that mark alone, and the line is read from the file as C.
Preprocessor::Line Preprocessor::directive_line(const Token& mark) {
  Lexer* lexer = open_files_.back();
  if (lexer->language() == Language::fortran) {
    const std::string& text = mark.file->text;
    const std::size_t start = mark.offset + 1;
    lexer = &lexers_.emplace_back(Language::c, *mark.file, text.substr(start, text.find('\n', start) - start), start);
  }
  Line line;
  for (Token token = lexer->take(); !token.ends_line(); token = lexer->take()) line.push_back(token);
  at_line_start_ = true;
  return line;
}

void Preprocessor::directive(const Line& line) {
  const Token& name = line[0];
  if (among(name.text, "if ifdef ifndef elif elifdef elifndef else endif")) return conditional(line);
  const Conditional& branch = conditionals_.back();
  if (!branch.is_possible || line.size() < 2) return;
  if (among(name.text, "define undef")) return define_or_undefine(line);
  if (name.is("include") && !branch.is_active) gap_ = Token{.uncertainty = branch.uncertainty};
  if (!branch.is_active) return;
  if (name.is("pragma") && line[1].is("once")) read_once_.insert(name.file->path.lexically_normal());
  if (!name.is("include")) return;
  const Line operand(line.begin() + 1, line.end());
  std::string spelling;
  for (const Token& token : line[1].is_name() ? expand_all(operand) : operand) spelling += token.text;
  if (spelling.size() > 2) include(line[1], spelling);
}

/// `spelling` is the file's name with its quotes or angle brackets.
void Preprocessor::include(const Token& operand, std::string_view spelling) {
  const std::string name(spelling.substr(1, spelling.size() - 2));
  if (const auto path = find_header(operand.file->path, name, options_.include_dirs)) {
    if (read_once_.contains(*path)) return;
    const SourceFile*& header = headers_[*path];
    if (header == nullptr) header = &inputs_.text(*path, operand.where());
    return enter(*header, language_, operand.where());
  }
  if (const std::string_view macros = system_header(name); !macros.empty()) {
    const SourceFile*& header = headers_[spelling];
    if (header == nullptr) enter(*(header = &inputs_.literal("<built-in>", std::string(macros))), Language::c, {});
    return;
  }
  const std::string note = fmt::format("\nnote: {} was not found; name its folder in include_dirs", spelling);
  const bool is_own = spelling[0] != '<' || !is_system_header(name);
  if (is_own && missing_header_note_.empty()) missing_header_note_ = note;
  // It may hold part of an initialiser, which the next token then shows.
  gap_ = Token{.uncertainty =
                   &uncertainties_.emplace_back(operand.where(), "the table needs the text of this file" + note)};
}

}  // namespace warptab::read::code
