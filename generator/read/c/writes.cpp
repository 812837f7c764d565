#include "read/c/writes.hpp"

#include "read/c/types.hpp"

namespace warptab::read::code {
namespace {

/// Whether the call gives its argument's own entries.
bool is_transparent(std::string_view function) { return among(function, "begin data") || function.ends_with("_cast"); }

}  // namespace

Writes::Writes(Preprocessor& tokens, Program& program) : tokens_(tokens), program_(program) {
  Aliases& aliases = program.aliases;
  aliases.declare_writers(
      "memcpy memmove memset fread read qsort reverse sort stable_sort rotate shuffle random_shuffle fill fill_n iota "
      "generate generate_n swap swap_ranges iter_swap cudaMemcpy cudaMemcpyToSymbol MPI_Bcast",
      0);
  aliases.declare_writers("swap iter_swap read", 1);
  aliases.declare_writers("copy copy_n reverse_copy transform partial_sum swap_ranges", 2);
  for (std::size_t position = 1; position < 8; ++position) aliases.declare_writers("scanf fscanf sscanf", position);
}

void Writes::scan(int depth, bool to_comma) {
  previous_ = {};
  brackets_.clear();
  for (Token next = tokens_.peek(); !next.at_end(); next = tokens_.peek()) {
    const bool body = next.is("{") && previous_.is(")") && !to_comma;
    if (tokens_.depth() <= depth && (next.is(";") || next.closes() || body || (to_comma && next.is(",")))) return;
    step();
  }
}

void Writes::scan_header() {
  const int depth = tokens_.depth();
  // for (auto& word : table) and for (int* p = table; ...) may write through their variables.
  std::size_t ahead = 0;
  while (tokens_.peek(ahead).is_name() || tokens_.peek(ahead).is("::")) ++ahead;
  if (ahead > 0 && among(tokens_.peek(ahead).text, "& && *") && among(tokens_.peek(ahead + 2).text, ": =")) {
    const Token name = tokens_.peek(ahead + 1);
    Symbol& variable = program_.scopes.declare(name.text, name.where(), program_.scopes.level());
    variable.is_reference = !tokens_.peek(ahead).is("*");
    note_pointer(variable, ahead + 3);
    for (ahead += 3; ahead > 0; --ahead) tokens_.take();
  }
  previous_ = {};
  brackets_.clear();
  while (tokens_.depth() >= depth && !tokens_.peek().at_end()) step();
}

void Writes::step() {
  const Token token = tokens_.take();
  if (!brackets_.empty() && tokens_.depth() < brackets_.back().depth) {
    const Bracket closed = brackets_.back();
    brackets_.pop_back();
    if (closed.variable != nullptr) operand(*closed.variable, token.where(), closed.before);
  } else if (token.is(",") && !brackets_.empty() && tokens_.depth() == brackets_.back().depth) {
    ++brackets_.back().argument;
  } else if (token.is("(")) {
    open();
  } else if (token.is_name()) {
    if (among(tokens_.peek().text, "( < <<")) {
      callee_ = token;
      before_callee_ = previous_;
    }
    Symbol* symbol = among(previous_.text, ". ->") ? nullptr : program_.scopes.find(token.text);
    if (symbol != nullptr && !symbol->is_constant && !symbol->is_type) operand(*symbol, token.where(), previous_);
  }
  previous_ = token;
}

void Writes::open() {
  const bool called = (previous_.is_name() && !previous_.is("return")) || among(previous_.text, "> >>");
  if (!called || is_transparent(callee_.text)) {
    return brackets_.push_back({tokens_.depth(), {}, called ? callee_ : previous_});
  }
  // Clearing an array before it gets its values changes nothing, and a method is not its namesake in std.
  const Symbol* first = program_.scopes.find(tokens_.peek().text);
  const bool clears = callee_.is("memset") && first != nullptr && !first->is_table && first->target == nullptr;
  const bool reads = among(before_callee_.text, ". ->") && among(callee_.text, "fill generate transform rotate copy");
  brackets_.push_back({tokens_.depth(), clears || reads ? "?" : callee_.text, previous_});
}

/// Takes the subscripts and members after a variable, and notes what is done with it.
void Writes::operand(Symbol& symbol, Location where, const Token& before) {
  if (symbol.type != nullptr && symbol.type->kind == CType::Kind::scalar) return;
  const bool through = before.is("*") || symbol.is_reference;
  const bool stepped = among(tokens_.peek().text, "++ --");
  if (before.is("*") && stepped) tokens_.take();
  bool entry = false;
  for (; tokens_.peek().is("[") || (among(tokens_.peek().text, ". ->") && tokens_.peek(1).is_name()); entry = true) {
    if (!tokens_.peek().opens() && tokens_.peek(2).is("(") && !is_transparent(tokens_.peek(1).text)) break;
    if (!tokens_.peek().opens()) tokens_.take();
    tokens_.skip();
  }
  const Token next = tokens_.peek();
  const bool steps = (entry || symbol.is_reference) && (among(next.text, "++ --") || among(before.text, "++ --"));
  if (steps || ((entry || through) && assignment_operation(next))) return program_.disturb(symbol, where);
  if (next.is("=") && symbol.type != nullptr && symbol.type->kind == CType::Kind::pointer) note_pointer(symbol, 1);

  if (brackets_.empty() || tokens_.depth() != brackets_.back().depth) return;
  Bracket& bracket = brackets_.back();
  const bool leads = among(before.text, "( , & ) ::") || is_transparent(before.text);
  if (!bracket.function.empty() && leads) {
    program_.aliases.pass(symbol, bracket.function, std::to_string(bracket.argument), where);
  } else if (bracket.function.empty() && bracket.variable == nullptr && (leads || before.is("*"))) {
    bracket.variable = &symbol;
  }
}

void Writes::parameters(std::string_view function) {
  const int depth = tokens_.depth();
  std::size_t position = 0;
  bool declared = false;
  for (Token last = tokens_.take(); tokens_.depth() > depth && !tokens_.peek().at_end();) {
    const Token token = tokens_.take();
    const Symbol* known = token.is_name() ? program_.scopes.find(token.text) : nullptr;
    if (token.is(",") && tokens_.depth() == depth + 1) {
      ++position;
      declared = false;
    } else if (token.is_name() && !declared && among(tokens_.peek().text, ", ) [ =") &&
               (known == nullptr || !known->is_type)) {
      Symbol& parameter = program_.scopes.declare(token.text, token.where(), program_.scopes.level());
      parameter.is_reference = last.is("&");
      program_.aliases.declare_parameter(parameter, function, position);
      declared = true;
    }
    last = token;
  }
}

void Writes::note_pointer(Symbol& pointer, std::size_t ahead) {
  Symbol* named = nullptr;
  for (const std::size_t end = ahead + 16; ahead < end && named == nullptr; ++ahead) {
    const Token token = tokens_.peek(ahead);
    const bool computes = token.is_name() && tokens_.peek(ahead + 1).is("(") && !is_transparent(token.text);
    if (computes || among(token.text, "; , [ + sizeof new")) break;
    named = program_.scopes.find(token.text);
    if (named != nullptr && named->is_type) named = nullptr;
  }
  if (named != &pointer) pointer.target = named;
}

}  // namespace warptab::read::code
