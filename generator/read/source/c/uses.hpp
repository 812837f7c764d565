// What C code that is not evaluated makes of a variable: an entry, or an address through which it could write.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "read/source/c/types.hpp"

namespace warptab::read::code {

/// A variable with the subscripts, members, casts and parentheses that apply to it.
struct Use {
  Symbol* variable;
  /// The last member on the way that points elsewhere.
  Symbol* member = nullptr;
  /// Null where it is not known.
  const CType* type = nullptr;
  /// Its tokens.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// It is a part of the variable, and not all of it.
  bool is_part = false;
  /// It lies behind a subscript or a pointer.
  bool is_inside = false;
  bool is_address = false;

  Symbol& holder() const { return member != nullptr ? *member : *variable; }
  bool has_type() const {
    return type != nullptr && type->kind != CType::Kind::unknown && type->kind != CType::Kind::deduced;
  }
  /// Whether its value lets other code write to the array.
  bool gives_array() const;
};

/// Some statements' tokens, with their brackets paired.
class Statements {
 public:
  Statements(std::vector<Token> tokens, const Scopes& scopes);

  std::size_t size() const { return tokens_.size(); }
  /// An end token on either side of them.
  const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : outside_; }
  /// The bracket that closes or opens the one at `index`.
  std::size_t partner(std::size_t index) const { return partners_[index]; }

  /// The use of a variable, or of a function's result, that tokens `begin` up to `end` name.
  Use use_of(Symbol& variable, std::size_t begin, std::size_t end) const;
  /// For the bracket at `index`: the function that it calls, "?" if that has no name, or nothing if it is no call.
  std::string_view callee(std::size_t index) const;
  /// Whether that function only reads, and gives back a place in its first argument.
  bool passes_through(std::size_t index) const;
  /// Whether they hold a lambda with a pointer or a reference to other than const among its parameters.
  bool has_writing_lambda() const { return has_writing_lambda_; }
  /// Whether the name at `index` is being declared.
  bool is_declared(std::size_t index) const;

 private:
  std::size_t callee_at(std::size_t index) const;
  bool ends_operand(std::size_t index) const;
  bool is_cast(std::size_t closer) const;
  bool take_member(Use& use) const;
  bool take_suffix(Use& use) const;
  bool take_prefix(Use& use) const;
  bool take_parentheses(Use& use) const;

  std::vector<Token> tokens_;
  const Scopes& scopes_;
  std::vector<std::size_t> partners_;
  /// The innermost bracket around each token.
  std::vector<std::size_t> openers_;
  Token outside_;
  bool has_writing_lambda_ = false;
};

/// Moves the use on to an element of what it is.
void dereference(Use& use);

/// What the standard, CUDA and other common libraries do with the arrays that they are given.
void declare_c_library(Aliases& aliases);
/// Whether the name is of a family of library functions, or of a macro for an array's length, that only read.
bool only_reads(std::string_view function);

}  // namespace warptab::read::code
