// Each name is first widened to the whole operand that it starts, such as `(*rows[2]).x`, while its type is followed.
// The tokens on either side of that operand then say whether it is written to, and where its value goes.
#include <algorithm>

#include "base/limits.hpp"
#include "read/source/c/types.hpp"
#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"

namespace warptab::read::code {
namespace {

constexpr std::string_view words_before_an_operand = "return else do case throw co_return co_yield sizeof";

/// Whether a name after this token is being declared.
bool ends_type(const Token& token) { return token.is_name() && !among(token.text, words_before_an_operand); }

class CUses {
 public:
  CUses(std::vector<Token> tokens, const Symbol* result, Program& program)
      : code_(std::move(tokens)), result_(result), scopes_(program.scopes), mentions_(program.mentions) {}

  void note_all() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (code_[at].is_name()) note_replaced_defaults(at);
      if (code_.has(at, "sizeof decltype typeof __typeof__ alignof")) {
        at = code_.after(code_[at + 1].is("*") ? at + 2 : at + 1) - 1;
      } else if (code_[at].is_name() && !code_[at].is_excused && !code_.has(at + 1, ":: (")) {
        note_name(at);
      }
    }
  }

 private:
  struct Operand {
    std::size_t begin;
    std::size_t end;
    /// Null where it is not known.
    const CType* type = nullptr;
    int subscripts = 0;
    /// It is the variable itself, and no part of it.
    bool is_whole = true;

    bool has_type() const {
      return type != nullptr && type->kind != CType::Kind::unknown && type->kind != CType::Kind::deduced;
    }
    void take_element() {
      if (has_type() && type->kind == CType::Kind::vector) type = type->element;
      type = has_type() ? type->unwrapped().element : nullptr;
      ++subscripts;
      is_whole = false;
    }
  };

  /// The struct that a name stands for, as a type, a variable or an array of such. Null for any other name.
  const CType* record_named(std::size_t at) const {
    const Symbol* symbol = code_[at].is_name() ? scopes_.find(code_[at].text) : nullptr;
    const CType* type = symbol == nullptr ? nullptr : symbol->type;
    while (type != nullptr && type->kind == CType::Kind::array) type = type->element;
    return type != nullptr && type->kind == CType::Kind::record ? type : nullptr;
  }

  /// A member's default is replaced by a constructor, as in `S() : t{4, 5}`, or by a list, as in `S s = {{4, 5}}`.
  void note_replaced_defaults(std::size_t at) {
    const Token& name = code_[at];
    const auto replace = [&](std::string_view member) {
      mentions_.add_by_name(member, true, mentions_.here(Mention::Kind::writes, name));
    };
    const bool follows_list_item = code_.has(at - 1, ": ,") && code_.has(at - 2, ") } noexcept");
    if (follows_list_item && !name.is_excused && code_.has(at + 1, "{ (")) replace(name.text);

    std::size_t list = at + 1;
    while (code_[list].is("[")) list = code_.after(list);
    if (code_[list].is("=")) ++list;
    if (!code_[list].is("{") || code_[list + 1].is("}") || code_.has(at - 1, "struct class : public")) return;
    if (const CType* record = record_named(at)) {
      for (const CType::Member& member : record->members) replace(member.name);
    }
  }

  /// What a name means with the qualifiers before it. Null if those are not plain names, as in `A<T>::t`.
  Symbol* symbol_named(std::size_t at) const {
    std::string name(code_[at].text);
    for (int parts = 0; code_[at - 1].is("::") && parts < limits::nesting; ++parts, at -= 2) {
      if (code_.has(at - 2, "> >> )")) return nullptr;
      if (!ends_type(code_[at - 2])) return scopes_.find("::" + name);
      name.insert(0, fmt::format("{}::", code_[at - 2].text));
    }
    return scopes_.find(name);
  }

