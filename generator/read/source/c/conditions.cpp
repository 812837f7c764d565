// Conditional directives, and which macros are settled.
#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "read/source/c/preprocessor.hpp"
#include "read/source/code/evaluator.hpp"

namespace warptab::read::code {
namespace {

class TokenList final : public Tokens {
 public:
  TokenList(std::vector<Token> tokens, const Token& near)
      : tokens_(std::move(tokens)), end_{"", near.file, near.offset} {}

 private:
  Token fetch() override { return next_ < tokens_.size() ? tokens_[next_++] : end_; }

  std::vector<Token> tokens_;
  Token end_;
  std::size_t next_ = 0;
};

bool condition_holds(const Node& condition) {
  const Scopes no_names;
  return Evaluator(Language::c, no_names).integer(condition) != 0;
}

}  // namespace

void Preprocessor::conditional(const Line& line) {
  const Token& word = line[0];
  if (word.text.starts_with("if")) {
    if (conditionals_.size() > limits::nesting)
      fail(word.where(), "#if passes the nesting limit of {} levels", limits::nesting);
    const Conditional outer = conditionals_.back();
    conditionals_.push_back(
        {.has_been_active = !outer.is_active, .is_closed = !outer.is_possible, .uncertainty = outer.uncertainty});
  }
  if (conditionals_.size() == 1) fail(word.where(), "#{} has no #if before it", word.text);
  if (word.is("endif")) return conditionals_.pop_back();

  const bool is_closed = conditionals_.back().is_closed;
  const Truth truth = is_closed || word.is("else") ? Truth{!is_closed, nullptr} : truth_of(line);
  Conditional& branch = conditionals_.back();
  branch.is_active = truth.holds && !branch.has_been_active;
  branch.is_possible = truth.holds || truth.uncertainty != nullptr;
  branch.has_been_active = branch.has_been_active || truth.holds;
  branch.is_closed = is_closed || (truth.holds && truth.uncertainty == nullptr);
  if (branch.uncertainty == nullptr) branch.uncertainty = truth.uncertainty;

  const auto is_macro = [](const Token& token) { return token.is_name() && !token.is("defined"); };
  const std::span<const Token> operands = std::span(line).subspan(1);
  const bool tests_absence = word.text.starts_with("if") && truth.holds && truth.uncertainty != nullptr &&
                             std::ranges::count_if(operands, is_macro) == 1;
  branch.absent_macro = tests_absence ? std::ranges::find_if(operands, is_macro)->text : "";
}

void Preprocessor::define_or_undefine(const Line& line) {
  const std::string_view name = line[1].text;
  Conditional& branch = conditionals_.back();
  const Error* value_uncertainty = branch.uncertainty;
  if (line[0].is("define") && branch.absent_macro == name && !macro_uncertainties_.contains(name)) {
    // The file settles the macro itself. Only a header that is missing is likely to have given it another value.
    branch.uncertainty = conditionals_[conditionals_.size() - 2].uncertainty;
    branch.is_closed = true;
    if (missing_header_note_.empty() || line.size() == 2) value_uncertainty = branch.uncertainty;
  }
  macro_uncertainties_[name] = branch.uncertainty;
  if (branch.is_active && line[0].is("define")) define(line, value_uncertainty);
  if (branch.is_active && line[0].is("undef")) macros_.erase(name);
}

/// The 0 or 1 that stands for a name in a condition, with an uncertainty if the macro is unsettled.
Token Preprocessor::number_for(const Token& name, bool is_defined) {
  Token number{is_defined ? "1" : "0", name.file, name.offset, Token::Kind::number};
  number.uncertainty = name.uncertainty;
  if (const auto known = macro_uncertainties_.find(name.text); known != macro_uncertainties_.end()) {
    if (number.uncertainty == nullptr) number.uncertainty = known->second;
  } else if (name.text.starts_with("__has_include")) {
    number.uncertainty = &uncertainties_.emplace_back(name.where(),
                                                      "the table depends on which headers the old compiler had\n"
                                                      "note: say so in defines, as in \"__has_include(name)=1\"");
  } else if (!options_.defines) {
    number.uncertainty = &uncertainties_.emplace_back(
        name.where(),
        fmt::format("the table depends on the macro '{0}', which is neither defined nor undefined\n"
                    "note: give the old compiler's macros as defines = [\"{0}=1\"], or as defines = [] if "
                    "it had none{1}",
                    name.text, missing_header_note_));
  }
  return number;
}

/// A condition with its macros expanded, and a number in place of each `defined` and of each name that is left.
Preprocessor::Line Preprocessor::with_numbers_for_names(const Line& line) {
  Line condition;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const std::size_t bracket = i + 1 < line.size() && line[i + 1].is("(") ? 1 : 0;
    const std::size_t operand = line[0].text.ends_with("def") ? i : line[i].is("defined") ? i + 1 + bracket : SIZE_MAX;
    if (operand >= line.size()) {
      condition.push_back(line[i]);
      continue;
    }
    const bool is_defined = macros_.contains(line[operand].text);
    condition.push_back(number_for(line[operand], is_defined));
    if (operand == i) return condition;
    i = operand + bracket;
  }
  condition = expand_all(std::move(condition));

  Line numbers;
  for (std::size_t i = 0; i < condition.size(); ++i) {
    numbers.push_back(condition[i].is_name() ? number_for(condition[i], false) : condition[i]);
    // As in __has_attribute(aligned).
    if (condition[i].is_name() && i + 1 < condition.size() && condition[i + 1].is("(")) {
      while (i < condition.size() && !condition[i].is(")")) ++i;
    }
  }
  return numbers;
}

/// An uncertainty about one side of || or && does not matter if the other side is certain and decides alone.
const Error* Preprocessor::uncertainty_in(const Node& condition,
                                          const std::map<const char*, const Error*>& uncertainties) {
  const auto own = uncertainties.find(condition.text.data());
  const Error* uncertainty = own == uncertainties.end() ? nullptr : own->second;
  for (const Node& operand : condition.operands) {
    const Error* inner = uncertainty_in(operand, uncertainties);
    const bool is_logical = among(condition.text, "|| &&");
    if (is_logical && inner == nullptr && condition_holds(operand) == (condition.text == "||")) return nullptr;
    if (uncertainty == nullptr) uncertainty = inner;
  }
  return uncertainty;
}

Preprocessor::Truth Preprocessor::truth_of(const Line& line) {
  Line numbers = with_numbers_for_names(line);
  // A node has no room for an uncertainty, so each number gets a spelling of its own by which to find it.
  std::map<const char*, const Error*> uncertainties;
  for (Token& token : numbers) {
    if (token.kind != Token::Kind::number) continue;
    // In a condition every integer has 64 bits.
    const bool is_long = token.text.find_first_of("lL") != std::string_view::npos;
    token.text = keep(std::string(token.text) + (is_long ? "" : "l"));
    if (token.uncertainty != nullptr) uncertainties[token.text.data()] = token.uncertainty;
  }
  try {
    TokenList tokens(std::move(numbers), line[0]);
    const Node condition = Parser(Language::c, tokens).expression();
    if (!tokens.peek().at_end()) tokens.unexpected("the end of the condition");
    return {condition_holds(condition) != line[0].text.ends_with("ndef"), uncertainty_in(condition, uncertainties)};
  } catch (const Error& error) {
    return {false, &uncertainties_.emplace_back(error)};
  }
}

}  // namespace warptab::read::code
