// The C preprocessor, as a stream of tokens. Fortran uses it too.
//
// A macro that neither the files nor the key `defines` define or undefine is unsettled: the old compiler's command line
// may have had it. A condition that depends on one is read as if it were undefined, but the tokens of that branch carry
// an uncertainty, and so does whatever the branch defines. Only a table that is made of such tokens is refused. In
//
//   #ifdef WIDE
//   typedef double real;
//   #else
//   typedef float real;
//   #endif
//
// the second typedef has an uncertainty that names WIDE, and the first is kept aside as code that was left out.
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

#include "read/options.hpp"
#include "read/source/code/syntax.hpp"

namespace warptab::read::code {

/// Headers that are not found are left out, and a prelude stands in for the standard ones.
/// An error here ends the whole reading: every later call throws it again.
class Preprocessor final : public Tokens {
 public:
  Preprocessor(Language language, const SourceFile& file, Inputs& inputs, const SourceOptions& options);

  /// A note that names the first of the program's own headers that was not found; or nothing.
  const std::string& missing_header_note() const { return missing_header_note_; }
  /// The code passed over since the last call, in branches that an unsettled macro could have chosen.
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
  /// One #if with its #elif and #else branches.
  struct Conditional {
    /// The present branch is read; it is compiled under some choice of the unsettled macros.
    bool is_active = true;
    bool is_possible = true;
    /// No later branch is read; none is compiled under any choice.
    bool has_been_active = false;
    bool is_closed = false;
    const Error* uncertainty = nullptr;
    /// X in `#ifndef X`, which is an include guard or a default if `#define X` follows.
    std::string_view absent_macro{};
  };
  struct Truth {
    bool holds;
    const Error* uncertainty;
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
  void define(const Line& line, const Error* uncertainty);

  // conditions.cpp
  void conditional(const Line& line);
  void define_or_undefine(const Line& line);
  Truth truth_of(const Line& line);
  Line with_numbers_for_names(const Line& line);
  Token number_for(const Token& name, bool is_defined);
  const Error* uncertainty_in(const Node& condition, const std::map<const char*, const Error*>& uncertainties);

  // preprocessor.cpp
  const Error* cut_before(const Token& token);
  Token from_file();
  Line directive_line(const Token& mark);
  void directive(const Line& line);
  void include(const Token& operand, std::string_view spelling);
  void enter(const SourceFile& file, Language language, Location where);

  Language language_;
  Inputs& inputs_;
  const SourceOptions& options_;
  std::deque<Lexer> lexers_;
  std::vector<Lexer*> open_files_;
  std::map<std::filesystem::path, const SourceFile*> headers_;
  std::set<std::filesystem::path> read_once_;
  std::uint64_t bytes_read_ = 0;
  bool at_line_start_ = true;
  bool is_fixed_form_ = false;
  /// The offsets in fixed-form files that cut_before has not yet come to.
  std::map<const SourceFile*, std::set<std::size_t>> cuts_;
  /// The first stands for the file itself.
  std::vector<Conditional> conditionals_{1};

  std::deque<Macro> definitions_;
  std::unordered_map<std::string_view, Macro*> macros_;
  /// Each name that a directive defines or undefines, with the uncertainty about whether that directive is compiled.
  std::unordered_map<std::string_view, const Error*> macro_uncertainties_;
  std::vector<Expansion> expansions_;
  std::uint64_t tokens_made_ = 0;
  int argument_depth_ = 0;
  std::deque<std::string> kept_;

  std::string missing_header_note_;
  std::deque<Error> uncertainties_;
  /// Stands for what may have been left out before the next token.
  std::optional<Token> gap_;
  std::optional<Error> failure_;
  Excerpt left_out_;
};

/// What the compiler and the standard headers define, for a file with that name.
std::string prelude(Language language, const std::filesystem::path& path);
/// The macros of a system header that a program may otherwise define for itself; or nothing.
std::string_view system_header(std::string_view name);
/// Whether a header that has no macros there is the system's all the same, and so sets none of the program's own.
bool is_system_header(std::string_view name);

}  // namespace warptab::read::code