  void note_name(std::size_t at) {
    const Token& name = code_[at];
    Operand operand{at, at + 1};
    const bool is_member = code_.has(at - 1, ". ->");
    Symbol* symbol = is_member ? nullptr : symbol_named(at);
    for (int parts = 0; code_.has(operand.begin - 1, ". -> ::") && parts < limits::nesting; ++parts) {
      for (--operand.begin; code_.has(operand.begin - 1, ") ]");) operand.begin = code_.partner(operand.begin - 1);
      if (ends_type(code_[operand.begin - 1])) --operand.begin;
    }
    if (ends_type(code_[operand.begin - 1]) || (symbol != nullptr && !may_be_written_through(*symbol, at))) return;

    // Each array in a single struct is a table of its own.
    if (symbol != nullptr && symbol->is_shared && symbol->type->kind == CType::Kind::record && code_[at + 1].is(".")) {
      symbol = scopes_.find(fmt::format("{}.{}", name.text, code_[at + 2].text));
      if (symbol == nullptr) return;
      operand.end += 2;
    }
    if (symbol != nullptr) scopes_.end_initialisation(*symbol);
    if (symbol != nullptr) operand.type = symbol->is_reference ? symbol->type->element : symbol->type;
    while (widen_by_suffix(operand) || widen_by_prefix(operand)) {
    }

    std::optional<Mention> mention = mention_of(operand, name);
    if (!mention) return;
    if (symbol == nullptr) return mentions_.add_by_name(name.text, is_member, *mention);
    mention->rebinds = operand.is_whole && code_[operand.end].is("=") && !symbol->is_reference && !symbol->is_table;
    // To clear an array before it gets its values is part of initialising it.
    const bool clears = mention->argument == "memset/0" && code_[operand.end + 1].is("0");
    if (clears && symbol->value && !symbol->is_table) mention->kind = Mention::Kind::initialises;
    symbol->mentions.push_back(std::move(*mention));
  }

  bool may_be_written_through(Symbol& symbol, std::size_t at) const {
    if (symbol.is_type || symbol.type == nullptr || symbol.type->kind == CType::Kind::scalar) return false;
    // A cast can take the const away.
    const bool is_cast = code_.has(at - 1, "( )") && code_.has(at - 2, "* & >") && !symbol.is_constant;
    if (is_cast && symbol.type->kind == CType::Kind::pointer) symbol.only_reads = false;
    return !symbol.is_constant || symbol.type->holds_pointers;
  }

  /// Takes in a subscript, a member, or a method that gives an entry or the array's address.
  bool widen_by_suffix(Operand& operand) const {
    const std::size_t end = operand.end;
    if (code_[end].is("[")) {
      operand.end = code_.after(end);
      operand.take_element();
      return true;
    }
    if (!code_.has(end, ". ->") || (code_[end + 2].is("(") && !code_.has(end + 1, "at front back data begin end")))
      return false;
    if (code_[end].is("->")) operand.take_element();
    operand.end = end + 2;
    operand.is_whole = false;
    if (code_[end + 2].is("(")) {
      operand.end = code_.after(end + 2);
      if (code_.has(end + 1, "at front back")) operand.take_element();
    } else if (operand.has_type()) {
      const auto member = std::ranges::find(operand.type->members, code_[end + 1].text, &CType::Member::name);
      if (member != operand.type->members.end()) operand.type = member->type;
    }
    return true;
  }

  /// Takes in a `*`, or parentheses that only group: (t), *(t + i) and (c ? t[0] : x).
  bool widen_by_prefix(Operand& operand) const {
    const bool is_array = !operand.has_type() || operand.type->element != nullptr;
    if (code_[operand.begin - 1].is("*") && !ends_operand(operand.begin - 2) && is_array) {
      --operand.begin;
      operand.take_element();
      return true;
    }
    const std::size_t opener = code_.opener(operand.begin);
    const bool casts_to_reference = code_[opener - 1].is(">") && code_[opener - 2].is("&");
    if (!code_[opener].is("(") || (is_call(opener) && !casts_to_reference)) return false;
    const bool is_offset = operand.begin == opener + 1 && code_[operand.end].is("+") && code_[opener - 1].is("*");
    if (!is_offset && !(code_.has(operand.begin - 1, "( ? :") && code_.has(operand.end, ") :"))) return false;
    operand.begin = opener;
    operand.end = code_.after(opener);
    return true;
  }

  bool is_call(std::size_t opener) const { return ends_type(code_[opener - 1]) || code_.has(opener - 1, "> >> ] }"); }

