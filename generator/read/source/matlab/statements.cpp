// The front end for MATLAB and Octave. They copy an array wherever it goes, so a variable is mentioned only where it is
// assigned, or where a command such as `load` may bind any name.
#include <map>

#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"

namespace warptab::read::code {
namespace {

/// A statement that is only a name runs a script, unless the name is a variable, a function of the file or one of
/// these.
constexpr std::string_view commands =
    "axis beep box break cla clc clf close colorbar continue dbstop drawnow figure format grid hold legend more "
    "newplot pause print_usage shg tic toc warning who whos";

class MatlabReader {
 public:
  MatlabReader(const SourceFile& file, Program& program)
      : tokens_(Language::matlab, file),
        parser_(Language::matlab, tokens_),
        program_(program),
        scopes_(program.scopes) {}

  void read() {
    tokens_.start_recording();
    while (!tokens_.peek().at_end()) {
      const int depth = tokens_.depth();
      if (!keyword()) statement();
      tokens_.close_to(depth);
      while (!at_separator()) tokens_.skip();
      note_mentions();
      tokens_.take();
      tokens_.take_record();
    }
    pass_on_assignments();
    program_.mentions.settle();
  }

 private:
  using Block = Scopes::Kind;

  bool at_separator() { return tokens_.peek().ends_line() || among(tokens_.peek().text, "; ,"); }

  bool keyword() {
    const Token word = tokens_.peek();
    if (!word.is_name() || tokens_.peek(1).is("=")) return false;
    if (among(word.text, "end endif endfor endwhile endswitch endfunction end_try_catch end_unwind_protect until")) {
      has_nested_functions_ = has_nested_functions_ || scopes_.level() == 0;
      scopes_.close();
    } else if (among(word.text, "else elseif case otherwise catch unwind_protect_cleanup")) {
      scopes_.close();
      scopes_.open(Block::condition, word.where());
    } else if (among(word.text, "if switch try unwind_protect")) {
      scopes_.open(Block::condition, word.where());
    } else if (among(word.text, "for parfor while do")) {
      scopes_.open(Block::loop, word.where());
    } else if (among(word.text, "classdef properties methods arguments") && !tokens_.peek(1).is(".")) {
      scopes_.open(Block::plain, word.where());
    } else if (word.is("function")) {
      function();
      return true;
    } else if (word.is("return")) {
      scopes_.note_jump();
    } else if (word.is("global")) {
      for (tokens_.take(); tokens_.peek().is_name();) scopes_.use_global(tokens_.take());
      return true;
    } else {
      return false;
    }
    tokens_.take();
    tokens_.excuse_all(0);
    // A statement may follow on the same line, with no comma.
    if (among(word.text, "if elseif while for else try")) skip_condition(among(word.text, "else try"));
    return true;
  }

  void skip_condition(bool is_complete) {
    while (!at_separator()) {
      const Token next = tokens_.peek();
      if (is_complete && next.is_name()) {
        note_mentions();
        if (const Nesting nesting(depth_, next.where()); !keyword()) statement();
        return;
      }
      is_complete = next.opens() || next.kind != Token::Kind::symbol;
      tokens_.skip();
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
    scopes_.open(Block::function, word.where(), name.text);
    program_.evaluator.own_functions.emplace(name.text);
    while (!tokens_.peek().ends_line() && !tokens_.accept(")")) {
      if (const Token parameter = tokens_.take(); parameter.is_name()) program_.rebind(parameter);
    }
    tokens_.take_record();
  }

  /// An assignment to a struct reaches its fields. One in a nested function reaches the variable of the function
  /// around it, and that a function is nested shows only at the outer function's `end`.
  void pass_on_assignments() {
    const auto pass_on = [](const Symbol& assigned, Symbol& reached) {
      if (&assigned == &reached || assigned.mentions.empty()) return;
      reached.mentions.push_back(assigned.mentions.back());
      reached.mentions.back().kind = Mention::Kind::writes;
    };
    std::map<std::string, Symbol*> by_name;
    const auto key = [&](const Symbol& symbol) { return (has_nested_functions_ ? "" : symbol.scope) + symbol.name; };
    for (Symbol& symbol : scopes_.symbols()) pass_on(symbol, *by_name.emplace(key(symbol), &symbol).first->second);
    for (const auto& [name, field] : by_name) {
      for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        if (const auto owner = by_name.find(name.substr(0, dot)); owner != by_name.end())
          pass_on(*owner->second, *field);
      }
    }
  }

