#include "read/source/code/lexer.hpp"

#include <algorithm>
#include <utility>

namespace warptab::read::code {
namespace {

bool is_word(char c) { return is_name_letter(c) || (c & 0x80) != 0; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a' || c == '\0'; }

/// Symbols of two or three characters.
std::string_view long_symbols(Language language) {
  switch (language) {
    case Language::formula:
      return "** << >> <= >= == != && ||";
    case Language::c:
      return "<<= >>= ... << >> <= >= == != && || ++ -- -> :: ## += -= *= /= %= &= |= ^=";
    case Language::fortran:
      return "** (/ /) :: => == /= <= >=";
    case Language::matlab:
      return ".* ./ .^ .' ** <= >= == ~= != && || += -= *= /=";
    case Language::python:
      return "<<= >>= **= //= ** // << >> <= >= == != -> := += -= *= /= %= &= |= ^=";
  }
  return "";
}

}  // namespace

std::optional<std::string_view> assignment_operation(const Token& token) {
  if (token.kind != Token::Kind::symbol || token.text.back() != '=' || among(token.text, "== != ~= <= >= :="))
    return {};
  return token.text.substr(0, token.text.size() - 1);
}

void Excerpt::add(const Token& token) {
  constexpr std::size_t longest_run = 32;
  since_name = token.is_name() ? 0 : since_name + 1;
  if (since_name > longest_run) {
    if (token.kind == Token::Kind::number || token.is(",") || token.is("-")) return;
    if (token.closes() && tokens.size() > longest_run && tokens.back().opens()) return tokens.pop_back();
  }
  tokens.push_back(token);
}

Token Tokens::take() {
  const Token token = next_ < ahead_.size() ? ahead_[next_++] : fetch();
  if (next_ == ahead_.size() || (next_ >= 256 && 2 * next_ >= ahead_.size())) {
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(next_));
    next_ = 0;
  }
  depth_ += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
  if (record_) record_->add(token);
  if (token.uncertainty != nullptr) {
    last_uncertainty_ = token.uncertainty;
    ++uncertainties_taken_;
  }
  return token;
}

void Tokens::excuse_name(std::size_t from) {
  std::vector<Token>& tokens = record_->tokens;
  for (; from < tokens.size() && (tokens[from].is_name() || among(tokens[from].text, ". ::")); ++from) {
    tokens[from].is_excused = true;
  }
}

void Tokens::excuse_all(std::size_t from) {
  for (; from < recorded(); ++from) record_->tokens[from].is_excused = true;
}

std::string Tokens::spelling_since(std::size_t from) const {
  std::string text;
  for (; from < recorded(); ++from) text.append(record_->tokens[from].is_excused ? "" : record_->tokens[from].text);
  return text;
}

void Tokens::require_certain_since(std::size_t mark) {
  if (const Error* uncertainty = uncertainty_since(mark)) throw Error(*uncertainty);
  if (peek().uncertainty != nullptr) throw Error(*peek().uncertainty);
}

void Tokens::look_ahead(std::size_t ahead) {
  while (ahead_.size() <= next_ + ahead) ahead_.push_back(fetch());
}

Token Tokens::expect(std::string_view spelling) {
  if (!peek().is(spelling)) unexpected(fmt::format("'{}'", spelling));
  return take();
}

Token Tokens::expect_name() {
  if (!peek().is_name()) unexpected("a name");
  return take();
}

void Tokens::unexpected(std::string_view wanted) {
  const Token found = peek();
  if (found.ends_line()) fail(found.where(), "expected {}, but the {} ends", wanted, found.at_end() ? "text" : "line");
  fail(found.where(), "expected {}, not '{}'", wanted, found.text.substr(0, 40));
}

bool Tokens::close_to(int depth) {
  while (depth_ > depth) {
    if (take().at_end()) return false;
  }
  return true;
}

void Tokens::skip() {
  const int depth = depth_;
  take();
  close_to(depth);
}

Lexer::Lexer(Language language, const SourceFile& file) : language_(language), file_(&file), text_(file.text) {
  if (language != Language::c && language != Language::python) return;
  for (std::size_t at = text_.find('\\'); at != std::string::npos; at = text_.find('\\', at + 1)) {
    const std::size_t end = text_.find_first_not_of(" \t", at + 1);
    if (this->at(end) != '\n') continue;
    // A Python comment ends with its line, backslash or not.
    if (language == Language::python && this->at(text_.find_last_of("#\n", at)) == '#') continue;
    if (copy_.empty()) copy_ = file.text;
    copy_.replace(at, end + 1 - at, end + 1 - at, splice);
  }
  if (!copy_.empty()) text_ = copy_;
}

Lexer::Lexer(Language language, const SourceFile& file, std::string text, std::uint32_t start)
    : language_(language), file_(&file), copy_(std::move(text)), text_(copy_), start_(start) {}

void Lexer::skip_past(std::string_view closer) {
  const std::size_t found = text_.find(closer, next_);
  next_ = found == std::string::npos ? text_.size() : found + closer.size();
}

void Lexer::skip_line() { next_ = std::min(text_.find('\n', next_), text_.size()); }

bool Lexer::alone_on_line(std::string_view mark) const {
  if (!looking_at(mark)) return false;
  const char after = at(text_.find_first_not_of(" \t", next_ + mark.size()));
  const char before = next_ == 0 ? '\0' : at(text_.find_last_not_of(" \t", next_ - 1));
  return (after == '\n' || after == '\0') && (before == '\n' || before == '\0');
}

bool Lexer::skip_comment() {
  const char c = text_[next_];
  if (language_ == Language::c && c == '/' && at(next_ + 1) == '*') {
    next_ += 2;
    skip_past("*/");
  } else if (language_ == Language::matlab && c == '.' && looking_at("...")) {
    skip_past("\n");
  } else if (language_ == Language::matlab && (c == '%' || c == '#')) {
    // Block comments nest. A line that holds only a comment does not end a row or a continued line.
    const bool whole_line = next_ > 0 && at(text_.find_last_not_of(" \t", next_ - 1)) == '\n';
    for (int open = 0; next_ < text_.size(); next_ = std::min(text_.find_first_of("%#", next_), text_.size())) {
      if (alone_on_line("%{") || alone_on_line("#{")) ++open;
      if (alone_on_line("%}") || alone_on_line("#}")) --open;
      skip_line();
      if (open <= 0) break;
    }
    if (whole_line) skip_past("\n");
  } else if ((language_ == Language::c && c == '/' && at(next_ + 1) == '/') ||
             (language_ == Language::python && c == '#')) {
    skip_line();
  } else {
    return false;
  }
  return true;
}

Token Lexer::fetch() {
  bool after_space = false;
  while (next_ < text_.size()) {
    const char c = text_[next_];
    if (is_blank(c) || c == splice || (c == '\n' && (brackets_ > 0 || language_ == Language::formula))) {
      ++next_;
    } else if (!skip_comment()) {
      break;
    }
    after_space = after_space || c != splice;
  }
  const std::size_t begin = next_;
  const Token::Kind kind = scan(after_space);
  Token token{text_.substr(begin, next_ - begin), file_, static_cast<std::uint32_t>(start_ + begin), kind, after_space};
  if (token.text.size() > 1 && token.text.find(splice) != std::string_view::npos) {
    std::erase(joined_.emplace_back(token.text), splice);
    token.text = joined_.back();
  }
  if (language_ == Language::fortran && token.is("(/")) token.text = "[";
  if (language_ == Language::fortran && token.is("/)")) token.text = "]";
  if (language_ == Language::python) brackets_ = std::max(0, brackets_ + token.opens() - token.closes());
  return token;
}

std::optional<Token> Lexer::fetch_listed_number() {
  constexpr std::size_t longest = 80;
  std::size_t begin = next_;
  while (at(begin) == ' ') ++begin;
  const std::size_t digits = begin + (at(begin) == '-' ? 1 : 0);
  if (!is_digit(at(digits))) return std::nullopt;
  const std::size_t before = std::exchange(next_, digits);
  scan_number();
  const std::size_t end = std::exchange(next_, before);
  if (at(end) != ',' || end - begin > longest ||
      text_.substr(begin, end - begin).find(splice) != std::string_view::npos)
    return std::nullopt;
  next_ = end + 1;
  return Token{{&text_[begin], end - begin}, file_, static_cast<std::uint32_t>(start_ + begin), Token::Kind::number};
}

Token::Kind Lexer::scan(bool after_space) {
  if (next_ >= text_.size()) return Token::Kind::end;
  const char c = text_[next_];
  if (is_digit(c) || (c == '.' && is_digit(at(next_ + 1)))) {
    scan_number();
    return Token::Kind::number;
  }
  if (is_word(c)) return scan_name();
  if (c == '"' || c == '\'') {
    const char before = next_ == 0 || after_space ? ' ' : text_[next_ - 1];
    const bool transposes = language_ == Language::matlab && c == '\'' &&
                            (is_word(before) || std::string_view(")]}'.").find(before) != std::string_view::npos);
    if (!transposes) {
      scan_string();
      return Token::Kind::string;
    }
  }
  scan_symbol();
  return c == '\n' ? Token::Kind::newline : Token::Kind::symbol;
}

Token::Kind Lexer::scan_name() {
  const std::size_t begin = next_;
  while (is_word(at(next_)) || at(next_) == splice) ++next_;
  if (at(next_) != '"' && at(next_) != '\'') return Token::Kind::name;

  const std::string_view prefix = text_.substr(begin, next_ - begin);
  if (language_ == Language::fortran && among(prefix, "b o z x")) {
    scan_string();
    return Token::Kind::number;
  }
  if (language_ == Language::c && at(next_) == '"' && among(prefix, "R LR uR UR u8R")) {
    const std::string head(text_.substr(next_ + 1, 17));
    skip_past(")" + head.substr(0, head.find('(')) + "\"");
    return Token::Kind::string;
  }
  return Token::Kind::name;
}

/// The length of the Fortran operator, such as ".and.", that starts at `from`, or 0.
std::size_t Lexer::dotted_operator(std::size_t from) const {
  if (language_ != Language::fortran || at(from) != '.') return 0;
  std::size_t end = from + 1;
  while (is_letter(at(end))) ++end;
  return end > from + 1 && at(end) == '.' ? end + 1 - from : 0;
}

void Lexer::scan_number() {
  const bool hexadecimal = text_[next_] == '0' && (at(next_ + 1) | 0x20) == 'x';
  for (char last = text_[next_++];; ++next_) {
    while (is_digit(at(next_))) last = text_[next_++];
    const char c = at(next_);
    if (c == splice) continue;
    if (c == '+' || c == '-') {
      const char mark = static_cast<char>(last | 0x20);
      if (hexadecimal ? mark != 'p' : mark != 'e' && mark != 'd') return;
    } else if (c == '.') {
      const bool ellipsis = looking_at("...");
      const bool elementwise = language_ == Language::matlab && among(text_.substr(next_, 2), ".* ./ .^ .'");
      if (ellipsis || elementwise || dotted_operator(next_) != 0) return;
    } else if (!is_word(c) && !(c == '\'' && language_ == Language::c && is_word(at(next_ + 1)))) {
      return;
    }
    last = c;
  }
}

void Lexer::scan_string() {
  const bool escapes = language_ == Language::c || language_ == Language::python;
  const bool triple = language_ == Language::python && looking_at(std::string(3, text_[next_]));
  const std::string quote(triple ? 3 : 1, text_[next_]);
  for (next_ += quote.size(); next_ < text_.size() && (triple || text_[next_] != '\n'); ++next_) {
    if (escapes ? text_[next_] == '\\' && next_ + 1 < text_.size() : looking_at(quote + quote)) {
      ++next_;
    } else if (looking_at(quote)) {
      next_ += quote.size();
      return;
    }
  }
}

void Lexer::scan_symbol() {
  std::size_t length = std::max<std::size_t>(dotted_operator(next_), 1);
  if (const char c = text_[next_], second = at(next_ + 1);
      c != ',' && c != ';' && c != ']' && c != '}' && c != '\n' && !is_word(second) && second > ' ') {
    for (const std::size_t longer : {2, 3}) {
      const std::string_view symbol = text_.substr(next_, longer);
      if (symbol.back() != ' ' && among(symbol, long_symbols(language_))) length = symbol.size();
    }
  }
  next_ += length;
}

}  // namespace warptab::read::code
