// The front end for Python: blocks, imports and assignments.
#include <algorithm>

#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"

namespace warptab::read::code {
namespace {

/// The modules whose functions are what their names say. Whatever comes from another module is not known.
constexpr std::string_view libraries = "bisect copy cupy jax math matplotlib numpy pylab scipy torch";

class PythonReader {
 public:
  PythonReader(const SourceFile& file, Program& program)
      : tokens_(Language::python, file),
        parser_(Language::python, tokens_),
        program_(program),
        scopes_(program.scopes) {}

  void read() {
    tokens_.start_recording();
    while (!tokens_.peek().at_end()) {
      if (!tokens_.peek().ends_line()) line();
      tokens_.take();
    }
    program_.mentions.settle();
  }

 private:
  using Block = Scopes::Kind;

  /// Tabs stop every eight columns.
  static std::size_t indentation(const Token& first) {
    const std::string& text = first.file->text;
    std::size_t width = 0;
    for (std::size_t at = text.rfind('\n', first.offset) + 1; at < first.offset; ++at) {
      width = text[at] == '\t' ? width / 8 * 8 + 8 : width + 1;
    }
    return width;
  }

  void skip_to(std::string_view end, int depth) {
    while (!tokens_.peek().ends_line() && (tokens_.depth() > depth || !tokens_.peek().is(end))) tokens_.take();
  }

  void line() {
    const std::size_t indent = indentation(tokens_.peek());
    for (; !headers_.empty() && indent <= headers_.back(); headers_.pop_back()) scopes_.close();
    if (header()) headers_.push_back(indent);
    do {
      const int depth = tokens_.depth();
      tokens_.take_record();
      statement();
      skip_to(";", depth);
      note_python_mentions(tokens_.take_record(), program_);
    } while (tokens_.accept(";"));
  }

  /// Takes a compound statement up to its colon, and opens its block.
  bool header() {
    tokens_.accept("async");
    const Token word = tokens_.peek();
    const bool matches = among(word.text, "match case") && !among(tokens_.peek(1).text, "= . , [");
    if (!matches && !among(word.text, "def class if elif else for while try except finally with")) return false;
    tokens_.take_record();
    skip_to(":", tokens_.depth());
    std::vector<Token> tokens = tokens_.take_record();
    tokens_.accept(":");
    if (among(word.text, "def class") && tokens.size() > 1) {
      definition(std::move(tokens));
      return true;
    }
    const bool loops = among(word.text, "for while");
    scopes_.open(loops                              ? Block::loop
                 : among(word.text, "with finally") ? Block::plain
                                                    : Block::condition,
                 word.where());
    note_python_mentions(std::move(tokens), program_);
    return true;
  }

  /// `def name(parameters)` or `class name(bases)`. A default value counts as an argument that the function is given.
  void definition(std::vector<Token> tokens) {
    const Statement code(tokens);
    const Token name = tokens[1];
    const bool is_function = tokens[0].is("def");
    std::vector<std::size_t> parameters;
    for (std::size_t at = 0; at < code.size(); ++at) {
      const bool is_parameter = code[at].is_name() && code.opener(at) == 2 && code.has(at - 1, "( , * **");
      if (is_function && is_parameter) parameters.push_back(at);
      tokens[at].is_excused = at < 2 || (is_function && is_parameter);
    }
    const bool is_method = program_.rebind(name).is_member;
    note_python_mentions(std::move(tokens), program_);
    if (is_function && !is_method) program_.evaluator.own_functions.emplace(name.text);

    scopes_.open(is_function ? Block::function : Block::space, name.where(), name.text);
    const std::string function = fmt::format("{}{}", is_method ? "." : "", name.text);
    int position = 0;
    for (const std::size_t at : parameters) {
      if (among(code[at].text, "self cls")) continue;
      Symbol& symbol = scopes_.declare(code[at].text, code[at].where(), scopes_.level());
      symbol.is_static = true;
      // What *rest and **keywords do with an array is not followed.
      symbol.is_shared = code.has(at - 1, "* **");
      program_.mentions.declare_parameter(function, std::to_string(position++), symbol);
      program_.mentions.declare_parameter(function, code[at].text, symbol);
    }
  }

