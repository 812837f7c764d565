// C and C++ types, and the syntax that depends on knowing them.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "read/source/c/preprocessor.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read::code {

struct CType {
  /// A deduced type is `auto`, or the elements of `std::array a{...}`. A std::array is a record around an array.
  enum class Kind : std::uint8_t { unknown, deduced, scalar, pointer, vector, array, record };

  struct Member {
    std::string_view name;
    const CType* type;
    /// How many leaves come before it.
    std::size_t first;
    bool has_default = false;
  };

  Kind kind = Kind::unknown;
  /// Only for an unknown type, a named struct, a vector, "bool" and "long double".
  std::string_view name;
  Scalar scalar = Scalar::i32;
  const CType* element = nullptr;
  /// Empty for an array that its initialiser sizes.
  std::optional<std::size_t> count;
  std::vector<Member> members;
  /// How many scalars, pointers and vectors it holds.
  std::size_t leaves = 1;
  /// Empty where the layout is not known.
  std::optional<std::size_t> bytes;
  std::size_t alignment = 1;
  int height = 0;
  /// It is, or has in it, a pointer or a vector.
  bool holds_parts = false;
  bool holds_pointers = false;
  /// It is, or has in it, a struct whose members have initialisers.
  bool has_defaults = false;
  /// Why an object of this type cannot be read.
  std::optional<Error> problem;

  bool is_aggregate() const { return kind == Kind::array || kind == Kind::record; }
  bool is_wrapper() const { return members.size() == 1 && members[0].type->kind == Kind::array; }
  /// The array that a std::array holds, or else the type itself.
  const CType& unwrapped() const { return is_wrapper() ? *members[0].type : *this; }
  /// The value as a variable of this scalar type holds it.
  Constant stored(const Constant& value, Location where) const;
  void add_member(std::string_view name, const CType& type, Location where);
};

struct Specifiers {
  /// Null if no type was written.
  const CType* type = nullptr;
  bool is_const = false;
  bool is_static = false;
  bool is_extern = false;
  bool is_typedef = false;
};

struct Declarator {
  /// Its name's first token.
  Token first;
  std::string_view name;
  const CType* type;
  bool is_reference = false;
  /// It is written as in (*name)[2] or (*name)(int).
  bool is_bracketed = false;
};

class Types {
 public:
  /// `read_members` reads the statements of a class up to its closing brace.
  Types(Preprocessor& tokens, Program& program, std::function<void(CType&)> read_members);

  Parser& parser() { return parser_; }
  /// Whether a type's keyword or a known type's name starts at that token.
  bool starts_type(std::size_t ahead = 0);
  /// The name that starts at that token, with its qualifiers; moves `ahead` past it.
  std::string_view peek_name(std::size_t& ahead);
  std::string_view take_name();
  /// The class that the next type may be, with its template arguments.
  std::string peek_class_name();
  /// The classes or namespaces that this name may mean.
  Spaces::Paths peek_spaces();
  /// Reads what follows the word `using`.
  void using_statement();
  /// A name with its pointers and extents. It stops before a function's parameters.
  Declarator declarator(const CType& base, bool name_is_optional = false);
  /// Whether the name of an array, struct or vector type comes next.
  bool starts_aggregate_type();
  Specifiers specifiers();
  /// A type with no name in it, as in a cast.
  const CType& type_id();
  /// Applies any * and &, and any [n], that come next.
  const CType& pointers(const CType& type);
  const CType& extents(const CType& type);
  void skip_attributes();
  void name_type(std::string_view name, Location where, const CType& type);

  /// Reads "template <...>". Its parameters hide outer constants once they are declared, in the class or function.
  void template_parameters();
  void declare_template_parameters();
  void forget_template_parameters() { template_parameters_.clear(); }

  const CType& array_of(const CType& element, std::optional<std::size_t> count, Location where);
  const CType& pointer_to(const CType& type);
  /// The type, with the uncertainty as its problem if there is one.
  const CType& with_uncertainty(const CType& type, const Error* uncertainty);
  const CType* find_type(std::string_view name) const;
  const CType& unknown() const { return types_.front(); }

 private:
  CType& make(CType::Kind kind);
  const CType& scalar(Scalar scalar);
  /// The name being declared, without any template arguments after it.
  std::string_view declarator_name();
  const CType& keyword_type();
  const CType& named_type();
  const CType& library_template(std::string_view name, Location where);
  const CType& sized_array(const CType& element, const Node& count);
  /// Skips from < to its >.
  void skip_angles();
  void close_angle();
  Spaces::Paths base_classes();
  const CType& record();
  const CType& enumeration();
  Constant enumerator(const CType& type, const Symbol* previous, Location where);

  /// How the <...> that starts at that token is spelled, with a dot for any colons; moves `ahead` past it.
  std::string peek_template_arguments(std::size_t& ahead);

  // operands.cpp
  std::optional<Node> operand();
  bool starts_cast();
  Node cast(const CType& type, Node operand);
  Node size_of();

  Preprocessor& tokens_;
  Program& program_;
  Parser parser_;
  std::function<void(CType&)> read_members_;
  std::deque<CType> types_{1};
  std::array<const CType*, 11> scalars_{};
  std::vector<Token> template_parameters_;
  /// The second half of a >> is still to be used.
  bool angle_closed_ = false;
  int depth_ = 0;
};

}  // namespace warptab::read::code
