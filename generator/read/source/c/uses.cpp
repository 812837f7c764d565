#include "read/source/c/uses.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

constexpr std::size_t none = SIZE_MAX;
/// The keywords that an operand may follow.
constexpr std::string_view leading_words =
    "return co_return else do try case throw if while for switch constexpr mutable and or not delete";

}  // namespace

bool Use::gives_array() const {
  if (is_address) return true;
  if (!has_type()) return !is_part;
  // One row of structs, such as a float4, is an entry.
  return type->kind != Kind::scalar && (!is_part || type->unwrapped().kind != Kind::record);
}

void dereference(Use& use) {
  use.is_part = use.is_inside = true;
  if (std::exchange(use.is_address, false) || use.type == nullptr) return;
  const CType& whole = use.type->kind == Kind::vector ? *use.type->element : use.type->unwrapped();
  use.type = whole.element;
}

Statements::Statements(std::vector<Token> tokens, const Scopes& scopes)
    : tokens_(std::move(tokens)), scopes_(scopes), partners_(size(), none), openers_(size(), none) {
  std::size_t open = none;
  for (std::size_t i = 0; i < size(); ++i) {
    if (tokens_[i].closes() && open != none) {
      partners_[i] = open;
      partners_[open] = i;
      open = openers_[open];
    }
    openers_[i] = open;
    const bool in_lambda_list = open != none && (*this)[open - 1].is("]") && !ends_operand(partners_[open - 1] - 1);
    if (in_lambda_list && among(tokens_[i].text, "* & &&") && !(*this)[i - 2].is("const")) has_writing_lambda_ = true;
    if (tokens_[i].opens()) {
      partners_[i] = size();
      open = i;
    }
  }
}

/// As in (unsigned*) or (const word_t&).
bool Statements::is_cast(std::size_t closer) const {
  if (!(*this)[closer].is(")") || partners_[closer] == none) return false;
  const Token& before = (*this)[partners_[closer] - 1];
  if (before.is_name() && !among(before.text, "return else do")) return false;
  const Symbol* named = scopes_.find((*this)[closer - 1].text);
  return among((*this)[closer - 1].text, "* &") ||
         (named != nullptr && named->is_type && named->type->kind != Kind::scalar);
}

bool Statements::ends_operand(std::size_t index) const {
  if (among((*this)[index].text, "++ --")) --index;
  const Token& token = (*this)[index];
  if (token.is_name()) return !among(token.text, leading_words);
  if (!token.is(")")) return token.is("]") || token.kind == Token::Kind::number;
  return !is_cast(index) && partners_[index] != none && !among((*this)[partners_[index] - 1].text, "if while for");
}

bool Statements::is_declared(std::size_t index) const {
  const bool points = among((*this)[index - 1].text, "* &") && (*this)[index + 1].is("=");
  const std::size_t type = index - (points ? 2 : 1);
  return (*this)[type].is_name() && ends_operand(type) && !(*this)[type].is("sizeof");
}

/// The token before the bracket and any template arguments or launch configuration.
std::size_t Statements::callee_at(std::size_t index) const {
  std::size_t at = index - 1;
  for (int open = 0, steps = 0; open > 0 || among((*this)[at].text, "> >>"); --at) {
    const Token& token = (*this)[at];
    if (token.at_end() || token.opens() || among(token.text, "; && || =") || ++steps > limits::nesting) return none;
    if (token.closes()) at = partners_[at];
    if (among(token.text, "> >>")) open += static_cast<int>(token.text.size());
    if (among(token.text, "< <<")) open -= static_cast<int>(token.text.size());
  }
  return at;
}

std::string_view Statements::callee(std::size_t index) const {
  if (tokens_[index].is("[")) return {};
  const std::size_t at = callee_at(index);
  const Token& name = (*this)[at];
  if (name.is_name()) return among(name.text, leading_words) ? "" : name.text;
  // A pointer to a function, one of a table of them, or a lambda.
  const bool pointed = name.is(")") && ends_operand(at) && (*this)[partners_[at] + 1].is("*");
  return tokens_[index].is("(") && (pointed || name.is("]") || name.is("}")) ? "?" : "";
}