  /// Whether an operator after this token is a binary one. After a cast it is not.
  bool ends_operand(std::size_t at) const {
    if (!code_[at].is(")")) return ends_type(code_[at]) || code_[at].kind == Token::Kind::number || code_[at].is("]");
    const Symbol* last = code_[at - 1].is_name() ? scopes_.find(code_[at - 1].text) : nullptr;
    const bool names_type = code_[at - 1].is_name() && (last == nullptr || last->is_type);
    return is_call(code_.partner(at)) || !(names_type || code_[at - 1].is("*"));
  }

  /// Whether the operand is on the right of a stream's >>, and not of a shift.
  bool is_extracted(const Operand& operand) const {
    if (!code_[operand.begin - 1].is(">>") || !(code_[operand.end].at_end() || code_.has(operand.end, ") >> ; && ||")))
      return false;
    std::size_t head = operand.begin - 1;
    while (code_.has(head - 1, ">> :: . -> ] )") || ends_type(code_[head - 1])) {
      head = code_[head - 1].closes() ? code_.partner(head - 1) : head - 1;
    }
    const Symbol* first = code_[head].is_name() ? scopes_.find(code_[head].text) : nullptr;
    const CType* type = first == nullptr ? nullptr : first->type;
    while (type != nullptr && type->element != nullptr) type = type->element;
    return code_[head].is_name() && (type == nullptr || type->kind != CType::Kind::scalar);
  }

  /// Empty for a plain read.
  std::optional<Mention> mention_of(Operand operand, const Token& name) {
    const Token& next = code_[operand.end];
    const bool steps = code_.has(operand.end, "++ --") || code_.has(operand.begin - 1, "++ --");
    if (steps || assignment_operation(next) || is_extracted(operand))
      return mentions_.here(Mention::Kind::writes, name);
    Mention mention = mentions_.here(Mention::Kind::uses, name);
    mention.subscripts = Mention::by_address;
    if (code_.has(operand.end, ". ->")) {
      return code_.has(operand.end + 1, "size length empty cbegin cend") ? std::nullopt : std::optional(mention);
    }

    const bool is_address = code_[operand.begin - 1].is("&") && !ends_operand(operand.begin - 2);
    const bool is_ranged = code_[operand.begin - 1].is(":") && code_[code_.opener(operand.begin) - 1].is("for");
    if (is_ranged) operand.take_element();
    const CType::Kind kind = operand.has_type() ? operand.type->kind : CType::Kind::unknown;
    const bool is_alone =
        code_.has(operand.begin - 1, "( { , = ? : return") && (next.at_end() || code_.has(operand.end, ") } , ; :"));
    if (!is_address && kind == CType::Kind::scalar && !is_alone) return std::nullopt;
    if (!is_address && kind == CType::Kind::scalar) mention.subscripts = Mention::all_subscripts;
    if (!is_address && kind == CType::Kind::unknown) mention.subscripts = operand.subscripts;
    const bool is_known_to_go = is_alone || mention.subscripts == Mention::by_address;
    const bool has_destination = is_known_to_go && find_destination(operand, mention);
    // A struct or a vector is copied, where an array gives its address.
    const bool is_copied = (kind == CType::Kind::record || kind == CType::Kind::vector) && is_alone && !is_address &&
                           !operand.type->holds_pointers && !code_[operand.end - 1].is(")");
    const bool is_read = mention.subscripts == Mention::all_subscripts || is_copied;
    return is_read && !has_destination ? std::nullopt : std::optional(mention);
  }

