// Tokens of every language that warptab reads.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "base/inputs.hpp"
#include "read/text/numeral.hpp"

namespace warptab::read::code {

/// `c` stands for the whole family, and `formula` for the expressions of a manifest.
enum class Language : std::uint8_t { formula, c, fortran, matlab, python };

struct Token {
  enum class Kind : std::uint8_t { end, newline, name, number, string, symbol };

  std::string_view text;
  const SourceFile* file = nullptr;
  std::uint32_t offset = 0;
  Kind kind = Kind::end;
  bool after_space = false;
  /// A macro's name met inside that macro's own expansion, which C never expands.
  bool painted = false;
  /// The statement declares or initialises this name here, so it is no mention.
  bool is_excused = false;
  /// The token itself is certain, and `uncertainty` is about code that may stand before it.
  bool follows_gap = false;
  /// Set if the token is here only because an #if on an unsettled macro went one way, or if it follows text that
  /// a Fortran compiler may or may not have read. The error names the cause.
  const Error* uncertainty = nullptr;

  Location where() const { return {file, offset}; }
  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_name() const { return kind == Kind::name; }
  /// Why another choice of macros might remove this token, or null.
  const Error* doubt() const { return follows_gap ? nullptr : uncertainty; }
  void require_certain() const {
    if (doubt() != nullptr) throw Error(*doubt());
  }
  bool at_end() const { return kind == Kind::end; }
  bool ends_line() const { return kind == Kind::end || kind == Kind::newline; }
  bool opens() const { return text.size() == 1 && (text[0] == '(' || text[0] == '[' || text[0] == '{'); }
  bool closes() const { return text.size() == 1 && (text[0] == ')' || text[0] == ']' || text[0] == '}'); }
  /// In a list of template arguments: 1 for <, -1 for > and -2 for >>.
  int angles_opened() const { return is("<") ? 1 : is(">") ? -1 : is(">>") ? -2 : 0; }
};

/// Whether the token assigns, and if so with which operation: "" for =, "+" for += and so on.
std::optional<std::string_view> assignment_operation(const Token& token);

/// Tokens kept for a later look at the names among them. It leaves out most of a long list of numbers.
struct Excerpt {
  std::vector<Token> tokens;
  std::size_t since_name = 0;

  void add(const Token& token);
};

/// A stream of tokens with look-ahead. After the last token it yields `end` for ever.
class Tokens {
 public:
  Tokens() = default;
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;
  virtual ~Tokens() = default;

  Token peek(std::size_t ahead = 0) {
    if (ahead_.size() <= next_ + ahead) look_ahead(ahead);
    return ahead_[next_ + ahead];
  }
  Token take();
  /// The quick way through a table: takes a number, with any minus in its text, and the comma after it, if it can do so
  /// at once.
  std::optional<Token> take_listed_number() { return ahead_.empty() ? fetch_listed_number() : std::nullopt; }
  bool accept(std::string_view spelling) {
    if (!peek().is(spelling)) return false;
    take();
    return true;
  }
  Token expect(std::string_view spelling);
  Token expect_name();
  [[noreturn]] void unexpected(std::string_view wanted);

  /// How many of the brackets taken are still open.
  int depth() const { return depth_; }
  /// Takes tokens until only `depth` brackets are open. False if the input ends first.
  bool close_to(int depth);
  /// Takes one token or, if that opens a bracket, everything up to its partner.
  void skip();

  /// From now on, keeps the tokens that are taken until `take_record` hands them over.
  void start_recording() { record_.emplace(); }
  std::vector<Token> take_record() { return std::exchange(*record_, {}).tokens; }
  /// The place in the record of the next token to be taken.
  std::size_t recorded() const { return record_->tokens.size(); }
  /// Excuses the name, which may be qualified, that starts at this place of the record.
  void excuse_name(std::size_t from);
  void excuse_all(std::size_t from);
  /// The recorded tokens from that place on, without those that are excused.
  std::string spelling_since(std::size_t from) const;

  /// Starts a stretch of tokens for `uncertainty_since`. What may have been left out before the stretch is no part of
  /// it.
  std::size_t uncertainty_mark() { return uncertainties_taken_ + (peek().follows_gap ? 1 : 0); }
  /// Why the tokens taken since the mark depend on an unsettled macro, or null.
  const Error* uncertainty_since(std::size_t mark) const {
    return uncertainties_taken_ > mark ? last_uncertainty_ : nullptr;
  }
  /// Throws that error, or the one for code left out before the next token.
  void require_certain_since(std::size_t mark);

 private:
  virtual Token fetch() = 0;
  virtual std::optional<Token> fetch_listed_number() { return std::nullopt; }
  void look_ahead(std::size_t ahead);

  std::vector<Token> ahead_;
  std::size_t next_ = 0;
  int depth_ = 0;
  std::optional<Excerpt> record_;
  std::size_t uncertainties_taken_ = 0;
  const Error* last_uncertainty_ = nullptr;
};

/// Stands in a lexer's text for each byte that joins two lines, so that offsets stay those of the file.
inline constexpr char splice = '\x01';

/// Never fails: a byte that starts no token is a symbol. Tokens last as long as the lexer.
class Lexer final : public Tokens {
 public:
  Lexer(Language language, const SourceFile& file);
  /// `text` stands for the bytes of the file from `start` on.
  Lexer(Language language, const SourceFile& file, std::string text, std::uint32_t start = 0);

  Language language() const { return language_; }
  std::optional<Token> fetch_listed_number() override;

 private:
  Token fetch() override;
  char at(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
  bool looking_at(std::string_view text) const { return text_.substr(next_).starts_with(text); }
  void skip_past(std::string_view closer);
  void skip_line();
  bool skip_comment();
  bool alone_on_line(std::string_view mark) const;
  std::size_t dotted_operator(std::size_t from) const;
  Token::Kind scan(bool after_space);
  Token::Kind scan_name();
  void scan_number();
  void scan_string();
  void scan_symbol();

  Language language_;
  const SourceFile* file_;
  /// The text, where it is not the file's own.
  std::string copy_;
  std::string_view text_;
  std::uint32_t start_ = 0;
  std::size_t next_ = 0;
  /// Python's line ends do not count inside brackets.
  int brackets_ = 0;
  std::deque<std::string> joined_;
};

}  // namespace warptab::read::code
