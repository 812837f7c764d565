// Qualified names, such as `::lib::Traits<float>::size`, and the statements that shorten them.
#include "read/source/c/types.hpp"

namespace warptab::read::code {
namespace {

/// After one of these, a :: begins a name.
constexpr std::string_view words_before_a_name =
    "return else case const constexpr static extern inline typedef typename using namespace struct class enum public "
    "protected private virtual int long short char unsigned float double auto void";

}  // namespace

std::string Types::peek_template_arguments(std::size_t& ahead) {
  // A < that is not closed soon is a comparison.
  constexpr std::size_t most_tokens = 100;
  if (!tokens_.peek(ahead).is("<")) return {};
  std::string spelling;
  int angles = 0;
  int brackets = 0;
  for (std::size_t at = ahead; at < ahead + most_tokens; ++at) {
    const Token token = tokens_.peek(at);
    brackets += token.opens() - token.closes();
    if (brackets == 0) angles += token.angles_opened();
    if (token.at_end() || among(token.text, "; {") || brackets < 0 || angles < 0) break;
    if (token.is_name() && tokens_.peek(at - 1).is_name()) spelling += ' ';
    spelling += token.text.find(':') == std::string_view::npos ? token.text : ".";
    if (angles > 0) continue;
    ahead = at + 1;
    return spelling;
  }
  return {};
}

std::string_view Types::peek_name(std::size_t& ahead) {
  const bool is_global = tokens_.peek(ahead).is("::");
  if (is_global) ++ahead;
  if (!tokens_.peek(ahead).is_name()) return {};
  const std::string_view first = tokens_.peek(ahead++).text;
  if (!is_global && (!among(tokens_.peek(ahead).text, ":: <") || among(first, words_before_a_name))) return first;
  const Symbol* compared = !is_global && tokens_.peek(ahead).is("<") ? program_.scopes.find(first) : nullptr;
  if (compared != nullptr && !compared->is_type) return first;
  std::string name = fmt::format("{}{}", is_global ? "::" : "", first);
  for (;;) {
    std::size_t next = ahead;
    const std::string arguments = peek_template_arguments(next);
    if (!tokens_.peek(next).is("::") || !tokens_.peek(next + 1).is_name()) break;
    name.append(arguments).append("::").append(tokens_.peek(next + 1).text);
    ahead = next + 2;
  }
  return name == first ? first : tokens_.keep(std::move(name));
}

std::string_view Types::take_name() {
  std::size_t count = 0;
  const std::string_view name = peek_name(count);
  if (name.empty()) tokens_.unexpected("a name");
  while (count-- > 0) tokens_.take();
  return name;
}

std::string Types::peek_class_name() {
  std::size_t ahead = 0;
  while (among(tokens_.peek(ahead).text, "typedef typename const struct class enum")) ++ahead;
  const std::string name(peek_name(ahead));
  return name.empty() ? name : name + peek_template_arguments(ahead);
}

Spaces::Paths Types::peek_spaces() { return program_.scopes.spaces_named(peek_class_name(), tokens_.peek().doubt()); }

void Types::using_statement() {
  Scopes& scopes = program_.scopes;
  const Token first = tokens_.peek();
  if (tokens_.accept("namespace") || tokens_.accept("enum")) return scopes.import_spaces(peek_spaces());
  if (tokens_.peek(1).is("=")) {
    const Token name = tokens_.expect_name();
    tokens_.take();
    scopes.add_alias(name.text, peek_spaces());
    return name_type(name.text, name.where(), with_uncertainty(type_id(), first.doubt()));
  }
  do {
    const std::string_view name = take_name();
    const std::string_view last = split_qualifier(name).second;
    scopes.add_alias(last, scopes.spaces_named(name, first.doubt()));
    scopes.import_name(last, scopes.find(name), first);
  } while (tokens_.accept(","));
}

}  // namespace warptab::read::code
