#include "read/c/writes.hpp"

#include "read/c/types.hpp"

namespace warptab::read::code {

Writes::Writes(Preprocessor& tokens, Program& program) : tokens_(tokens), program_(program) {
  for (const char* name : {"memcpy", "memmove", "memset", "fread", "qsort", "reverse", "sort", "rotate", "shuffle",
                           "random_shuffle", "fill", "fill_n", "iota", "cudaMemcpyToSymbol"}) {
    writers_[name] = 0b1;
  }
  writers_["swap"] = 0b11;
  writers_["swap_ranges"] = 0b101;
  writers_["copy"] = writers_["copy_n"] = writers_["transform"] = 0b100;
  writers_["scanf"] = writers_["fscanf"] = writers_["sscanf"] = ~0U;
}

void Writes::scan(int depth, bool to_comma) {
  previous_ = {};
  calls_.clear();
  for (Token next = tokens_.peek(); !next.at_end(); next = tokens_.peek()) {
    const bool body = next.is("{") && previous_.is(")") && !to_comma;
    if (tokens_.depth() <= depth && (next.is(";") || next.closes() || body || (to_comma && next.is(",")))) return;
    step();
  }
}

void Writes::scan_header() {
  const int depth = tokens_.depth();
  // for (auto& word : table) may write through its variable.
  std::size_t ahead = 0;
  while (tokens_.peek(ahead).is_name() || tokens_.peek(ahead).is("::")) ++ahead;
  if (among(tokens_.peek(ahead).text, "& &&") && tokens_.peek(ahead + 2).is(":")) {
    const Token name = tokens_.peek(ahead + 1);
    Symbol* range = program_.scopes.find(tokens_.peek(ahead + 3).text);
    program_.scopes.declare(name.text, name.where(), program_.scopes.level()).target = range;
  }
  calls_.clear();
  while (tokens_.depth() >= depth && !tokens_.peek().at_end()) step();
}

void Writes::step() {
  const Token token = tokens_.take();
  while (!calls_.empty() && tokens_.depth() < calls_.back().depth) calls_.pop_back();
  if (token.is(",") && !calls_.empty() && tokens_.depth() == calls_.back().depth) calls_.back().arguments_written >>= 1;
  if (token.is_name() && !previous_.is(".") && !previous_.is("->")) {
    const auto writer = tokens_.peek().is("(") ? writers_.find(token.text) : writers_.end();
    if (writer != writers_.end()) {
      // Clearing an array before it gets its values changes nothing.
      const Symbol* first = program_.scopes.find(tokens_.peek(1).text);
      tokens_.take();
      if (!token.is("memset") || first == nullptr || first->is_table)
        calls_.push_back({tokens_.depth(), writer->second});
    } else if (Symbol* symbol = program_.scopes.find(token.text); symbol != nullptr && !symbol->is_constant) {
      variable(*symbol, token);
    }
  }
  previous_ = token;
}

void Writes::variable(Symbol& symbol, const Token& name) {
  if (symbol.is_type || (symbol.type != nullptr && symbol.type->kind == CType::Kind::scalar)) return;
  const bool passed =
      !calls_.empty() && tokens_.depth() == calls_.back().depth && (calls_.back().arguments_written & 1) != 0;
  const bool through = previous_.is("*") || (symbol.type == nullptr && symbol.target != nullptr);
  if (through && among(tokens_.peek().text, "++ --")) tokens_.take();
  bool entry = false;
  for (; tokens_.peek().is("[") || (among(tokens_.peek().text, ". ->") && tokens_.peek(1).is_name()); entry = true) {
    if (!tokens_.peek().opens()) tokens_.take();
    tokens_.skip();
  }
  const Token next = tokens_.peek();
  const bool stepped = entry && (among(next.text, "++ --") || among(previous_.text, "++ --"));
  if (passed && (!entry || next.is("("))) return mark_changed(symbol, name.where());
  if (passed || stepped || ((entry || through) && assignment_operation(next))) program_.disturb(symbol, name.where());
}

void Writes::parameters() {
  const int depth = tokens_.depth();
  parameters_ = {nullptr};
  for (tokens_.take(); tokens_.depth() > depth && !tokens_.peek().at_end();) {
    const Token token = tokens_.take();
    if (token.is(",") && tokens_.depth() == depth + 1) parameters_.push_back(nullptr);
    if (token.is_name() && parameters_.back() == nullptr && among(tokens_.peek().text, ", ) [ =") &&
        (program_.scopes.find(token.text) == nullptr || !program_.scopes.find(token.text)->is_type)) {
      parameters_.back() = &program_.scopes.declare(token.text, token.where(), program_.scopes.level());
    }
  }
}

void Writes::end_function(const Scopes::Block& body) {
  std::uint32_t written = 0;
  for (std::size_t i = 0; i < parameters_.size() && i < 32; ++i) {
    if (parameters_[i] != nullptr && parameters_[i]->changed) written |= 1U << i;
  }
  parameters_.clear();
  if (body.scope.empty()) return;
  const std::string name = body.scope.substr(0, body.scope.size() - 2);
  writers_[name.substr(name.rfind(':') + 1)] = written;
}

void Writes::note_pointer(Symbol& pointer) {
  for (std::size_t ahead = 0; ahead < 16 && !among(tokens_.peek(ahead).text, "; , [") && pointer.target == nullptr;
       ++ahead) {
    Symbol* named = program_.scopes.find(tokens_.peek(ahead).text);
    if (named != nullptr && named != &pointer && !named->is_type && !named->is_constant) pointer.target = named;
  }
}

}  // namespace warptab::read::code
