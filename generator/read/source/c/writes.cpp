#include "read/source/c/writes.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

constexpr std::string_view comparisons = "== != < > <= >= && ||";

/// Whether a variable of that type can be given an address.
bool may_point(const CType* type) {
  return type == nullptr || type->holds_pointers || type->kind == Kind::unknown || type->kind == Kind::deduced;
}

bool is_stream(const Symbol& symbol) {
  const CType* type = symbol.type != nullptr && symbol.type->kind == Kind::pointer ? symbol.type->element : symbol.type;
  return type != nullptr && lower_ascii(type->name).find("stream") != std::string::npos;
}

}  // namespace

/// One pass over some tokens. Each use of an array is a write, a read, or a value that goes somewhere.
class Writes::Pass {
 public:
  Pass(Writes& writes, std::vector<Token> tokens)
      : writes_(writes),
        program_(writes.program_),
        aliases_(program_.aliases),
        code_(std::move(tokens), program_.scopes) {}

  /// The tokens are the initialiser of this variable.
  Pass& initialising(Symbol* declared) {
    if (declared == nullptr) return *this;
    brackets_[0].receiver = {declared, declared->type, declared->is_reference};
    is_ranged_ = code_[0].is(":") && !code_[1].is("{");
    return *this;
  }

  /// They may never be compiled, so only their writes count.
  Pass& left_out() {
    is_left_out_ = true;
    return *this;
  }

  /// The first token's array, if the tokens assign to entries that it holds itself.
  Symbol* assigned_array(Symbol& first, std::size_t name_end) const {
    const Use use = code_.use_of(first, 0, name_end);
    const bool assigns = assignment_operation(code_[use.end]) || among(code_[use.end].text, "++ --");
    const bool owns = !first.type->holds_pointers || (use.variable != &first && use.variable->is_table);
    const bool in_class = use.variable != &first && use.variable->name.find('.') == std::string::npos;
    const bool is_plain = use.is_part && !code_[use.end - 1].is(")") && (use.has_type() || use.is_inside);
    return assigns && owns && is_plain && !in_class ? &first : nullptr;
  }

  void run(std::size_t from = 0) {
    for (std::size_t at = from; at < code_.size(); ++at) {
      const Token& token = code_[at];
      if (token.opens()) {
        brackets_.push_back({at, token.is("["), code_.callee(at), 0, at + 1, {}, {}});
      } else if (token.closes()) {
        if (brackets_.size() > 1) brackets_.pop_back();
      } else if (token.is_name() && !token.is("return")) {
        name(at);
      } else {
        separator(at);
      }
    }
  }

 private:
  /// The variable that gets a value. A null symbol is one that is not known.
  struct Receiver {
    Symbol* symbol = nullptr;
    const CType* type = nullptr;
    /// It is a reference that is being bound.
    bool binds = false;
  };
  struct Bracket {
    std::size_t opener = SIZE_MAX;
    bool is_subscript = false;
    /// Empty unless it holds a call's arguments.
    std::string_view function;
    std::size_t argument = 0;
    /// Where the last chain of operands, such as in >> a >> b, begins.
    std::size_t chain = 0;
    std::optional<Receiver> receiver;
    /// The others that get its value, as p does in p = q = t.
    std::vector<Symbol*> also;
  };

  void separator(std::size_t at) {
    const Token& token = code_[at];
    Bracket& bracket = brackets_.back();
    if (token.is(",")) ++bracket.argument;
    if (token.is(";") || (token.is(",") && brackets_.size() > 1)) bracket.receiver.reset();
    if (token.is("=") && at > 0) bracket.receiver = assigned_.contains(at) ? assigned_[at] : Receiver();
    if (token.is("return")) {
      Symbol* result = writes_.open_results_[program_.scopes.block().function];
      bracket.receiver = result == nullptr ? Receiver() : Receiver{result, result->type, result->is_reference};
    }
    if (among(token.text, ", ;")) bracket.also.clear();
    if (among(token.text, ", ; = && || ! ? return")) bracket.chain = at + 1;
  }