bool Statements::passes_through(std::size_t index) const {
  const std::size_t at = callee_at(index);
  const std::string_view function = (*this)[at].text;
  return function.ends_with("_cast") || among(function, "begin end lower_bound upper_bound max_element min_element") ||
         ((*this)[at - 1].is("::") &&
          among(function, "rbegin rend data next prev move forward ref span get find find_if"));
}

bool Statements::take_member(Use& use) const {
  const Token& name = (*this)[use.end + 1];
  const bool is_call = (*this)[use.end + 2].is("(");
  const bool gives_entry = among(name.text, "at front back");
  if (is_call && !gives_entry && !among(name.text, "begin end rbegin rend data")) return false;
  if (tokens_[use.end].is("->")) dereference(use);
  use.end = is_call ? partners_[use.end + 2] + 1 : use.end + 2;
  if (is_call) {
    dereference(use);
    use.is_address = !gives_entry;
    return true;
  }

  const auto members = use.type == nullptr ? std::span<const CType::Member>() : std::span(use.type->members);
  const auto member = std::ranges::find(members, name.text, &CType::Member::name);
  use.type = member == members.end() ? nullptr : member->type;
  if (member != members.end() && member->symbol != nullptr) {
    if (member->type->holds_pointers) use.member = member->symbol;
    if (member->symbol->is_table) use.variable = member->symbol;
  }
  if (Symbol* own = use.is_part ? nullptr : scopes_.find(fmt::format("{}.{}", use.variable->name, name.text))) {
    use.variable = own;
  }
  use.is_part = true;
  return true;
}

bool Statements::take_suffix(Use& use) const {
  const Token& next = (*this)[use.end];
  if (next.is("[")) {
    dereference(use);
    use.end = partners_[use.end] + 1;
    return true;
  }
  // As in *p++.
  if (among(next.text, "++ --") && use.gives_array() && !use.variable->is_reference) return ++use.end, true;
  return among(next.text, ". ->") && (*this)[use.end + 1].is_name() && take_member(use);
}

bool Statements::take_prefix(Use& use) const {
  const Token& before = (*this)[use.begin - 1];
  if (is_cast(use.begin - 1)) {
    use.begin = partners_[use.begin - 1];
    return true;
  }
  const bool steps = among(before.text, "++ --") && use.gives_array() && !use.variable->is_reference;
  if (!steps && (!among(before.text, "* &") || ends_operand(use.begin - 2))) return false;
  if (before.is("*")) dereference(use);
  if (before.is("&")) use.is_address = true;
  --use.begin;
  return true;
}

/// An address stays one through arithmetic, as in *(t + 1). An entry does so only where it stands alone.
bool Statements::take_parentheses(Use& use) const {
  const std::size_t opener = openers_[use.begin];
  if (!(*this)[opener].is("(")) return false;
  const std::string_view function = callee(opener);
  const bool leads = opener + 1 == use.begin;
  const bool alone = leads && partners_[opener] == use.end;
  const bool moves = use.gives_array() && (leads || (use.has_type() && function.empty())) &&
                     !among((*this)[use.end].text, "== != < > <= >= && || ? =");
  if (function.empty() ? among((*this)[opener - 1].text, "if while for switch") : !passes_through(opener)) return false;
  if (!alone && !moves) return false;
  use.begin = function.empty() ? opener : callee_at(opener);
  while ((*this)[use.begin - 1].is("::") && (*this)[use.begin - 2].is_name()) use.begin -= 2;
  use.end = partners_[opener] + 1;
  if (use.type != nullptr && (use.type->kind == Kind::vector || use.type->is_wrapper()) && !function.empty()) {
    dereference(use);
    use.is_address = function != "get";
  }
  return true;
}

Use Statements::use_of(Symbol& variable, std::size_t begin, std::size_t end) const {
  Use use{&variable, nullptr, variable.type, begin, end};
  if (variable.is_reference && use.type != nullptr) use.type = use.type->element;
  for (int step = 0; step < limits::nesting; ++step) {
    if (!take_suffix(use) && !take_prefix(use) && !take_parentheses(use)) break;
  }
  return use;
}

}  // namespace warptab::read::code
