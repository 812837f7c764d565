// The definitions of structs, classes, enumerations and templates.
#include <algorithm>
#include <utility>

#include "read/source/c/types.hpp"

namespace warptab::read::code {

void Types::name_type(std::string_view name, Location where, const CType& type) {
  Symbol& symbol = program_.scopes.declare(name, where, program_.scopes.level());
  symbol.is_type = true;
  symbol.type = &type;
}

/// Takes the list after the colon. A base that a macro or a template's arguments choose may be any class.
Spaces::Paths Types::base_classes() {
  const std::size_t mark = tokens_.uncertainty_mark();
  Spaces::Paths bases;
  while (!among(tokens_.peek().text, "{ ; ) }") && !tokens_.peek().at_end()) {
    const std::string name = among(tokens_.peek().text, "public protected private virtual") ? "" : peek_class_name();
    if (name.empty()) {
      tokens_.skip();
      continue;
    }
    Spaces::Paths meanings = program_.scopes.spaces_named(name);
    const bool is_parameter = std::ranges::count(template_parameters_, name, &Token::text) != 0;
    if (is_parameter || (meanings.empty() && name.find('<') != std::string::npos)) bases.emplace(Spaces::any_space);
    bases.merge(meanings);
    take_name();
    if (tokens_.peek().is("<")) skip_angles();
  }
  if (tokens_.uncertainty_since(mark) != nullptr || tokens_.peek().follows_gap) bases.emplace(Spaces::any_space);
  return bases;
}

const CType& Types::record() {
  const Token keyword = tokens_.take();
  skip_attributes();
  // In "class EXPORT Table {" the name comes second.
  if (tokens_.peek().is_name() && tokens_.peek(1).is_name() && !tokens_.peek(1).is("final") &&
      among(tokens_.peek(2).text, "{ : final"))
    tokens_.take();
  const std::string name_with_arguments = peek_class_name();
  const std::string_view name = name_with_arguments.empty() ? "" : take_name();
  if (tokens_.peek().is("<")) skip_angles();
  if (among(tokens_.peek(1).text, "{ :")) tokens_.accept("final");
  const bool derived = tokens_.peek().is(":");
  const Spaces::Paths bases = derived ? base_classes() : Spaces::Paths();
  if (!tokens_.peek().is("{")) return find_type(name) != nullptr ? *find_type(name) : unknown();

  // The name stands for an unknown type until the closing brace, so that no type holds itself.
  if (!name.empty()) name_type(name, keyword.where(), unknown());
  CType type;
  type.kind = CType::Kind::record;
  type.name = name;
  const std::size_t mark = tokens_.uncertainty_mark();
  program_.scopes.open_member(Scopes::Kind::space, tokens_.take().where(), name_with_arguments);
  program_.scopes.import_spaces(bases);
  declare_template_parameters();
  read_members_(type);
  program_.scopes.close();
  if (derived || keyword.is("union") || type.members.empty()) {
    type.problem = Error(keyword.where(), "warptab reads the rows of plain structs only, with no base or union");
  }
  if (const Error* uncertainty = tokens_.uncertainty_since(mark)) type.problem = *uncertainty;
  const CType& complete = types_.emplace_back(std::move(type));
  if (!name.empty()) name_type(name, keyword.where(), complete);
  return complete;
}

const CType& Types::enumeration() {
  const Location where = tokens_.take().where();
  const bool scoped = tokens_.accept("class") || tokens_.accept("struct");
  skip_attributes();
  const std::string_view name = tokens_.peek().is_name() ? take_name() : "";
  const CType& type = tokens_.accept(":") ? type_id() : scalar(Scalar::i32);
  const std::size_t mark = tokens_.uncertainty_mark();
  if (!tokens_.accept("{")) return type;
  if (!name.empty()) name_type(name, where, type);
  if (!name.empty() && !scoped) program_.scopes.add_alias(name, {program_.scopes.block().scope});

  Symbol* previous = nullptr;
  const int depth = tokens_.depth();
  while (tokens_.peek().is_name()) {
    const Token item = tokens_.take();
    const std::string qualified = scoped ? fmt::format("{}::{}", name, item.text) : std::string(item.text);
    Symbol& symbol = program_.scopes.declare(qualified, item.where(), program_.scopes.level());
    symbol.is_constant = true;
    try {
      symbol.value = Value(enumerator(type, previous, item.where()), item.where());
      if (const Error* uncertainty = tokens_.uncertainty_since(mark)) throw Error(*uncertainty);
    } catch (const Error& error) {
      symbol.problem = error;
    }
    previous = &symbol;
    tokens_.close_to(depth);
    while (!tokens_.accept(",") && !tokens_.peek().closes() && !tokens_.peek().at_end()) tokens_.skip();
  }
  tokens_.close_to(depth - 1);
  return type;
}

Constant Types::enumerator(const CType& type, const Symbol* previous, Location where) {
  skip_attributes();
  Integer value = 0;
  if (tokens_.accept("=")) {
    value = program_.evaluator.integer(parser_.expression());
  } else if (previous != nullptr) {
    if (previous->problem) throw Error(*previous->problem);
    value = previous->value->integer() + 1;
  }
  if (!among(tokens_.peek().text, ", }")) tokens_.unexpected("',' or '}'");
  const bool widens = type.scalar == Scalar::i32 && (value > INT32_MAX || value < INT32_MIN);
  const Scalar wider = value < 0 ? Scalar::i64 : value > UINT32_MAX ? Scalar::u64 : Scalar::u32;
  return stored_as(Language::c, Constant::of_integer(value), widens ? wider : type.scalar, where);
}

void Types::template_parameters() {
  tokens_.take();
  for (std::size_t ahead = 2; !among(tokens_.peek(ahead).text, "> >> ; {") && !tokens_.peek(ahead).at_end(); ++ahead) {
    const Token token = tokens_.peek(ahead);
    const bool declared =
        token.is_name() && tokens_.peek(ahead - 1).is_name() && among(tokens_.peek(ahead + 1).text, ", > =");
    if (declared) template_parameters_.push_back(token);
  }
  skip_angles();
}

void Types::declare_template_parameters() {
  for (const Token& parameter : std::exchange(template_parameters_, {})) {
    program_.scopes.add_alias(parameter.text, {});
    program_.scopes.declare(parameter.text, parameter.where(), program_.scopes.level()).problem =
        Error(parameter.where(), fmt::format("'{}' is a template parameter, so its value is not known\n"
                                             "note: write the table's size as a constant",
                                             parameter.text));
  }
}

Declarator Types::declarator(const CType& base, bool name_is_optional) {
  const int depth = tokens_.depth();
  const auto refers = [&](std::size_t ahead) { return among(tokens_.peek(ahead).text, "& &&"); };
  Declarator found{{}, {}, &base, refers(0)};
  found.type = &pointers(base);
  found.is_bracketed = tokens_.peek().is("(") && among(tokens_.peek(1).text, "* &");
  if (found.is_bracketed) {
    found.is_reference = refers(1);
    tokens_.take();
    pointers(base);
  }
  found.first = tokens_.peek();
  const std::size_t recorded = tokens_.recorded();
  if (!name_is_optional || found.first.is_name()) found.name = declarator_name();
  tokens_.excuse_all(recorded);
  if (found.is_bracketed) tokens_.close_to(depth);
  if (found.is_bracketed && tokens_.peek().is("(")) tokens_.skip();
  const InsideOwner inside(program_.scopes, found.name, found.first.where());
  found.type = &extents(*found.type);
  if (found.is_bracketed) found.type = &pointer_to(*found.type);
  return found;
}

std::string_view Types::declarator_name() {
  const std::string_view name = take_name();
  if (name.ends_with("operator")) {
    if (tokens_.peek().is("(")) tokens_.skip();
    while (!among(tokens_.peek().text, "( ; { }") && !tokens_.peek().at_end()) tokens_.skip();
  }
  if (tokens_.peek().is("<")) skip_angles();
  return name;
}

}  // namespace warptab::read::code
