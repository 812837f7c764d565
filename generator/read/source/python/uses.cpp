// Python never copies an array on its own, so any use of a list, a NumPy array or a row of one is a mention, unless an
// operator or a library function takes it and makes a new object. Whether `t[i]` is a row or a number is only known at
// the end, so a mention counts the subscripts. To iterate over an array, or to unpack it, counts as one more.
#include <algorithm>
#include <utility>

#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"

namespace warptab::read::code {
namespace {

constexpr std::string_view keywords = "and as assert del elif else for if in is lambda not or return while with yield";
constexpr std::string_view operators = "+ - * / // % ** @ & | ^ ~ << >> == != < <= > >=";

/// Functions that only read any of their arguments, and those that only read their first, since a later one may be
/// `out`.
constexpr std::string_view readers =
    "array bisect bisect_left bisect_right bytes CubicSpline deepcopy digitize float format int interp interp1d "
    "interp2d "
    "InterpolatedUnivariateSpline isinstance len loglog PchipInterpolator plot polyfit polyval print range "
    "RectBivariateSpline RegularGridInterpolator repr scatter searchsorted semilogx semilogy splrep str tensor type "
    "UnivariateSpline";
constexpr std::string_view first_argument_readers =
    "abs all amax amin any argmax argmin column_stack concatenate cos cumsum diff exp hstack log log10 mean ones_like "
    "shape sin size sqrt stack sum vstack zeros_like";
/// Functions that give the elements of their arguments.
constexpr std::string_view iterators = "enumerate filter iter list map max min reversed set sorted tuple zip";

constexpr std::string_view reading_attributes =
    "all any argmax argmin astype count dtype flatten index item max mean min nbytes ndim searchsorted shape size std "
    "sum "
    "tobytes tolist";

class PythonUses {
 public:
  PythonUses(std::vector<Token> tokens, Program& program)
      : code_(std::move(tokens)), program_(program), scopes_(program.scopes), mentions_(program.mentions) {}

  void note_all() {
    find_targets();
    // Names are bound first, so that a loop's variable is there to receive the array's rows.
    for (const bool binding : {true, false}) {
      for (std::size_t at = 0; at < code_.size(); ++at) {
        if (!code_[at].is_name() || code_[at].is_excused || code_.has(at, keywords) || is_bound(at) != binding)
          continue;
        if (!binding) note_name(at);
        if (binding && find_local(at) == nullptr) program_.rebind(code_[at]);
      }
    }
  }

 private:
  /// A variable of a comprehension or a lambda, with the tokens that see it.
  struct Local {
    Symbol* symbol;
    std::size_t begin;
    std::size_t end;
  };

  void find_targets() {
    if (code_[0].is("del")) targets_end_ = code_.size();
    for (std::size_t at = 0; at < code_.size() && !code_[at].is("lambda"); at = code_.after(at)) {
      if (assignment_operation(code_[at]) || (code_[0].is("for") && code_[at].is("in") && targets_end_ == 0))
        targets_end_ = at;
    }
    for (std::size_t at = 1; at < code_.size(); ++at) {
      if (code_.has(at, "for lambda")) declare_locals(at);
    }
  }

  void declare_locals(std::size_t keyword) {
    const bool is_lambda = code_[keyword].is("lambda");
    std::size_t names_end = keyword;
    while (names_end < code_.size() && !code_[names_end].is(is_lambda ? ":" : "in")) ++names_end;
    std::size_t end = names_end;
    while (end < code_.size() && !code_[end].closes() && !code_[end].is(",")) end = code_.after(end);
    scopes_.open(Scopes::Kind::plain, code_[keyword].where());
    for (std::size_t at = keyword + 1; at < names_end; ++at) {
      if (!code_[at].is_name() || code_.has(at - 1, "= .")) continue;
      Symbol& symbol = scopes_.declare(code_[at].text, code_[at].where(), scopes_.level());
      // The first iterable of a comprehension lies outside it.
      locals_.push_back({&symbol, is_lambda ? keyword : code_.opener(keyword), names_end});
      locals_.push_back({&symbol, names_end + (is_lambda ? 0 : 2), end});
    }
    scopes_.close();
  }

  Symbol* find_local(std::size_t at) const {
    const auto found = std::ranges::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& local) {
      return local.begin <= at && at < local.end && code_[at].is(local.symbol->name);
    });
    return found == locals_.rend() ? nullptr : found->symbol;
  }