  void name(std::size_t at) {
    const std::string_view text = code_[at].text;
    std::size_t begin = at;
    while (code_[begin - 1].is("::") && code_[begin - 2].is_name() && at - begin < limits::nesting) begin -= 2;
    const bool is_member = among(code_[begin - 1].text, ". ->");
    if (is_member && code_[begin - 2].is_name()) begin -= 2;
    if (code_[at + 1].is("(")) {
      const auto result = writes_.results_.find(text);
      if (result == writes_.results_.end() || !may_point(result->second.type)) return;
      return follow(code_.use_of(result->second, begin, code_.partner(at + 1) + 1), code_[at].where());
    }
    if (is_member && !code_[begin].is("this")) return;
    Symbol* symbol =
        begin == at || is_member ? nullptr : program_.scopes.find(fmt::format("{}::{}", code_[at - 2].text, text));
    if (symbol == nullptr) symbol = program_.scopes.find(text);
    if (symbol == nullptr || symbol->is_type || hidden_.contains(text)) return;
    if (code_.is_declared(begin)) {
      hidden_.insert(text);
    } else if (symbol->type == nullptr ? symbol->is_table : symbol->type->kind != Kind::scalar) {
      follow(code_.use_of(*symbol, begin, at + 1), code_[at].where());
    } else if (code_[at + 1].is("=")) {
      assigned_[at + 1] = {symbol, symbol->type};
    }
  }

  void follow(Use use, Location where) {
    const Token& next = code_[use.end];
    if (next.is("=") && assign(use)) return;
    const bool steps = !use.gives_array() && (among(next.text, "++ --") || among(code_[use.begin - 1].text, "++ --"));
    const bool resizes = among(next.text, ". ->") && code_[use.end + 2].is("(") &&
                         among(code_[use.end + 1].text,
                               "push_back emplace_back pop_back insert emplace erase clear fill assign resize swap");
    if (resizes && use.has_type() && use.type->holds_pointers) {
      // What is put into a container of pointers is stored there.
      stores_[use.end + 2] = {&use.holder(), use.type};
    } else if (resizes || steps || assignment_operation(next) || is_extracted(use)) {
      return write(use, where, resizes);
    }
    if (is_ranged_ && brackets_.size() == 1) dereference(use);
    if (!is_compared(use)) send(use, where);
  }

  /// Notes who gets the value. Returns whether that is a pointer, and so no entry of an array.
  bool assign(const Use& use) {
    const bool is_pointer =
        use.has_type() ? use.type->kind == Kind::pointer : !use.is_part && !use.variable->is_reference;
    // What is stored through a parameter, or in a member of an unknown type, goes to a variable that is not known.
    const bool is_known = use.member != nullptr || !use.is_part || (use.has_type() && use.variable->targets.empty());
    assigned_[use.end] = {is_known || use.holder().is_read_only ? &use.holder() : nullptr, use.type};
    Bracket& bracket = brackets_.back();
    const bool is_chained = bracket.receiver && (use.begin == 0 || code_[use.begin - 1].is("="));
    if (is_chained && bracket.receiver->symbol != nullptr) bracket.also.push_back(bracket.receiver->symbol);
    if (is_pointer && !use.is_part && !is_left_out_ && !is_named_after(use)) aliases_.rebind(*use.variable);
    // An array's alternative definition changes nothing.
    return (is_pointer && !use.variable->is_table) || (is_left_out_ && code_[use.end + 1].is("{"));
  }

  /// As in p = p + 1.
  bool is_named_after(const Use& use) const {
    std::size_t at = use.end;
    while (at < use.end + limits::nesting && !code_[at].is(";") && !code_[at].is(use.variable->name)) ++at;
    return code_[at].is(use.variable->name);
  }

  void write(const Use& use, Location where, bool is_method) {
    const bool is_own = use.variable->is_table || (use.variable->type != nullptr && !may_point(use.variable->type));
    if (!use.is_inside && !use.variable->is_reference && !is_own && !is_method) return;
    for (Symbol* symbol : {use.variable, use.member}) {
      if (symbol == nullptr || symbol->is_constant) continue;
      if (is_left_out_ && symbol->is_table && program_.scopes.block().loop == 0) {
        Program::spoil(
            *symbol,
            Error(where, fmt::format("whether this changes '{}' depends on a macro that the file does not set\n"
                                     "note: write #define or #undef above, as the old program was built",
                                     symbol->name)),
            true);
      }
      program_.disturb(*symbol, where);
    }
  }

  /// Whether the use is on the right of a stream's >>, and not of a shift.
  bool is_extracted(const Use& use) const {
    const bool ends = code_[use.end].at_end() || among(code_[use.end].text, ") >> ; && ||");
    if (!code_[use.begin - 1].is(">>") || !ends) return false;
    std::size_t head = brackets_.back().chain;
    while (among(code_[head].text, "std :: * this ->")) ++head;
    const Symbol* stream = program_.scopes.find(code_[head].text);
    if (code_[head].is("cin") || (stream != nullptr && is_stream(*stream))) return true;
    const bool is_number =
        !code_[head].is_name() || (stream != nullptr && !may_point(stream->type) && stream->type->kind != Kind::record);
    return !is_number && destination(use) == nullptr && (brackets_.size() == 1 || stream == nullptr);
  }

