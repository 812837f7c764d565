// A function's parameters and result, as far as they can lead to an array.
#include "read/source/c/writes.hpp"

namespace warptab::read::code {

Symbol& Writes::result_of(std::string_view function) {
  return results_[std::string(function.substr(function.rfind(':') + 1))];
}

void Writes::signature(const Declarator& declarator, bool is_const) {
  const std::string_view function = declarator.name;
  Symbol& returned = result_of(function);
  returned.type = declarator.type;
  returned.is_fixed = true;
  returned.is_reference = declarator.is_reference;
  returned.is_read_only = is_const;

  const int depth = tokens_.depth();
  if (!tokens_.accept("(")) return;
  for (std::size_t position = 0; tokens_.depth() > depth && !tokens_.peek().at_end(); ++position) {
    // What takes any number of arguments prints or logs them.
    if (tokens_.peek().is("...")) program_.aliases.declare_seen(function);
    try {
      if (!tokens_.peek().closes()) parameter(function, position);
    } catch (const Error&) {
      // An unnamed pointer to a function, or the arguments of a macro.
      tokens_.close_to(depth + 1);
    }
    while (!tokens_.peek().is(",") && !tokens_.peek().closes() && !tokens_.peek().at_end()) tokens_.skip();
    tokens_.take();
  }
}

void Writes::parameter(std::string_view function, std::size_t position) {
  const Specifiers specifiers = types_.specifiers();
  const Declarator declarator =
      types_.declarator(specifiers.type != nullptr ? *specifiers.type : types_.unknown(), true);
  const CType& type = *declarator.type;
  const bool copied =
      type.kind == CType::Kind::scalar || type.kind == CType::Kind::vector || type.kind == CType::Kind::record;
  if (specifiers.is_const || (copied && !type.holds_pointers)) program_.aliases.declare_read_only(function, position);
  if (declarator.name.empty()) return;

  Symbol& symbol = program_.scopes.declare(declarator.name, declarator.first.where(), program_.scopes.level());
  symbol.type = type.kind == CType::Kind::array ? &types_.pointer_to(*type.element) : &type;
  symbol.is_local = true;
  symbol.is_reference = declarator.is_reference;
  symbol.is_read_only = specifiers.is_const;
  if (!copied || type.holds_pointers) program_.aliases.declare_parameter(symbol, function, position);
}

void Writes::begin_body(std::string_view function) {
  program_.aliases.declare_seen(function);
  open_results_[program_.scopes.block().function] = &result_of(function);
}

}  // namespace warptab::read::code