  /// Whether the bracket holds a call's arguments or a subscript, and is no list or tuple.
  bool is_suffix(std::size_t opener) const {
    return code_[opener - 1].closes() || (code_[opener - 1].is_name() && !code_.has(opener - 1, keywords));
  }
  bool is_target(std::size_t at) const {
    return at < targets_end_ && (code_.opener(at) == Statement::nowhere || !is_suffix(code_.opener(at)));
  }
  bool is_bound(std::size_t at) const {
    if (code_[at - 1].is(".") || code_.has(at + 1, ". [ (")) return false;
    const bool is_updated = !assignment_operation(code_[at + 1]).value_or("").empty();
    return (is_target(at) && !is_updated) || code_[at - 1].is("as") || code_[at + 1].is(":=");
  }

  void note_name(std::size_t at) {
    const Token& name = code_[at];
    const bool is_attribute = code_[at - 1].is(".");
    const bool is_keyword = code_[at + 1].is("=") && !is_target(at);
    if (is_keyword) return;
    if (!is_attribute && may_bind_any_name(at)) mentions_.add_for_all(name, scopes_.in_function());

    Symbol* symbol = is_attribute
                         ? program_.evaluator.find({fmt::format("{}.{}", code_[at - 2].text, name.text), {}, {}})
                         : find_local(at);
    if (symbol == nullptr && !is_attribute) symbol = scopes_.find(name.text);
    if (symbol != nullptr && symbol->is_member && !is_attribute && scopes_.in_function()) symbol = nullptr;
    if (symbol != nullptr && may_replace_defaults(at))
      mentions_.add_by_name(name.text, true, mentions_.here(Mention::Kind::writes, name));
    if (symbol != nullptr) scopes_.end_initialisation(*symbol);
    std::size_t begin = at;
    while (code_[begin - 1].is(".") && code_[begin - 2].is_name()) begin -= 2;
    std::optional<Mention> mention = mention_of(begin, at, symbol);
    if (mention && symbol != nullptr) symbol->mentions.push_back(std::move(*mention));
    // A function may use a variable that the file defines further down.
    if (mention && symbol == nullptr && (is_attribute || scopes_.in_function()))
      mentions_.add_by_name(name.text, is_attribute, std::move(*mention));
  }

  /// A class that takes arguments and has no `__init__` of its own, such as a dataclass, gives them to its members.
  bool may_replace_defaults(std::size_t at) const {
    return code_[at + 1].is("(") && !code_[at + 2].is(")") &&
           scopes_.find(fmt::format("{}::__init__", code_[at].text)) == nullptr;
  }

  bool may_bind_any_name(std::size_t at) const {
    if (!code_[at + 1].is("(")) return false;
    const std::size_t end = code_.after(at + 1);
    if (code_.has(at, "globals locals vars")) return code_[end].is("[") || code_[end + 1].is("update");
    return code_.has(at, "exec execfile eval");
  }

  /// Empty for a plain read.
  std::optional<Mention> mention_of(std::size_t begin, std::size_t name, const Symbol* symbol) {
    Mention mention = mentions_.here(Mention::Kind::uses, code_[name]);
    const std::size_t end = take_subscripts(name + 1, mention.subscripts);
    // An assignment to an attribute of an object that is no array, as in `self.x = 1`, counts under the attribute's
    // name.
    if (is_target(name) && !(code_[end].is(".") && mention.subscripts > 0)) {
      mention.kind = Mention::Kind::writes;
      return mention;
    }
    if (code_[end].is(",") && code_[end + 1].is("copy")) return mention;
    if (is_plain_read(begin, end)) return std::nullopt;

    // What an operator or `copy` makes of a list is a new list with the same rows.
    const bool is_unpacked = code_[begin - 1].is("*") && code_.has(begin - 2, "( [ ,");
    const bool is_copied = code_.has(begin - 1, "+ * += *=") || code_.has(end, "+ *") || code_[end + 1].is("copy");
    if (is_copied && !is_unpacked && symbol != nullptr && symbol->value && !symbol->value->is_list) return std::nullopt;
    if (is_unpacked || is_copied) ++mention.subscripts;
    if (is_unpacked && code_[code_.opener(begin) - 1].is("zip")) ++mention.subscripts;
    if (is_unpacked || is_copied || code_.has(end, ". (")) return mention;

    const bool is_own_table = symbol != nullptr && symbol->is_table && symbol->scope == scopes_.block().scope;
    const std::size_t call = enclosing_call(begin);
    if (code_[0].is("return") && call == Statement::nowhere && is_own_table) return std::nullopt;
    if (code_[begin - 1].is("in") || (code_[begin - 1].is("=") && begin - 1 == targets_end_)) {
      note_receiver(begin - 1, end, mention);
    } else if (call != Statement::nowhere) {
      note_argument(call, begin, mention);
    }
    return mention;
  }