  void statement() {
    const std::size_t recorded = tokens_.recorded();
    Node target;
    try {
      target = parser_.postfix();
    } catch (const Error&) {
      return;
    }
    if (const auto operation = assignment_operation(tokens_.peek())) {
      tokens_.take();
      program_.assign({target, *operation, recorded, 0}, parser_);
    }
  }

  void note_mentions() {
    const Statement code(tokens_.take_record());
    if (binds_any_name(code)) program_.mentions.add_for_all(code[0]);
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (!code[at].is_name() || code[at].is_excused || code[at - 1].is(".")) continue;
      const bool runs_code = code.has(at, "eval evalc evalin assignin") && !is_variable(code[at]);
      if (runs_code) program_.mentions.add_for_all(code[at], code.has(at, "evalin assignin"));
      if (Symbol* read = scopes_.find(code[at].text)) scopes_.end_initialisation(*read);
      if (!is_assigned(code, at) && !(at > 0 && code.has(0, "clear clearvars"))) continue;
      // A field of a struct is a variable of its own, under its whole name.
      std::string name(code[at].text);
      for (std::size_t dot = at + 1; code[dot].is(".") && code[dot + 1].is_name(); dot += 2) {
        name.append(".").append(code[dot + 1].text);
      }
      Symbol& symbol = program_.rebind({name, code[at].file, code[at].offset});
      symbol.mentions.back().in_loop = scopes_.block().loop != 0 && code[at + 1].opens();
    }
  }

  bool is_variable(const Token& name) const { return scopes_.find_at(name.text, scopes_.unit_level()) != nullptr; }

  /// Whether the statement is a `load` with no result, a `clear` of everything, or a script.
  bool binds_any_name(const Statement& code) const {
    const Token& word = code[0];
    if (!word.is_name() || word.is_excused || is_variable(word) || is_assigned(code, 0)) return false;
    if (among(word.text, "clear clearvars")) return code.size() == 1 || code.has(1, "all variables -");
    const bool has_no_arguments = code.size() == 1 || (code.size() == 3 && code[1].is("(") && code[2].is(")"));
    const bool is_script =
        has_no_arguments && !among(word.text, commands) && program_.evaluator.is_from_library(word.text);
    return is_script || among(word.text, "load run source");
  }

  static bool is_assigned(const Statement& code, std::size_t name) {
    std::size_t end = name + 1;
    while (code.has(end, "( { .")) end = code.after(code[end].is(".") ? end + 1 : end);
    const auto steps = [&](std::size_t at) {
      return code.has(at, "+ -") && code[at + 1].is(code[at].text) && !code[at + 1].after_space;
    };
    const std::size_t opener = code.opener(name);
    const bool is_result = code[opener].is("[") && code[code.after(opener)].is("=");
    const bool is_power_assigned = code.has(end, "^ .^ .* ./ | &") && code[end + 1].is("=");
    return is_result || is_power_assigned || assignment_operation(code[end]) || steps(end) || steps(name - 2);
  }

  Lexer tokens_;
  Parser parser_;
  Program& program_;
  Scopes& scopes_;
  bool has_nested_functions_ = false;
  int depth_ = 0;
};

}  // namespace

void read_matlab(const SourceFile& file, Inputs& /*inputs*/, const SourceOptions& /*options*/, Program& program) {
  MatlabReader(file, program).read();
}

}  // namespace warptab::read::code
