// The front end for Python.
#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read::code {
namespace {

/// The modules whose functions change an argument only where `declare_writers` says so.
constexpr std::string_view libraries =
    "array bisect collections copy csv ctypes cupy dataclasses functools h5py heapq io itertools jax json logging math "
    "matplotlib numba numpy operator os pandas pathlib pickle plotly pprint pylab pytest random scipy seaborn sklearn "
    "statistics struct sympy sys tensorflow torch typing unittest";

/// Whether its elements are known to be numbers, and not rows.
bool is_flat(const Symbol& symbol) {
  return symbol.value && symbol.value->shape.size() < 2 && symbol.value->row_ends.empty();
}

class Reader {
 public:
  Reader(const SourceFile& file, Program& program)
      : tokens_(Language::python, file),
        parser_(Language::python, tokens_, [this] { return look_at_operand(); }),
        program_(program),
        scopes_(program.scopes) {
    program.aliases.declare_seen(
        "abs all any bytes dict enumerate filter float format int isinstance iter len list map max min print range "
        "repr "
        "reversed round set sorted str sum tuple type zip");
    program.aliases.declare_writers("shuffle put putmask place copyto fill_diagonal at put_along_axis setitem delitem",
                                    0);
    program.aliases.declare_writers("heapify heappush heappop heappushpop heapreplace insort insort_left insort_right",
                                    0);
    program.aliases.declare_writers("add subtract multiply divide bitwise_xor left_shift right_shift", 2);
  }

  void read() {
    while (!tokens_.peek().at_end()) {
      if (!tokens_.peek().ends_line()) line();
      tokens_.take();
    }
  }

 private:
  /// Tabs stop every eight columns.
  static std::size_t indentation(const Token& first) {
    const std::string& text = first.file->text;
    std::size_t width = 0;
    for (std::size_t at = text.rfind('\n', first.offset) + 1; at < first.offset; ++at) {
      width = text[at] == '\t' ? width / 8 * 8 + 8 : width + 1;
    }
    return width;
  }

  void line() {
    const std::size_t indent = indentation(tokens_.peek());
    for (; !headers_.empty() && indent <= headers_.back(); headers_.pop_back()) scopes_.close();
    if (header()) headers_.push_back(indent);
    do {
      const int depth = tokens_.depth();
      const Token first = tokens_.peek();
      const bool assigns = tokens_.peek(1).is("=") || tokens_.peek(1).is(":");
      statement();
      skim(depth, ";", assigns ? scopes_.find(first.text) : nullptr);
    } while (tokens_.accept(";"));
  }

  /// Takes code that is not evaluated, up to `end`. Notes its calls, and the arrays that it gives to `receiver`.
  void skim(int depth, std::string_view end, Symbol* receiver = nullptr) {
    while (!tokens_.peek().ends_line() && (tokens_.depth() > depth || !tokens_.peek().is(end))) {
      if (!tokens_.peek().is_name() || among(tokens_.peek().text, "if else in and or not is as")) {
        if (tokens_.take().is("as")) unbind(tokens_.peek().text, tokens_.peek().where());
        continue;
      }
      try {
        const Node operand = parser_.postfix();
        program_.note_calls(operand);
        const bool is_stored = among(tokens_.peek().text, ", ) ] } else") || tokens_.peek().ends_line();
        if (receiver != nullptr && is_stored) program_.share(*receiver, operand, tokens_.depth() > depth);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rest of it is skimmed in turn.
      }
    }
  }

  /// The name gets a value that is not evaluated. Returns what it stood for in this function or module, if anything.
  Symbol* unbind(std::string_view name, Location where) {
    Symbol* symbol = scopes_.find_at(name, scopes_.unit_level());
    if (symbol == nullptr) return nullptr;
    program_.aliases.rebind(*symbol);
    program_.disturb(*symbol, where);
    return symbol;
  }

  /// The same, and returns what it stands for from here on. A table stays one symbol, so that its name finds one array.
  Symbol& bind(std::string_view name, Location where) {
    Symbol* old = unbind(name, where);
    return old != nullptr && old->is_table ? *old : scopes_.declare(name, where, scopes_.unit_level());
  }

  /// Notes what `name := value` and `exec` set, and leaves the operand to the parser.
  std::optional<Node> look_at_operand() {
    program_.note_code_in_string(tokens_, "exec");
    if (tokens_.peek().is_name() && tokens_.peek(1).is(":=")) unbind(tokens_.peek().text, tokens_.peek().where());
    return {};
  }