  /// Returns the place after the subscripts and views that start at `at`.
  std::size_t take_subscripts(std::size_t at, int& subscripts) const {
    for (;;) {
      if (code_[at].is(".") && code_.has(at + 1, "T flat real reshape ravel transpose")) {
        at = code_[at + 2].is("(") ? code_.after(at + 2) : at + 2;
        continue;
      }
      if (!code_[at].is("[")) return at;
      const std::size_t end = code_.after(at);
      bool is_slice = false;
      for (++at; at < end; at = code_.after(at)) {
        is_slice = is_slice || code_.has(at, ": None newaxis slice") || (code_[at].is(".") && code_[at + 1].is("."));
        if (code_[at].is(",") || at + 1 == end) subscripts += std::exchange(is_slice, false) ? 0 : 1;
      }
    }
  }

  bool is_plain_read(std::size_t begin, std::size_t end) const {
    if (code_[end].is(".")) return code_.has(end + 1, reading_attributes);
    const auto makes_new_object = [&](std::size_t at) { return code_.has(at, operators) && !code_.has(at, "+ *"); };
    const bool is_tested = code_.has(begin - 1, "if elif while not assert print") || code_.has(end, "is in not");
    const bool is_searched = code_[begin - 1].is("in") && find_for(begin - 1) == Statement::nowhere;
    const bool is_subscript = code_[code_.opener(begin)].is("[") && is_suffix(code_.opener(begin));
    return makes_new_object(begin - 1) || makes_new_object(end) || is_tested || is_searched || is_subscript;
  }

  /// The `for` that this `in` belongs to.
  std::size_t find_for(std::size_t in) const {
    std::size_t at = in - 1;
    while (code_.has(at, ", ( )") || (code_[at].is_name() && !code_.has(at, keywords))) --at;
    return code_[at].is("for") ? at : Statement::nowhere;
  }

  /// The bracket of the innermost call around the token, with only lists and tuples between.
  std::size_t enclosing_call(std::size_t at) const {
    do at = code_.opener(at);
    while (at != Statement::nowhere && !is_suffix(at));
    return at;
  }

  /// For `names = array` and `for names in array`, where `mark` is the `=` or the `in`.
  void note_receiver(std::size_t mark, std::size_t end, Mention& mention) const {
    const bool iterates = code_[mark].is("in");
    if (!code_[end].at_end() && !(iterates && (code_[end].closes() || code_.has(end, ": if for")))) return;
    const std::size_t first = iterates ? find_for(mark) + 1 : 0;
    const bool unpacks = code_[first + 1].is(",") || code_[first].opens();
    mention.subscripts += static_cast<int>(iterates) + static_cast<int>(unpacks);
    if (first + 1 != mark) return;
    const Symbol* variable = find_local(first) != nullptr ? find_local(first) : scopes_.find(code_[first].text);
    if (variable != nullptr && !variable->is_member) mention.receiver = variable;
  }

  void note_argument(std::size_t call, std::size_t begin, Mention& mention) const {
    const Token& callee = code_[call - 1];
    std::size_t root = call - 1;
    while (code_[root - 1].is(".")) root -= 2;
    std::size_t outermost = begin;
    while (code_.opener(outermost) != call) outermost = code_.opener(outermost);
    const std::size_t position = code_.position(outermost);
    const bool has_keyword = code_[outermost - 1].is("=");

    const Symbol* owner = scopes_.find(code_[root].text);
    if ((owner == nullptr || owner->is_member) && !(has_keyword && code_[outermost - 2].is("out"))) {
      mention.library_only_reads =
          among(callee.text, readers) || (position == 0 && among(callee.text, first_argument_readers));
      if (among(callee.text, iterators) && outermost == begin) ++mention.subscripts;
    }
    const bool is_own_method = root + 3 == call && code_[root].is("self");
    if (outermost != begin || (root + 1 != call && !is_own_method)) return;
    mention.argument = argument_key(fmt::format("{}{}", is_own_method ? "." : "", callee.text),
                                    has_keyword ? code_[outermost - 2].text : std::to_string(position));
  }

  Statement code_;
  Program& program_;
  Scopes& scopes_;
  Mentions& mentions_;
  /// The last `=` of an assignment, the `in` of a `for`, or the end of a `del`.
  std::size_t targets_end_ = 0;
  std::vector<Local> locals_;
};

}  // namespace

void note_python_mentions(std::vector<Token> statement, Program& program) {
  PythonUses(std::move(statement), program).note_all();
}

}  // namespace warptab::read::code
