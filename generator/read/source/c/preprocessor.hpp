// The C preprocessor, as a stream of tokens.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "read/source/code/lexer.hpp"

namespace warptab::read::code {

/// Reads the headers that lie beside the file. Others are left out, and a prelude stands in for the standard ones.
/// An error here ends the whole reading: every later call throws it again.
class Preprocessor final : public Tokens {
 public:
  Preprocessor(const SourceFile& file, Inputs& inputs);

  /// Refuses a token that depends on an #if which could not be decided.
  void require_certain(const Token& token) const {
    if (token.doubtful && doubt_) throw Error(*doubt_);
  }
  /// A note that names the first of the program's own headers that was not found; or nothing.
  const std::string& missing_header_note() const { return missing_header_note_; }
  /// The code passed over since the last call, in branches that a macro from outside the file could have chosen.
  std::vector<Token> take_left_out() { return std::exchange(left_out_, {}).tokens; }
  /// Keeps made-up text for as long as the tokens live.
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }

 private:
  using Line = std::vector<Token>;

  struct Macro {
    bool is_function = false;
    bool is_variadic = false;
    bool is_expanding = false;
    std::vector<std::string_view> parameters;
    Line body;
  };
  /// Tokens to be read before the file's next.
  struct Expansion {
    Line tokens;
    Macro* macro = nullptr;
    std::size_t next = 0;
  };
  struct Conditional {
    bool is_active = false;
    bool is_settled = false;
    bool is_doubtful = false;
    /// The macro, if any, whose absence alone is in doubt.
    std::string_view absent{};
    /// A macro that the file neither defines nor undefines has had a say in it.
    bool is_open = false;
  };

  Token fetch() override;
  std::optional<Token> fetch_listed_number() override;

  // macros.cpp
  Token unexpanded();
  Token expanded();
  Line expand_all(Line tokens);
  std::optional<std::vector<Line>> arguments(const Macro& macro, const Token& name);
  Line substitute(const Macro& macro, const Token& name, const std::vector<Line>& arguments);
  void paste(Line& result, const Line& right, const Token& name);
  void spend(std::size_t tokens, const Token& name);
  void define(const Line& line);

  // preprocessor.cpp
  Token from_file();
  void directive(const Line& line);
  void conditional(const Line& line);
  bool holds(const Line& line);
  bool is_defined(const Token& name);
  bool note_unset(const Token& name);
  /// Whether another build could compile the code that is being passed over.
  bool is_left_open() const { return conditionals_.back().is_open; }
  Line without_names(const Line& line);
  void include(const Line& line);
  void enter(const SourceFile& file, Location where);
  bool is_active() const { return conditionals_.empty() || conditionals_.back().is_active; }
  bool in_doubt() const { return !conditionals_.empty() && conditionals_.back().is_doubtful; }

  Inputs& inputs_;
  std::deque<Lexer> lexers_;
  std::vector<Lexer*> open_files_;
  std::map<std::filesystem::path, const SourceFile*> headers_;
  std::set<std::filesystem::path> read_once_;
  std::uint64_t bytes_read_ = 0;
  bool at_line_start_ = true;
  std::vector<Conditional> conditionals_;

  std::deque<Macro> definitions_;
  std::unordered_map<std::string_view, Macro*> macros_;
  std::set<std::string_view> undefined_;
  std::vector<Expansion> expansions_;
  std::uint64_t tokens_made_ = 0;
  int argument_depth_ = 0;
  std::deque<std::string> kept_;

  std::string missing_header_note_;
  std::optional<Error> doubt_;
  /// An undecided #if has just ended, and may have left something out before the next token.
  bool after_doubt_ = false;
  std::optional<Error> failure_;
  Excerpt left_out_;
};

/// What the standard headers and the compiler define, for a file with that name.
std::string c_prelude(const std::filesystem::path& path);
/// The macros of a system header that a program may otherwise define for itself; or nothing.
std::string_view system_header(std::string_view name);

}  // namespace warptab::read::code
