// The front end for MATLAB and Octave.
#include "read/source/code/program.hpp"

namespace warptab::read::code {
namespace {

class Reader {
 public:
  Reader(const SourceFile& file, Program& program)
      : tokens_(Language::matlab, file),
        parser_(Language::matlab, tokens_, [this] { return look_at_operand(); }),
        program_(program),
        scopes_(program.scopes) {}

  void read() {
    while (!tokens_.peek().at_end()) {
      const int depth = tokens_.depth();
      if (!keyword()) statement();
      tokens_.close_to(depth);
      while (!at_separator()) tokens_.skip();
      tokens_.take();
    }
  }

 private:
  bool at_separator() { return tokens_.peek().ends_line() || among(tokens_.peek().text, "; ,"); }

  /// Notes what `eval` sets, and leaves the operand to the parser.
  std::optional<Node> look_at_operand() {
    program_.note_code_in_string(tokens_, "eval evalc");
    return {};
  }

  bool keyword() {
    const Token word = tokens_.peek();
    if (!word.is_name() || tokens_.peek(1).is("=")) return false;
    if (among(word.text, "end endif endfor endwhile endswitch endfunction end_try_catch until")) {
      scopes_.close();
    } else if (among(word.text, "else elseif case otherwise catch")) {
      scopes_.close();
      scopes_.open(Scopes::Kind::condition, word.where());
    } else if (among(word.text, "if switch try")) {
      scopes_.open(Scopes::Kind::condition, word.where());
    } else if (among(word.text, "for parfor while do")) {
      scopes_.open(Scopes::Kind::loop, word.where());
      const Token counter = tokens_.peek(tokens_.peek(1).is("(") ? 2 : 1);
      if (word.text.ends_with("for")) program_.disturb(Node(Node::Kind::name, counter));
    } else if (among(word.text, "classdef properties methods arguments") && !tokens_.peek(1).is(".")) {
      scopes_.open(Scopes::Kind::plain, word.where());
    } else if (word.is("function")) {
      function();
    } else if (word.is("return")) {
      scopes_.note_return();
    } else if (word.is("global")) {
      globals();
    } else {
      return false;
    }
    // A statement may follow on the same line, with no comma.
    if (among(word.text, "if elseif while for else try")) skip_condition();
    return true;
  }

  void skip_condition() {
    const Token word = tokens_.take();
    for (Token last = word; !at_separator(); tokens_.skip()) {
      const bool complete = last.opens() || last.kind != Token::Kind::symbol;
      const bool begun = last.offset != word.offset || among(word.text, "else try");
      if (begun && complete && tokens_.peek().is_name()) return statement();
      last = tokens_.peek();
    }
  }

  void function() {
    // A function need not have an `end`.
    while (scopes_.level() > 0) scopes_.close();
    const Token word = tokens_.take();
    Token name = tokens_.peek();
    for (; !tokens_.peek().ends_line() && !tokens_.peek().is("("); tokens_.skip()) {
      if (tokens_.peek().is_name()) name = tokens_.peek();
    }
    scopes_.open(Scopes::Kind::function, word.where(), name.text);
  }

  void globals() {
    for (tokens_.take(); tokens_.peek().is_name();) {
      const Token name = tokens_.take();
      if (Symbol* symbol = scopes_.find_at(name.text, 0); symbol != nullptr && scopes_.level() > 0)
        scopes_.share(*symbol);
    }
  }

  void statement() {
    Node target;
    try {
      target = parser_.postfix();
    } catch (const Error&) {
      // Command syntax, and other code that assigns to no array.
      return;
    }
    const auto operation = assignment_operation(tokens_.peek());
    const bool steps = among(tokens_.peek().text, "+ -") && tokens_.peek(1).is(tokens_.peek().text);
    if (steps) program_.disturb(target);
    if (!operation) return;
    tokens_.take();
    program_.assign(target, *operation, parser_);
  }

  Lexer tokens_;
  Parser parser_;
  Program& program_;
  Scopes& scopes_;
};

}  // namespace

void read_matlab(const SourceFile& file, Inputs& /*inputs*/, Program& program) { Reader(file, program).read(); }

}  // namespace warptab::read::code