  /// `import a.b as c, d` or `from a import b as c, d`.
  void imports() {
    skip_to(";", tokens_.depth());
    const Statement code(tokens_.take_record());
    const bool is_from = code[0].is("from");
    std::size_t first = 0;
    while (first < code.size() && !code[first].is("import")) ++first;
    for (std::size_t at = first + 1; at < code.size(); ++at) {
      if (!code.has(at - 1, "import , (") || code[at].opens() || code[at].closes()) continue;
      std::size_t last = at;
      while (code[last + 1].is(".")) last += 2;
      const bool is_renamed = code[last + 1].is("as");
      const Token& name = code[is_renamed ? last + 2 : at];
      // Under the name `np`, JAX's arrays would be taken for NumPy's.
      const bool is_disguised = is_renamed && (is_from || code[at].is("jax")) && !among(name.text, "jnp plt");
      const bool is_library = code.has(is_from ? 1 : at, libraries) && !is_disguised;
      if (name.is("*")) {
        program_.mentions.add_for_all(name);
        if (!is_library) program_.evaluator.own_functions.insert({"pi", "pow", "power", "sqrt"});
      } else if (!is_library || scopes_.find_at(name.text, scopes_.unit_level()) != nullptr) {
        program_.rebind(name);
      }
    }
  }

  /// `global a, b` or `nonlocal a, b`.
  void outer_names() {
    const bool global = tokens_.take().is("global");
    for (; tokens_.peek().is_name(); tokens_.accept(",")) {
      const Token name = tokens_.take();
      Symbol* outer = global ? nullptr : scopes_.find(name.text);
      if (global) scopes_.use_global(name);
      if (outer != nullptr) scopes_.make_visible(*outer, scopes_.unit_level());
    }
    tokens_.excuse_all(0);
  }

  void statement() {
    const Token first = tokens_.peek();
    if (first.is("return")) return scopes_.note_jump();
    if (among(first.text, "global nonlocal")) return outer_names();
    if (among(first.text, "import from")) return imports();
    if (!first.is_name() || among(first.text, "assert yield await raise del")) return;
    const std::size_t literals = parser_.literals();
    std::vector<Node> targets;
    try {
      do targets.push_back(parser_.postfix());
      while (tokens_.accept(","));
    } catch (const Error&) {
      return;
    }
    const Node& target = targets[0];
    if (tokens_.peek().is(":")) {
      skip_to("=", tokens_.depth());
      tokens_.excuse_all(0);
    }
    const auto operation = assignment_operation(tokens_.peek());
    if (operation && targets.size() == 1) {
      tokens_.take();
      program_.assign({target, *operation, 0, 0}, parser_);
    } else if (operation && operation->empty()) {
      unpack(targets);
    } else if (target.kind == Node::Kind::call && among(target.text, "append extend") && target.operands.size() == 2 &&
               target.operands[0].kind == Node::Kind::member &&
               target.operands[0].operands[0].kind != Node::Kind::index) {
      Node added = std::move(targets[0].operands[1]);
      const Token bracket{"[", target.where.file, target.where.offset};
      if (target.text == "append") added = Node(Node::Kind::list, bracket).add(std::move(added));
      program_.assign({target.operands[0].operands[0], "+", 0, 0}, added, parser_.literals() > literals, tokens_);
    }
  }

  /// Follows `x, y = [...], [...]` if the lists hold only numbers, so that the order of the assignments does not
  /// matter.
  void unpack(const std::vector<Node>& targets) {
    std::vector<Node> values;
    try {
      do {
        tokens_.take();
        values.push_back(parser_.expression());
      } while (tokens_.peek().is(",") && !tokens_.peek(1).ends_line());
    } catch (const Error&) {
      return;
    }
    const auto is_written_out = [](const Node& list) {
      return list.kind == Node::Kind::list && list.operands.size() == 1 &&
             list.operands[0].kind == Node::Kind::literals;
    };
    const auto is_name = [](const Node& target) { return target.kind == Node::Kind::name; };
    if (values.size() != targets.size() || !tokens_.peek().ends_line() ||
        !std::ranges::all_of(values, is_written_out) || !std::ranges::all_of(targets, is_name)) {
      return;
    }
    for (std::size_t i = 0; i < values.size(); ++i) program_.assign({targets[i], "", 0, 0}, values[i], true, tokens_);
  }

  Lexer tokens_;
  Parser parser_;
  Program& program_;
  Scopes& scopes_;
  /// The indentation of each open block's header.
  std::vector<std::size_t> headers_;
};

}  // namespace

void read_python(const SourceFile& file, Inputs& /*inputs*/, const SourceOptions& /*options*/, Program& program) {
  PythonReader(file, program).read();
}

}  // namespace warptab::read::code