  /// Notes the variable or the argument that gets the operand's value. False if there is none, or a plain assignment.
  bool find_destination(const Operand& operand, Mention& mention) const {
    std::size_t at = operand.begin - 1;
    for (int steps = 0; at < code_.size() && steps < 4 * limits::nesting; ++steps, --at) {
      if (code_[at].closes()) {
        at = code_.partner(at);
      } else if (code_[at].is("return")) {
        mention.receiver = result_;
        return true;
      } else if (code_[at].is("=") || (code_[at].is(":") && code_[code_.opener(at) - 1].is("for"))) {
        return note_receiver(declared_name_before(at), mention);
      } else if (code_[at].is(",") || code_[at].opens()) {
        const std::size_t position = code_[at].is(",") ? code_.position(at) + 1 : 0;
        if (code_[at].is(",")) at = code_.opener(at);
        // An address in an initialiser's braces goes to the variable, whichever member holds it.
        if (code_[at].is("{") && code_.has(at - 1, "= { ,") && mention.subscripts == Mention::by_address) continue;
        const bool constructs = code_[at].is("{") && record_named(at - 1) != nullptr;
        if (constructs && mention.subscripts == Mention::all_subscripts) return note_argument(at, position, mention);
        if (!code_[at].is("(")) return code_[at].is("{") && note_receiver(at - 1, mention);
        if (is_call(at) && !code_.has(at - 1, "begin end data")) return note_argument(at, position, mention);
      } else if (code_[at].is(";")) {
        break;
      }
    }
    return false;
  }

  /// The name in `name[2][3] =` if it is being declared, and otherwise the token before the `=`.
  std::size_t declared_name_before(std::size_t equals) const {
    std::size_t at = equals - 1;
    while (code_[at].is("]")) at = code_.partner(at) - 1;
    return code_[at].is_excused && code_[equals + 1].is("{") ? at : equals - 1;
  }

  bool note_receiver(std::size_t at, Mention& mention) const {
    const Symbol* variable =
        code_[at].is_name() && !code_.has(at - 1, ". -> =") ? scopes_.find(code_[at].text) : nullptr;
    const bool is_declared = code_[at].is_excused;
    const std::size_t first = code_[at].is("]") ? code_.partner(at) : at;
    if (!is_declared && code_.has(first - 1, "& &&")) {
      // A reference that is declared where statements are not parsed, as in a lambda or `auto& [x, y]`.
      mention.subscripts = Mention::by_address;
      return !code_[first - 3].is("const");
    }
    const bool binds = variable != nullptr && !variable->is_member &&
                       (is_declared || (!variable->is_reference && code_.opener(at) == Statement::nowhere));
    if (binds) mention.receiver = variable;
    return binds;
  }

  bool note_argument(std::size_t opener, std::size_t position, Mention& mention) const {
    std::size_t callee = opener - 1;
    // As in f<T>(t) and f<<<1, 1>>>(t).
    if (code_.has(callee, "> >>")) {
      while (callee < code_.size() && opener - callee < limits::nesting &&
             !(code_[callee].is_name() && code_.has(callee + 1, "< <<")))
        --callee;
    }
    const Symbol* variable = code_[callee].is_excused ? scopes_.find(code_[callee].text) : nullptr;
    if (variable != nullptr && variable->type != nullptr &&
        (variable->is_reference || variable->type->kind == CType::Kind::vector)) {
      mention.receiver = variable;
    } else {
      const std::string_view mark = code_.has(callee - 1, ". ->") ? "." : "";
      // In `A a(x)`, the function that is called is the constructor of A.
      const CType* record = variable != nullptr ? record_named(callee) : nullptr;
      const std::string_view function = record != nullptr ? record->name : code_[callee].text;
      mention.argument = argument_key(fmt::format("{}{}", mark, function), std::to_string(position));
    }
    return true;
  }

  Statement code_;
  const Symbol* result_;
  const Scopes& scopes_;
  Mentions& mentions_;
};

}  // namespace

void note_c_mentions(std::vector<Token> tokens, const Symbol* result, Program& program) {
  if (!tokens.empty()) CUses(std::move(tokens), result, program).note_all();
}

void note_left_out_declarations(const std::vector<Token>& tokens, Program& program) {
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& name = tokens[at];
    const bool is_declared = name.is_name() && (ends_type(tokens[at - 1]) || among(tokens[at - 1].text, "> *"));
    if (!is_declared || !among(tokens[at + 1].text, "[ = ; {")) continue;
    program.evaluator.left_out_names.emplace(name.text, *name.uncertainty);
    if (tokens[at + 1].is("[") || (tokens[at - 1].is(">") && !tokens[at + 1].is(";")))
      program.left_out_arrays.emplace_back(name.text);
  }
}

}  // namespace warptab::read::code
