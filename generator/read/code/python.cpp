// The front end for Python.
#include <algorithm>
#include <utility>

#include "read/code/program.hpp"

namespace warptab::read::code {
namespace {

class Reader {
 public:
  Reader(const SourceFile& file, Program& program)
      : tokens_(Language::python, file),
        parser_(Language::python, tokens_),
        program_(program),
        scopes_(program.scopes) {
    program.aliases.declare_writers("shuffle putmask copyto fill_diagonal", 0);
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
      statement();
      tokens_.close_to(depth);
      while (!tokens_.peek().ends_line() && !tokens_.peek().is(";")) tokens_.skip();
    } while (tokens_.accept(";"));
  }

  /// Takes a compound statement up to its colon, and opens its block.
  bool header() {
    tokens_.accept("async");
    const Token word = tokens_.peek();
    const bool matches = among(word.text, "match case") && !among(tokens_.peek(1).text, "= . ,");
    if (!matches && !among(word.text, "def class if elif else for while try except finally with")) return false;
    tokens_.take();
    if (among(word.text, "def class")) {
      scopes_.open(word.is("def") ? Scopes::Kind::function : Scopes::Kind::space, word.where(), tokens_.peek().text);
    } else {
      const bool certain = among(word.text, "with finally");
      scopes_.open(among(word.text, "for while") ? Scopes::Kind::loop
                   : certain                     ? Scopes::Kind::plain
                                                 : Scopes::Kind::condition,
                   word.where());
    }
    if (word.is("def")) parameters();
    if (word.is("for")) loop_variables();
    while (!tokens_.peek().ends_line() && !tokens_.accept(":")) tokens_.skip();
    return true;
  }

  void parameters() {
    if (!tokens_.peek(1).is("(")) return;
    const Token function = tokens_.take();
    const int depth = tokens_.depth();
    std::size_t position = 0;
    for (Token last = tokens_.take(); tokens_.depth() > depth && !last.at_end(); last = tokens_.take()) {
      const Token next = tokens_.peek();
      if (next.is_name() && tokens_.depth() == depth + 1 && among(last.text, "( , * **")) {
        Symbol& parameter = scopes_.declare(next.text, next.where(), scopes_.level());
        if (!among(next.text, "self cls")) program_.aliases.declare_parameter(parameter, function.text, position++);
      }
    }
  }

  /// In `for row in table`, a write to the row is a write to the table.
  void loop_variables() {
    std::vector<Symbol*> variables;
    while (!tokens_.peek().ends_line() && !tokens_.accept("in")) {
      const Token name = tokens_.take();
      if (name.is_name()) variables.push_back(&scopes_.declare(name.text, name.where(), scopes_.unit_level()));
    }
    Symbol* rows = scopes_.find(tokens_.peek(tokens_.peek().is("enumerate") ? 2 : 0).text);
    if (!variables.empty() && rows != variables.back()) variables.back()->target = rows;
  }

  void globals() {
    do {
      const Token name = tokens_.peek();
      if (!name.is_name() || !scopes_.in_function()) return;
      tokens_.take();
      Symbol* symbol = scopes_.find_at(name.text, 0);
      scopes_.share(symbol != nullptr ? *symbol : scopes_.declare(name.text, name.where(), 0));
    } while (tokens_.accept(","));
  }

  void statement() {
    if (tokens_.accept("return")) scopes_.note_return();
    if (tokens_.accept("global")) return globals();
    const bool deletes = tokens_.accept("del");
    const std::size_t literals = parser_.literals();
    Node targets(Node::Kind::list, tokens_.peek());
    try {
      if (!tokens_.peek().is_name() && !tokens_.peek().opens()) return;
      do targets.add(parser_.postfix());
      while (tokens_.accept(","));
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
      program_.assign(target, *operation, parser_);
    } else if (operation && operation->empty() && tokens_.peek(1).is("[")) {
      unpack(targets);
    } else if (operation || (deletes && target.kind == Node::Kind::index)) {
      program_.disturb(targets);
    } else if (target.kind == Node::Kind::call && target.operands[0].kind == Node::Kind::member &&
               among(target.text, "append extend")) {
      grow(std::move(targets.operands[0]), parser_.literals() > literals);
    } else {
      program_.note_calls(targets);
    }
  }

  /// x, y = [...], [...]
  void unpack(const Node& targets) {
    std::vector<Node> values;
    try {
      do {
        tokens_.take();
        values.push_back(parser_.expression());
      } while (tokens_.peek().is(",") && tokens_.peek(1).is("["));
    } catch (const Error&) {
      values.clear();
    }
    // The assignments take place at once, so their order must not matter.
    const auto is_written_out = [](const Node& list) {
      return list.kind == Node::Kind::list && list.operands.size() == 1 &&
             list.operands[0].kind == Node::Kind::literals;
    };
    if (values.size() != targets.operands.size() || !std::ranges::all_of(values, is_written_out) ||
        !tokens_.peek().ends_line()) {
      return program_.disturb(targets);
    }
    for (std::size_t i = 0; i < values.size(); ++i) program_.assign(targets.operands[i], "", values[i], true);
  }

  void grow(Node call, bool has_numbers) {
    const Node& object = call.operands[0].operands[0];
    if (call.operands.size() != 2 || object.kind == Node::Kind::index) return program_.disturb(object);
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
};

}  // namespace

void read_python(const SourceFile& file, Inputs& /*inputs*/, Program& program) { Reader(file, program).read(); }

}  // namespace warptab::read::code
