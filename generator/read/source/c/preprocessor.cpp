// Files, directives and conditionals.
#include "read/source/c/preprocessor.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read::code {
namespace {

class TokenList final : public Tokens {
 public:
  TokenList(std::vector<Token> tokens, const Token& near)
      : tokens_(std::move(tokens)), end_{"", near.file, near.offset} {}

 private:
  Token fetch() override { return next_ < tokens_.size() ? tokens_[next_++] : end_; }

  std::vector<Token> tokens_;
  Token end_;
  std::size_t next_ = 0;
};

Token number_at(Token token, std::string_view digits) {
  token.kind = Token::Kind::number;
  token.text = digits;
  return token;
}

/// The header beside the file. A library names its own headers from its root, as in <lib/random/sobol.hpp>.
std::optional<std::filesystem::path> find_header(const std::filesystem::path& file, const std::filesystem::path& name) {
  std::error_code ignored;
  const std::filesystem::path folder = file.parent_path();
  if (is_regular_file(folder / name, ignored)) return (folder / name).lexically_normal();
  const bool own =
      name.stem() == file.stem() || absolute(file, ignored).parent_path().filename() == name.parent_path().filename();
  if (own && is_regular_file(folder / name.filename(), ignored)) return (folder / name.filename()).lexically_normal();
  return std::nullopt;
}

}  // namespace

Preprocessor::Preprocessor(const SourceFile& file, Inputs& inputs) : inputs_(inputs) {
  headers_[file.path.lexically_normal()] = &file;
  enter(file, file.whole());
  enter(inputs.literal("<built-in>", c_prelude(file.path)), file.whole());
}

void Preprocessor::enter(const SourceFile& file, Location where) {
  if (open_files_.size() > limits::nesting) {
    fail(where, "#include passes the nesting limit of {} levels\nnote: does '{}' include itself, with no guard?",
         limits::nesting, file.path.filename().string());
  }
  count_included(bytes_read_, file, where);
  open_files_.push_back(&lexers_.emplace_back(Language::c, file));
  at_line_start_ = true;
}

Token Preprocessor::fetch() {
  if (failure_) throw Error(*failure_);
  try {
    return expanded();
  } catch (const Error& error) {
    failure_ = error;
    throw;
  }
}

std::optional<Token> Preprocessor::fetch_listed_number() {
  const bool plain = expansions_.empty() && !at_line_start_ && !in_doubt() && !after_doubt_ && !failure_;
  return plain ? open_files_.back()->fetch_listed_number() : std::nullopt;
}

Token Preprocessor::from_file() {
  for (;;) {
    Token token = open_files_.back()->fetch();
    const bool starts_line = std::exchange(at_line_start_, token.ends_line());
    if (token.at_end()) {
      if (open_files_.size() == 1) return token;
      open_files_.pop_back();
    } else if (starts_line && token.is("#")) {
      Line line;
      while (!(token = open_files_.back()->fetch()).ends_line()) line.push_back(token);
      at_line_start_ = true;
      if (!line.empty()) directive(line);
    } else if (!token.ends_line() && is_active()) {
      token.doubtful = std::exchange(after_doubt_, false) || in_doubt();
      return token;
    } else if (!token.ends_line() && is_left_open()) {
      left_out_.add(token);
    }
  }
}

void Preprocessor::directive(const Line& line) {
  const Token& name = line[0];
  if (among(name.text, "if ifdef ifndef elif elifdef elifndef else endif")) return conditional(line);
  if (!is_active() || line.size() < 2) return;
  if (name.is("define")) define(line);
  // What follows "#ifndef X, #define X" is a header's body, and only the value of X stays in doubt.
  if (name.is("define") && in_doubt() && conditionals_.back().absent == line[1].text) {
    conditionals_.back().is_doubtful = false;
  }
  if (name.is("undef")) {
    macros_.erase(line[1].text);
    undefined_.insert(line[1].text);
  }
  if (name.is("include")) include(line);
  if (name.is("pragma") && line[1].is("once")) read_once_.insert(name.file->path.lexically_normal());
}

void Preprocessor::conditional(const Line& line) {
  const Token& name = line[0];
  if (name.text.starts_with("if")) {
    if (conditionals_.size() >= limits::nesting)
      fail(name.where(), "#if passes the nesting limit of {} levels", limits::nesting);
    const bool is_off = line.size() == 2 && line[1].is("0");
    const bool is_open = !is_active() && is_left_open() && !is_off;
    conditionals_.push_back({false, !is_active(), in_doubt(), {}, is_open});
  }
  if (conditionals_.empty()) fail(name.where(), "#{} has no #if before it", name.text);
  if (name.is("endif")) {
    after_doubt_ = after_doubt_ || in_doubt();
    conditionals_.pop_back();
    return;
  }
  const bool active = !conditionals_.back().is_settled && (name.is("else") || holds(line));
  conditionals_.back().is_active = active;
  conditionals_.back().is_settled = conditionals_.back().is_settled || active;
}

