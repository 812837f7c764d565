// Brace initialisers, with C's rules for omitted braces, designators and zero fill.
#pragma once

#include <optional>
#include <vector>

#include "read/source/c/types.hpp"

namespace warptab::read::code {

/// An array of that type with no values yet.
Value zeros_of(const CType& type, Location where);

/// Reads one object's initialiser into a flat list of its type's leaves.
class Initialiser {
 public:
  Initialiser(Preprocessor& tokens, Types& types, Program& program)
      : tokens_(tokens), types_(types), program_(program) {}

  /// Reads from the opening bracket, or a type's name before it. Returns the type, with its size filled in.
  const CType& read(const CType& declared);
  /// Whether the initialiser spelled any number but 0, even if reading it then failed.
  bool has_numbers() const { return has_numbers_; }
  /// The arrays that it points to.
  std::vector<Symbol*> pointees() const;
  /// The array of that type whose leaves start at `first`. Notes in `owner` the arrays that it points to.
  Value take(const CType& type, std::size_t first, Symbol& owner);

 private:
  /// What one pointer or vector holds. Its leaf is a Number of kind `text` whose bits count into `parts_`.
  struct Part {
    Symbol* array = nullptr;
    Value leaves;
  };
  /// The next element to fill of an aggregate whose leaves start at `first`.
  struct Cursor {
    const CType* type;
    std::size_t first;
    std::size_t index;

    bool is_full() const;
    const CType& element() const;
    std::size_t position() const;
  };

  std::size_t braces(const CType& type, Value& leaves, std::size_t first);
  void plain_numbers(Cursor& cursor, Value& leaves);
  void designate(std::vector<Cursor>& path);
  void element(std::vector<Cursor>& path, Value& leaves);
  const CType* written_type();
  std::string remedy_for(const CType& unknown) const;
  bool copy_named_array(const CType& type, Value& leaves, std::size_t first);
  void object(const CType& type, Value& leaves, std::size_t first);
  void scalar(const CType& type, Value& leaves, std::size_t position);
  void store(const CType& type, Constant value, Location where, Value& leaves, std::size_t position);
  Part pointee();
  Part vector(const CType& array);
  void flatten(std::span<const Number> leaves, std::vector<Number>& row, Symbol& owner);

  Preprocessor& tokens_;
  Types& types_;
  Program& program_;
  Value leaves_;
  std::vector<Part> parts_;
  /// The file of the first number, to which all offsets refer.
  const SourceFile* file_ = nullptr;
  std::optional<Scalar> deduced_;
  bool has_numbers_ = false;
  int depth_ = 0;
};

}  // namespace warptab::read::code