  /// Addresses that are compared, subtracted or printed lead nowhere.
  bool is_compared(const Use& use) const {
    const Symbol* other = code_[use.end].is("-") ? program_.scopes.find(code_[use.end + 1].text) : nullptr;
    return among(code_[use.begin - 1].text, comparisons) || among(code_[use.begin - 1].text, "- ! << * / sizeof") ||
           among(code_[use.end].text, comparisons) || among(code_[use.end].text, "? * / . ->") ||
           (other != nullptr && other->type != nullptr && other->type->element != nullptr);
  }

  /// The innermost bracket around the use that takes its value, or null.
  const Bracket* destination(const Use& use) const {
    std::size_t skipped = 0;
    for (auto bracket = brackets_.rbegin(); bracket != brackets_.rend() && skipped < limits::nesting;
         ++bracket, ++skipped) {
      if (bracket->opener != SIZE_MAX && bracket->opener >= use.begin) continue;
      if (bracket->receiver || !bracket->function.empty()) return &*bracket;
      if (bracket->is_subscript) break;
    }
    return nullptr;
  }

  void send(const Use& use, Location where) {
    const Bracket* bracket = destination(use);
    if (bracket == nullptr) return;
    const auto container = stores_.find(bracket->opener);
    if (!bracket->receiver && container == stores_.end()) return call(use, *bracket, where);
    const Receiver& receiver = bracket->receiver ? *bracket->receiver : container->second;
    // A vector or a struct is copied, where an array gives its address.
    const bool copied = use.has_type() && !use.is_address && use.type->kind != Kind::array && !use.type->holds_pointers;
    if (is_left_out_ || (!receiver.binds && (!use.gives_array() || copied || !may_point(receiver.type)))) return;
    if (receiver.symbol == nullptr) return aliases_.hand_over(use.holder(), where);
    const bool deduces = receiver.binds && use.has_type() && receiver.type->element->kind == Kind::deduced;
    if (deduces) receiver.symbol->type = &writes_.types_.pointer_to(*use.type);
    writes_.store(*receiver.symbol, use.holder());
    for (Symbol* other : bracket->also) writes_.store(*other, use.holder());
  }

  void call(const Use& use, const Bracket& bracket, Location where) {
    const std::string_view function = bracket.function;
    const bool alone = among(code_[use.begin - 1].text, "( , {") && among(code_[use.end].text, ", ) }");
    // Clearing an array before it gets its values changes nothing.
    const bool clears = function == "memset" && !use.variable->is_table && use.variable->value;
    if ((!use.gives_array() && !alone) || clears || code_.passes_through(bracket.opener)) return;
    if (among(function, "for_each for_each_n ?") && code_.has_writing_lambda())
      return program_.disturb(use.holder(), where);
    // A method is not its namesake in std.
    const bool is_method = among(code_[bracket.opener - 2].text, ". ->") && !writes_.results_.contains(function);
    if (is_method && among(function, "insert assign append write")) return;
    const bool is_namesake = is_method && among(function, "fill generate transform rotate copy");

    const std::string_view callee = is_namesake ? "method" : function;
    const std::string argument = std::to_string(bracket.argument);
    const bool is_entry = !use.gives_array() && use.has_type();
    // The name alone does not clear a function whose body is in the file.
    const bool may_write = use.gives_array() && !is_left_out_ && !only_reads(function);
    for (Symbol* array : arrays_in(use)) {
      if (array == &use.holder() || array->is_table) aliases_.pass(*array, callee, argument, where, !is_entry);
      if (may_write) aliases_.hand_over(*array, where, callee, argument);
    }
  }

  /// The use's own array and, for a struct, the tables that it holds and its members that point to others.
  std::vector<Symbol*> arrays_in(const Use& use) const {
    std::vector<Symbol*> arrays{&use.holder()};
    const CType* record = use.type;
    while (record != nullptr && record->element != nullptr) record = record->element;
    if (record == nullptr) return arrays;
    for (const CType::Member& member : record->members) {
      Symbol* own = program_.scopes.find(fmt::format("{}.{}", use.variable->name, member.name));
      if (own != nullptr && !use.variable->is_constant) arrays.push_back(own);
      if (member.symbol != nullptr && member.type->holds_pointers) arrays.push_back(member.symbol);
    }
    return arrays;
  }