/// A build's command line, or a missing header, may define any name that is not the compiler's. Returns whether such a
/// header leaves this one in doubt.
bool Preprocessor::note_unset(const Token& name) {
  if (name.text.starts_with('_') || undefined_.contains(name.text)) return false;
  conditionals_.back().is_open = true;
  return !missing_header_note_.empty();
}

bool Preprocessor::is_defined(const Token& name) {
  if (macros_.contains(name.text)) return true;
  if (!note_unset(name)) return false;
  doubt_ = Error(name.where(), fmt::format("a missing header may define '{0}', so this condition cannot be decided{1}, "
                                           "or write #define {0} or #undef {0} above",
                                           name.text, missing_header_note_));
  if (!in_doubt()) conditionals_.back().absent = name.text;
  conditionals_.back().is_doubtful = true;
  return false;
}

bool Preprocessor::holds(const Line& line) {
  const Token& name = line[0];
  if (name.text.ends_with("def")) {
    return (line.size() > 1 && is_defined(line[1])) != name.text.ends_with("ndef");
  }
  Line condition;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const std::size_t bracket = i + 1 < line.size() && line[i + 1].is("(") ? 1 : 0;
    if (line[i].is("defined") && i + 1 + bracket < line.size()) {
      condition.push_back(number_at(line[i], is_defined(line[i + 1 + bracket]) ? "1" : "0"));
      i += 1 + 2 * bracket;
    } else {
      condition.push_back(line[i]);
    }
  }
  condition = expand_all(std::move(condition));
  try {
    TokenList tokens(without_names(condition), name);
    const Node node = Parser(Language::c, tokens).expression();
    if (!tokens.peek().at_end()) tokens.unexpected("the end of the condition");
    const Scopes no_names;
    return Evaluator(Language::c, no_names).integer(node) != 0;
  } catch (const Error& error) {
    doubt_ = error;
    conditionals_.back().is_doubtful = conditionals_.back().is_open = true;
    return false;
  }
}

/// In a condition every integer has 64 bits, and a name that is no macro is 0.
Preprocessor::Line Preprocessor::without_names(const Line& line) {
  Line numbers;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Token& token = line[i];
    require_certain(token);
    if (token.kind == Token::Kind::number && token.text.find_first_of("lL") == std::string_view::npos) {
      numbers.push_back(number_at(token, keep(std::string(token.text) + "l")));
    } else if (token.is_name()) {
      if (token.is("__has_include"))
        fail(token.where(), "which headers a build has is not known, so this condition cannot be decided");
      if (note_unset(token)) {
        fail(token.where(), "'{}' is not defined, so this condition cannot be decided{}", token.text,
             missing_header_note_);
      }
      numbers.push_back(number_at(token, "0l"));
      // As in __has_attribute(aligned).
      if (i + 1 < line.size() && line[i + 1].is("(")) {
        while (i < line.size() && !line[i].is(")")) ++i;
      }
    } else {
      numbers.push_back(token);
    }
  }
  return numbers;
}

void Preprocessor::include(const Line& line) {
  const Line operand(line.begin() + 1, line.end());
  std::string spelling;
  for (const Token& token : line[1].is_name() ? expand_all(operand) : operand) spelling += token.text;
  if (spelling.size() < 3) return;
  const std::string name = spelling.substr(1, spelling.size() - 2);
  const auto path = find_header(line[0].file->path, name);
  if (!path && !system_header(name).empty()) {
    const SourceFile*& header = headers_[spelling];
    if (header == nullptr)
      enter(*(header = &inputs_.literal("<built-in>", std::string(system_header(name)))), line[1].where());
    return;
  }
  if (!path) {
    const bool own = spelling[0] == '"' || name.find('/') != std::string::npos;
    if (own && missing_header_note_.empty() && !name.starts_with("sys/")) {
      missing_header_note_ = fmt::format("\nnote: the header {} was not found; put it beside this file", spelling);
    }
    // It may hold part of an initialiser, which the next token then shows.
    doubt_ = Error(line[1].where(), fmt::format("cannot find {} beside this file", spelling));
    after_doubt_ = true;
    return;
  }
  if (read_once_.contains(*path)) return;
  const SourceFile*& header = headers_[*path];
  if (header == nullptr) header = &inputs_.text(*path, line[1].where());
  enter(*header, line[1].where());
}

}  // namespace warptab::read::code