  /// `import a.b as c, d` or `from a import b as c, d`.
  void imports() {
    const bool from = tokens_.take().is("from");
    bool is_library = from && among(tokens_.peek().text, libraries);
    while (from && !tokens_.peek().ends_line() && !tokens_.accept("import")) tokens_.take();
    for (bool starts_item = true, is_dotted = false; !tokens_.peek().ends_line() && !tokens_.peek().is(";");) {
      const Token name = tokens_.take();
      if (starts_item && !from) is_library = among(name.text, libraries);
      if (!is_library && (name.is_name() || name.is("*"))) program_.foreign_names.insert(name.text);
      if (is_library && from) program_.aliases.declare_seen(name.text);
      if (name.is_name() && !is_dotted && !tokens_.peek().is("as")) unbind(name.text, name.where());
      starts_item = name.is(",");
      is_dotted = name.is(".");
    }
  }

  /// `name = lambda parameters: body` defines a function.
  void lambda(const Token& name) {
    scopes_.open(Scopes::Kind::function, name.where(), name.text);
    parameters(name.text, ":");
    skim(tokens_.depth(), ";");
    scopes_.close();
  }

  /// Takes a compound statement up to its colon, and opens its block.
  bool header() {
    tokens_.accept("async");
    const Token word = tokens_.peek();
    const bool matches = among(word.text, "match case") && !among(tokens_.peek(1).text, "= . ,");
    if (!matches && !among(word.text, "def class if elif else for while try except finally with")) return false;
    tokens_.take();
    if (among(word.text, "def class")) {
      unbind(tokens_.peek().text, tokens_.peek().where());
      scopes_.open(word.is("def") ? Scopes::Kind::function : Scopes::Kind::space, word.where(), tokens_.peek().text);
    } else {
      const bool certain = among(word.text, "with finally");
      scopes_.open(among(word.text, "for while") ? Scopes::Kind::loop
                   : certain                     ? Scopes::Kind::plain
                                                 : Scopes::Kind::condition,
                   word.where());
    }
    const int depth = tokens_.depth();
    if (word.is("class")) last_class_ = tokens_.take().text;
    if (word.is("def") && tokens_.peek(1).is("(")) {
      const Token name = tokens_.take();
      parameters(name.is("__init__") ? last_class_ : name.text, ")");
    }
    if (word.is("for")) loop_variables();
    skim(depth, ":");
    tokens_.accept(":");
    return true;
  }

  /// From the token before the first parameter, up to and including `closer`.
  void parameters(std::string_view function, std::string_view closer) {
    program_.aliases.declare_seen(function);
    Token last = tokens_.take();
    const int depth = tokens_.depth();
    Symbol* parameter = nullptr;
    for (std::size_t position = 0;
         !tokens_.peek().ends_line() && (tokens_.depth() > depth || !tokens_.peek().is(closer));
         last = tokens_.take()) {
      const Token next = tokens_.peek();
      if (!next.is_name() || tokens_.depth() != depth) continue;
      Symbol* outer = scopes_.find(next.text);
      if (last.is("=") && parameter != nullptr && outer != nullptr && !tokens_.peek(1).is("["))
        program_.aliases.point(*parameter, *outer);
      if (!among(last.text, "( lambda , * **")) continue;
      parameter = &scopes_.declare(next.text, next.where(), scopes_.level());
      if (!among(next.text, "self cls")) program_.aliases.declare_parameter(*parameter, function, position++);
    }
    tokens_.accept(closer);
  }

  /// In `for row in table`, a write to the row is a write to the table.
  void loop_variables() {
    std::vector<Symbol*> variables;
    while (!tokens_.peek().ends_line() && !tokens_.accept("in")) {
      const Token name = tokens_.take();
      if (name.is_name()) variables.push_back(&bind(name.text, name.where()));
    }
    if (tokens_.peek().is("range") || variables.empty()) return;
    if (tokens_.peek().is("enumerate") && variables.size() > 1) variables.erase(variables.begin());
    const bool lists_arrays = tokens_.peek().opens() || tokens_.peek(1).is(",");
    for (std::size_t ahead = 0; ahead < limits::nesting && !tokens_.peek(ahead).is(":"); ++ahead) {
      Symbol* rows = scopes_.find(tokens_.peek(ahead).text);
      if (tokens_.peek(ahead).ends_line()) break;
      if (rows == nullptr || (!lists_arrays && is_flat(*rows))) continue;
      for (Symbol* variable : variables) program_.share(*variable, *rows, false);
    }
  }

  std::string_view function_name() const {
    std::string_view scope = scopes_.block().scope;
    scope.remove_suffix(std::min<std::size_t>(scope.size(), 2));
    return scope.substr(scope.rfind(':') + 1);
  }

