// The definition and expansion of macros.
#include <algorithm>
#include <tuple>

#include "base/limits.hpp"
#include "read/source/c/preprocessor.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read::code {

void Preprocessor::define(const Line& line, const Error* uncertainty) {
  Macro& macro = definitions_.emplace_back();
  auto token = line.begin() + 2;
  macro.is_function = token != line.end() && token->is("(") && !token->after_space;
  if (macro.is_function) {
    for (++token; token != line.end() && !token->is(")"); ++token) {
      if (token->is_name()) macro.parameters.push_back(token->text);
      if (token->is("...") && !token[-1].is_name()) macro.parameters.emplace_back("__VA_ARGS__");
      macro.is_variadic = token->is("...");
    }
    if (token != line.end()) ++token;
  }
  macro.body.assign(token, line.end());
  for (Token& each : macro.body) each.uncertainty = uncertainty;
  macros_[line[1].text] = &macro;
}

Token Preprocessor::unexpanded() {
  while (!expansions_.empty()) {
    Expansion& top = expansions_.back();
    // An end marks the end of an argument, and stays until expand_all removes it.
    if (top.next < top.tokens.size()) return top.tokens[top.tokens[top.next].at_end() ? top.next : top.next++];
    if (top.macro != nullptr) top.macro->is_expanding = false;
    expansions_.pop_back();
  }
  return from_file();
}

Token Preprocessor::expanded() {
  for (;;) {
    Token name = unexpanded();
    if (!name.is_name() || name.painted) return name;
    // Fortran's text is in lower case, but a macro's name must match as it is written.
    const std::string_view spelling = language_ == Language::c ? name.text : spelling_of(name.text, name.where());
    const auto known = macro_uncertainties_.find(spelling);
    if (known == macro_uncertainties_.end()) return name;
    if (known->second != nullptr) name.uncertainty = known->second;
    const auto found = macros_.find(spelling);
    if (found == macros_.end()) return name;
    Macro& macro = *found->second;
    name.painted = macro.is_expanding;
    if (name.painted) return name;

    const auto given = macro.is_function ? arguments(macro, name) : std::vector<Line>();
    if (!given) return name;
    Line body = substitute(macro, name, *given);
    if (body.empty() && name.uncertainty != nullptr) gap_ = Token{.uncertainty = name.uncertainty};
    macro.is_expanding = true;
    expansions_.push_back({std::move(body), &macro});
  }
}

Preprocessor::Line Preprocessor::expand_all(Line tokens) {
  if (std::ranges::none_of(tokens, &Token::is_name)) return tokens;
  const Nesting nesting(argument_depth_, tokens[0].where());
  tokens.emplace_back();
  expansions_.push_back({std::move(tokens)});
  Line result;
  for (Token token = expanded(); !token.at_end(); token = expanded()) result.push_back(token);
  expansions_.pop_back();
  return result;
}

/// Empty if no '(' follows, or the arguments do not fit: the name then stands for itself.
std::optional<std::vector<Preprocessor::Line>> Preprocessor::arguments(const Macro& macro, const Token& name) {
  const Token opener = unexpanded();
  if (!opener.is("(")) {
    if (!opener.at_end()) expansions_.push_back({{opener}});
    return std::nullopt;
  }
  std::vector<Line> given(1);
  int open = 0;
  for (Token token = unexpanded(); open > 0 || !token.is(")"); token = unexpanded()) {
    if (token.at_end()) return std::nullopt;
    spend(1, name);
    open += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (open > limits::nesting) fail(token.where(), "this passes the nesting limit of {} levels", limits::nesting);
    if (open == 0 && token.is(",") && !(macro.is_variadic && given.size() == macro.parameters.size())) {
      given.emplace_back();
    } else {
      given.back().push_back(token);
    }
  }
  if (macro.is_variadic && given.size() + 1 == macro.parameters.size()) given.emplace_back();
  if (given.size() != std::max<std::size_t>(macro.parameters.size(), 1)) return std::nullopt;
  return given;
}

void Preprocessor::spend(std::size_t tokens, const Token& name) {
  // A file may pass all of its text through a few macros, but not grow without bound.
  const std::uint64_t limit = (std::uint64_t{1} << 22) + 4 * bytes_read_;
  tokens_made_ += tokens;
  if (tokens_made_ > limit) {
    fail(name.where(), "expanding the macro '{}' passes this file's limit of {} tokens", name.text, limit);
  }
}

void Preprocessor::paste(Line& result, const Line& right, const Token& name) {
  Token& joined = result.back();
  spend(joined.text.size() / 8 + right[0].text.size() / 8, name);
  joined.text = keep(std::string(joined.text).append(right[0].text));
  joined.painted = false;
  if (joined.uncertainty == nullptr) joined.uncertainty = right[0].uncertainty;
  if (joined.text[0] == '.' && is_digit(joined.text[1])) joined.kind = Token::Kind::number;
  result.insert(result.end(), right.begin() + 1, right.end());
}

Preprocessor::Line Preprocessor::substitute(const Macro& macro, const Token& name, const std::vector<Line>& arguments) {
  const Line& body = macro.body;
  Line result;
  result.reserve(body.size());
  Line piece;
  std::size_t operand_start = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i].is("##")) continue;
    const bool pasted = i > 0 && body[i - 1].is("##");
    const bool quoted = macro.is_function && body[i].is("#") && i + 1 < body.size();
    if (quoted) ++i;
    const auto parameter = std::ranges::find(macro.parameters, body[i].text);
    if (parameter == macro.parameters.end()) {
      piece = {body[i]};
      // A plain constant, or a header's macro, is best found where it is used.
      if (body.size() == 1 || body[i].file != name.file)
        std::tie(piece[0].file, piece[0].offset) = std::tie(name.file, name.offset);
    } else {
      piece = arguments[parameter - macro.parameters.begin()];
      if (!pasted && !quoted && !(i + 1 < body.size() && body[i + 1].is("##"))) piece = expand_all(std::move(piece));
    }
    spend(piece.size() + 1, name);
    if (quoted) {
      std::string text;
      for (const Token& token : piece) text += token.text;
      spend(text.size() / 8, name);
      piece = {{keep('"' + text + '"'), name.file, name.offset, Token::Kind::string}};
    }

    if (!pasted) operand_start = result.size();
    if (pasted && result.size() > operand_start && result.back().is(",") && macro.is_variadic) {
      // GCC's ", ## __VA_ARGS__" drops the comma when there are no arguments.
      if (piece.empty()) result.pop_back();
    } else if (pasted && result.size() > operand_start && !piece.empty()) {
      paste(result, piece, name);
      continue;
    }
    result.insert(result.end(), piece.begin(), piece.end());
  }
  for (Token& token : result) token.uncertainty = token.uncertainty != nullptr ? token.uncertainty : name.uncertainty;
  return result;
}

}  // namespace warptab::read::code