  Writes& writes_;
  Program& program_;
  Aliases& aliases_;
  Statements code_;
  std::vector<Bracket> brackets_{1};
  /// By the place of an '=', and of the '(' of a container's method.
  std::map<std::size_t, Receiver> assigned_;
  std::map<std::size_t, Receiver> stores_;
  /// Names that the tokens declare for themselves.
  std::set<std::string_view> hidden_;
  /// The variable stands for each element in turn.
  bool is_ranged_ = false;
  bool is_left_out_ = false;
};

Writes::Writes(Preprocessor& tokens, Types& types, Program& program)
    : tokens_(tokens), types_(types), program_(program) {
  declare_c_library(program.aliases);
}

void Writes::store(Symbol& holder, Symbol& array) {
  if (holder.is_local) return program_.aliases.point(holder, array);
  program_.aliases.link(holder, array);
}

void Writes::scan(int depth) {
  Excerpt excerpt;
  for (Token next = tokens_.peek(); !next.at_end(); next = tokens_.peek()) {
    const bool body =
        next.is("{") && !excerpt.tokens.empty() && excerpt.tokens.back().is(")") && !excerpt.tokens[0].is("[");
    if (tokens_.depth() <= depth && (next.is(";") || next.closes() || body)) break;
    excerpt.add(tokens_.take());
  }
  if (!excerpt.tokens.empty()) Pass(*this, std::move(excerpt.tokens)).run();
}

void Writes::scan_declarator(int depth, Symbol* declared) {
  Excerpt excerpt;
  // Arguments in brackets go to a constructor, which is a function of the type's name.
  const CType* type = declared != nullptr && tokens_.peek().opens() ? declared->type : nullptr;
  if (type != nullptr && !type->name.empty() && !type->name.ends_with("span")) {
    excerpt.add({type->name, declared->declared.file, declared->declared.offset, Token::Kind::name});
  }
  for (Token next = tokens_.peek(); !next.at_end(); next = tokens_.peek()) {
    if (tokens_.depth() <= depth && (next.is(";") || next.closes() || next.is(","))) break;
    excerpt.add(tokens_.take());
  }
  if (!excerpt.tokens.empty()) Pass(*this, std::move(excerpt.tokens)).initialising(declared).run();
}

bool Writes::scan_to_close(int depth, Symbol* declared) {
  Excerpt excerpt;
  if (declared == nullptr)
    excerpt.tokens = {{"if", nullptr, 0, Token::Kind::name}, {"(", nullptr, 0, Token::Kind::symbol}};
  while (tokens_.depth() > depth && !tokens_.peek().at_end()) excerpt.add(tokens_.take());
  Pass(*this, std::move(excerpt.tokens)).initialising(declared).run();
  return tokens_.depth() <= depth;
}

void Writes::scan_left_out() {
  std::vector<Token> tokens = tokens_.take_left_out();
  if (!tokens.empty()) Pass(*this, std::move(tokens)).left_out().run();
}

/// The tokens up to a comma or the statement's end or, with `to_closer`, past the first pair of brackets.
std::vector<Token> Writes::peek_item(bool to_closer) {
  std::vector<Token> tokens;
  for (int open = 0; !to_closer || open > 0 || tokens.size() < 2;) {
    const Token next = tokens_.peek(tokens.size());
    if (next.at_end() || (open == 0 && (next.is(",") || next.is(";") || next.closes()))) break;
    open += static_cast<int>(next.opens()) - static_cast<int>(next.closes());
    tokens.push_back(next);
  }
  return tokens;
}

void Writes::scan_value() { Pass(*this, peek_item(false)).run(); }

void Writes::scan_member() {
  std::vector<Token> tokens = peek_item(true);
  tokens.insert(tokens.begin() + 1, {"=", nullptr, 0, Token::Kind::symbol});
  // A parameter often has its member's name, and a member may be declared further down.
  const Symbol* member = program_.scopes.find(tokens[0].text);
  const bool is_known = member != nullptr && !member->is_local;
  Pass(*this, std::move(tokens)).run(is_known ? 0 : 1);
}

Symbol* Writes::assigned_array() {
  std::size_t name_end = 0;
  Symbol* first = program_.scopes.find(types_.peek_name(name_end));
  if (first == nullptr || first->type == nullptr || (!first->type->is_aggregate() && !first->is_table && !first->value))
    return nullptr;
  std::vector<Token> tokens = peek_item(false);
  const auto names = std::ranges::count_if(tokens, &Token::is_name);
  Pass pass(*this, std::move(tokens));
  Symbol* array = pass.assigned_array(*first, name_end);
  // Its subscripts and its value may still do something to other arrays.
  if (array != nullptr && names > 1) pass.run(name_end);
  return array;
}

}  // namespace warptab::read::code