  /// `global a, b` or `nonlocal a, b`.
  void outer_names() {
    const bool global = tokens_.take().is("global");
    do {
      const Token name = tokens_.peek();
      if (!name.is_name() || !scopes_.in_function()) return;
      tokens_.take();
      Symbol* symbol = global ? scopes_.find_at(name.text, 0) : scopes_.find(name.text);
      if (symbol == nullptr && global) symbol = &scopes_.declare(name.text, name.where(), 0);
      if (symbol != nullptr) scopes_.share(*symbol);
    } while (tokens_.accept(","));
  }

  void statement() {
    const bool returns = tokens_.accept("return");
    if (returns) scopes_.note_return();
    if (among(tokens_.peek().text, "assert yield await raise")) return;
    if (among(tokens_.peek().text, "global nonlocal")) return outer_names();
    if (among(tokens_.peek().text, "import from")) return imports();
    const bool deletes = tokens_.accept("del");
    const std::size_t literals = parser_.literals();
    Node targets(Node::Kind::list, tokens_.peek());
    try {
      if (!tokens_.peek().is_name() && !tokens_.peek().opens() && !tokens_.peek().is("*")) return;
      do {
        tokens_.accept("*");
        targets.add(parser_.postfix());
      } while (tokens_.accept(","));
    } catch (const Error&) {
      // Code that assigns to no array.
      return;
    }
    const Node& target = targets.operands[0];
    if (tokens_.accept(":")) {
      while (!tokens_.peek().ends_line() && !tokens_.peek().is("=")) tokens_.skip();
    }
    const auto operation = assignment_operation(tokens_.peek());
    if (operation && targets.operands.size() == 1) {
      tokens_.take();
      if (tokens_.peek().is("lambda")) return lambda({target.text, target.where.file, target.where.offset});
      program_.assign(target, *operation, parser_);
    } else if (operation && operation->empty()) {
      unpack(targets);
    } else if (operation || (deletes && target.kind == Node::Kind::index)) {
      program_.disturb(targets);
    } else if (target.kind == Node::Kind::call && target.operands[0].kind == Node::Kind::member &&
               among(target.text, "append extend")) {
      grow(std::move(targets.operands[0]), parser_.literals() > literals);
    } else {
      program_.note_calls(targets);
      if (returns && tokens_.peek().ends_line()) program_.note_return(function_name(), target);
    }
  }

  /// `x, y = [...], [...]`, or the same with values that are not evaluated.
  void unpack(const Node& targets) {
    std::vector<Node> values;
    try {
      do {
        tokens_.take();
        values.push_back(parser_.expression());
      } while (tokens_.peek().is(",") && !tokens_.peek(1).ends_line());
    } catch (const Error&) {
      values.emplace_back();
    }
    // The assignments take place at once, so their order must not matter.
    const auto is_written_out = [](const Node& list) {
      return list.kind == Node::Kind::list && list.operands.size() == 1 &&
             list.operands[0].kind == Node::Kind::literals;
    };
    if (values.size() != targets.operands.size() || !std::ranges::all_of(values, is_written_out) ||
        !tokens_.peek().ends_line()) {
      return bind_each(targets.operands, values);
    }
    for (std::size_t i = 0; i < values.size(); ++i) program_.assign(targets.operands[i], "", values[i], true);
  }

  /// Each name stands for its own value or, if there is only one, for a row of that.
  void bind_each(const std::vector<Node>& targets, const std::vector<Node>& values) {
    for (const Node& value : values) program_.note_calls(value);
    const Symbol* first = scopes_.find(root_of(values[0]).text);
    const bool gives_rows = values.size() == 1 && first != nullptr && !is_flat(*first);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (targets[i].kind != Node::Kind::name) {
        program_.disturb(targets[i]);
        continue;
      }
      Symbol& name = bind(targets[i].text, targets[i].where);
      if (gives_rows || values.size() == targets.size()) program_.share(name, values[gives_rows ? 0 : i]);
    }
  }

  void grow(Node call, bool has_numbers) {
    const Node& object = call.operands[0].operands[0];
    if (call.operands.size() != 2 || object.kind == Node::Kind::index) return program_.note_calls(call);
    Node added = std::move(call.operands[1]);
    if (call.text == "append")
      added = Node(Node::Kind::list, {"[", call.where.file, call.where.offset}).add(std::move(added));
    program_.assign(object, "+", added, has_numbers);
  }

  Lexer tokens_;
  Parser parser_;
  Program& program_;
  Scopes& scopes_;
  /// The indentation of each open block's header.
  std::vector<std::size_t> headers_;
  std::string_view last_class_;
};

}  // namespace

void read_python(const SourceFile& file, Inputs& /*inputs*/, Program& program) { Reader(file, program).read(); }

}  // namespace warptab::read::code
