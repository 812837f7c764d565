// The front end for Fortran: program units, blocks and assignments.
#include <map>

#include "read/source/c/preprocessor.hpp"
#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"
#include "read/source/fortran/declarations.hpp"

namespace warptab::read::code {
namespace {

class FortranReader {
 public:
  FortranReader(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program)
      : tokens_(Language::fortran, file, inputs, options),
        parser_(Language::fortran, tokens_),
        program_(program),
        scopes_(program.scopes),
        declarations_(program) {
    for (const std::string& define : options.defines.value_or(std::vector<std::string>())) {
      const std::size_t equals = define.find('=');
      const std::string value = define.substr(equals + 1);
      if (among(value, "1 2 4 8 16"))
        program.evaluator.given_kinds[lower_ascii(define.substr(0, equals))] = std::stoi(value);
    }
  }

  void read() {
    while (!tokens_.peek().at_end()) {
      program_.evaluator.unknown_name_note = tokens_.missing_header_note() + missing_module_note_;
      left_out_statements();
      const std::string_view label = tokens_.peek().kind == Token::Kind::number ? tokens_.take().text : "";
      const bool ends_loop = !loops_.empty() && loops_.back().label == label;
      const bool is_format = !label.empty() && tokens_.peek().is("format");
      if (!label.empty() && !ends_loop && !is_format) scopes_.note_label();
      if (tokens_.peek().is_name() && tokens_.peek(1).is(":")) drop(2);
      statement();
      while (!at_statement_end()) tokens_.take();
      std::vector<Token> taken = tokens_.take_record();
      if (scopes_.block().kind == Block::space) note_access(Statement(taken));
      if (!is_format) note_mentions(std::move(taken));
      tokens_.take();
      tokens_.take_record();
      close_loops(label);
    }
    left_out_statements();
    program_.mentions.settle();
  }

 private:
  using Block = Scopes::Kind;

  /// A DO loop that a label ends.
  struct LabelledLoop {
    std::string_view label;
    std::size_t level;
  };

  bool at_statement_end() { return tokens_.peek().ends_line() || tokens_.peek().is(";"); }

  /// A structure constructor, as in `type(a) :: b = a([4, 5])`, replaces the defaults of the type's components.
  void note_mentions(std::vector<Token> statement) {
    for (std::size_t at = 0; at + 2 < statement.size(); ++at) {
      if (!statement[at + 1].is("(") || statement[at + 2].is(")")) continue;
      const auto [first, last] = components_.equal_range(statement[at].text);
      for (auto component = first; component != last; ++component)
        program_.mentions.add_by_name(component->second, true,
                                      program_.mentions.here(Mention::Kind::writes, statement[at]));
    }
    note_fortran_mentions(std::move(statement), program_);
  }

  /// As in `private`, `public :: a, b` or `real, parameter, private :: c = 1`.
  void note_access(const Statement& code) {
    std::size_t colons = 0;
    while (colons < code.size() && !code[colons].is("::")) ++colons;
    const bool has_colons = colons < code.size();
    for (std::size_t word = 0; word < (has_colons ? colons : 1); ++word) {
      if (!code.has(word, "public private")) continue;
      if (code.size() == 1) scopes_.set_exported("", code[word].is("public"));
      const std::size_t first = (has_colons ? colons : word) + 1;
      for (std::size_t at = first; at < code.size(); at = code.after(at)) {
        if (at == first || code[at - 1].is(",")) scopes_.set_exported(code[at].text, code[word].is("public"));
      }
    }
  }

  /// The name that a TYPE statement defines, which is its last outside brackets.
  std::string_view defined_type() {
    std::string_view name;
    for (std::size_t ahead = 1;
         !tokens_.peek(ahead).ends_line() && !tokens_.peek(ahead).is(";") && !tokens_.peek(ahead).at_end();
         ahead = past_brackets(ahead + 1)) {
      name = tokens_.peek(ahead).text;
    }
    return name;
  }

  void drop(std::size_t count) {
    for (; count > 0; --count) tokens_.take();
  }

  /// The first token from `ahead` on that is not in the brackets which open there.
  std::size_t past_brackets(std::size_t ahead) {
    for (int open = 0; (open > 0 || tokens_.peek(ahead).is("(")) && !tokens_.peek(ahead).ends_line(); ++ahead) {
      open += tokens_.peek(ahead).opens() - tokens_.peek(ahead).closes();
    }
    return ahead;
  }

  void close_loops(std::string_view label) {
    while (!loops_.empty() && (loops_.back().label == label || loops_.back().level > scopes_.level())) {
      if (loops_.back().level == scopes_.level()) scopes_.close();
      loops_.pop_back();
    }
  }

  void close_block() {
    if (scopes_.level() > scopes_.unit_level()) scopes_.close();
  }

  void left_out_statements() {
    std::vector<Token> statement;
    std::vector<Token> left_out = tokens_.take_left_out();
    left_out.emplace_back();
    for (const Token& token : left_out) {
      if (token.ends_line()) {
        note_fortran_mentions(std::exchange(statement, {}), program_);
        continue;
      }
      if (token.is("implicit")) declarations_.mark_implicit_types_uncertain(*token.uncertainty);
      if (token.is_name()) program_.evaluator.left_out_names.emplace(token.text, *token.uncertainty);
      if (!statement.empty() && among(statement.back().text, ":: data"))
        program_.left_out_arrays.emplace_back(token.text);
      statement.push_back(token);
    }
  }

  void statement() {
    if (!tokens_.peek().is_name()) return;
    if (loop_without_blanks()) return;
    const bool assigns = tokens_.peek(past_brackets(1)).is("=");
    if (!assigns && (unit() || control())) return;
    const std::size_t recorded = tokens_.recorded();
    const std::size_t mark = tokens_.uncertainty_mark();
    try {
      if (assigns) {
        const Node target = parser_.postfix();
        tokens_.expect("=");
        program_.assign({target, "", recorded, mark}, parser_);
      } else if (tokens_.peek().is("use")) {
        use_statement();
      } else {
        declarations_.read(parser_);
      }
    } catch (const CutShort&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): each name in code that does not parse is a mention.
    }
  }

  /// Fixed form allows DO10I=1,5, which only its comma tells from an assignment.
  bool loop_without_blanks() {
    const Token word = tokens_.peek();
    if (!word.text.starts_with("do") || word.text.size() < 3 || !is_digit(word.text[2])) return false;
    std::size_t ahead = 0;
    while (!tokens_.peek(ahead).ends_line() && !tokens_.peek(ahead).is(",")) ahead = past_brackets(ahead + 1);
    if (!tokens_.peek(ahead).is(",")) return false;
    scopes_.open(Block::loop, word.where());
    loops_.push_back({word.text.substr(2, word.text.find_first_not_of("0123456789", 2) - 2), scopes_.level()});
    return true;
  }

  std::string_view spelling_of_module(const Token& name) const {
    const auto known = modules_.find(name.text);
    return known == modules_.end() ? name.text : known->second;
  }

  /// As in `use tables`, or `use, intrinsic :: iso_fortran_env, only: int32, wp => real64`.
  void use_statement() {
    const Token first = tokens_.peek();
    drop(tokens_.peek(1).is(",") ? 3 : 1);
    tokens_.accept("::");
    const Token name = tokens_.expect_name();
    const std::string_view module = spelling_of_module(name);
    if (!modules_.contains(name.text) && !name.text.starts_with("iso_")) {
      missing_module_note_ =
          "\nnote: if it comes from a module in another file, give its value, as in defines = [\"wp=8\"]";
    }
    const bool has_list = tokens_.peek(1).is("only") && tokens_.peek(2).is(":");
    if (has_list) drop(3);
    if (!has_list) scopes_.import_spaces(scopes_.spaces_named(module, first.doubt()));
    while (!at_statement_end()) {
      const Token local = tokens_.take();
      if (!local.is_name()) continue;
      const Token old = tokens_.accept("=>") ? tokens_.take() : local;
      Symbol* const symbol = scopes_.find(fmt::format("{}::{}", module, old.text));
      if (old.is(local.text)) {
        scopes_.import_name(local.text, symbol, local);
      } else {
        rename(local, old, symbol);
      }
    }
  }

  /// Only a single constant keeps its value under the new name. `old` is null if its module is in another file.
  void rename(const Token& name, const Token& old_name, Symbol* old) {
    Symbol& symbol = scopes_.declare(name.text, name.where(), scopes_.level());
    if (old != nullptr && !old->is_constant) program_.mentions.add(*old, Mention::Kind::writes, old_name);
    if (old != nullptr && (!old->is_constant || old->is_table)) return;
    symbol.is_constant = true;
    if (name.doubt() != nullptr) {
      symbol.problem = *name.doubt();
    } else if (old != nullptr) {
      symbol.value = old->value;
      symbol.problem = old->problem;
    } else if (const std::optional<Constant> kind = library_constant(Language::fortran, old_name.text)) {
      symbol.value = Value(*kind, name.where());
    } else {
      symbol.problem = Error(name.where(), fmt::format("'{}' is not defined, so its value is not known{}", name.text,
                                                       missing_module_note_));
    }
  }

  /// Reads the statement if it begins or ends a program unit or a block.
  bool unit() {
    const Token word = tokens_.peek();
    if (word.is("interface") || (word.is("abstract") && tokens_.peek(1).is("interface"))) ++interfaces_;
    if (word.text.starts_with("end")) return end(word.is("end") ? tokens_.peek(1).text : word.text.substr(3));
    if (word.is("submodule") && tokens_.peek(1).is("(")) {
      // A submodule sees all names of its parent, so it is read as a further part of that.
      scopes_.open(Block::space, word.where(), spelling_of_module(tokens_.peek(2)));
      return true;
    }
    // Any prefix, such as PURE REAL(8), comes before the keyword.
    constexpr std::string_view prefixes =
        "pure impure elemental recursive integer real double precision logical complex character type attributes *";
    std::size_t ahead = 0;
    while (among(tokens_.peek(ahead).text, prefixes) || tokens_.peek(ahead).kind == Token::Kind::number) {
      ahead = past_brackets(ahead + 1);
    }
    if (tokens_.peek(ahead).is("block") && tokens_.peek(ahead + 1).is("data")) ++ahead;
    const Token keyword = tokens_.peek(ahead);
    const Token name = tokens_.peek(ahead + 1);
    const bool is_block_data = keyword.is("blockdata") || (keyword.is("data") && word.is("block"));
    const bool is_named_unit =
        among(keyword.text, "program module subroutine function") && name.is_name() && !name.is("procedure");
    if (!is_block_data && !is_named_unit) return false;

    if (scopes_.level() == 0) declarations_.begin_unit();
    scopes_.open(keyword.is("module") ? Block::space : Block::function, word.where(),
                 name.is_name() ? spelling_of(name.text, name.where()) : "blockdata");
    if (keyword.is("module")) modules_[name.text] = spelling_of(name.text, name.where());
    if (keyword.is("program")) scopes_.mark_main_program();
    if (keyword.is("function")) program_.evaluator.own_functions.emplace(name.text);
    if (name.is_name()) dummy_arguments(name, ahead + 2);
    while (!at_statement_end()) tokens_.take();
    tokens_.excuse_all(0);
    return true;
  }

  void dummy_arguments(const Token& procedure, std::size_t opener) {
    std::size_t position = 0;
    for (std::size_t at = opener + 1, end = past_brackets(opener); at < end; ++at) {
      const Token dummy = tokens_.peek(at);
      position += dummy.is(",") ? 1 : 0;
      if (!dummy.is_name()) continue;
      Symbol& symbol = scopes_.declare(dummy.text, dummy.where(), scopes_.level());
      symbol.is_reference = symbol.is_static = true;
      // An interface only describes a procedure of another file.
      symbol.is_shared = interfaces_ > 0;
      program_.mentions.declare_parameter(procedure.text, std::to_string(position), symbol);
      program_.mentions.declare_parameter(procedure.text, dummy.text, symbol);
    }
  }

  bool end(std::string_view what) {
    if (what == "interface") --interfaces_;
    if (what == "type") {
      for (Symbol* component : scopes_.block().locals) {
        component->is_member = true;
        components_.emplace(type_name_, component->name);
      }
    }
    if (among(what, "if do select where forall type associate") || (what == "block" && !tokens_.peek(2).is("data"))) {
      close_block();
    } else if (what.empty() || among(what, "\n ; program module submodule subroutine function block blockdata")) {
      while (scopes_.level() > scopes_.unit_level()) scopes_.close();
      scopes_.close();
    }
    return true;
  }

  bool control() {
    const Token word = tokens_.peek();
    if (among(word.text, "else elseif elsewhere case") ||
        (among(word.text, "type class") && among(tokens_.peek(1).text, "is default"))) {
      close_block();
      scopes_.open(word.is("elsewhere") ? Block::loop : Block::condition, word.where());
    } else if (among(word.text, "select selectcase")) {
      scopes_.open(Block::condition, word.where());
    } else if (among(word.text, "block associate") || (word.is("type") && !tokens_.peek(1).is("("))) {
      if (word.is("type")) type_name_ = defined_type();
      scopes_.open(Block::plain, word.where());
    } else if (among(word.text, "go goto return")) {
      scopes_.note_jump();
    } else if (word.is("entry")) {
      scopes_.note_label();
    } else if (among(word.text, "do dowhile")) {
      scopes_.open(Block::loop, tokens_.take().where());
      if (tokens_.peek().kind == Token::Kind::number) loops_.push_back({tokens_.take().text, scopes_.level()});
    } else if (among(word.text, "if where forall") && tokens_.peek(1).is("(")) {
      conditional();
    } else {
      return false;
    }
    return true;
  }

  void conditional() {
    scopes_.open(tokens_.peek().is("if") ? Block::condition : Block::loop, tokens_.peek().where());
    drop(past_brackets(1));
    if (tokens_.peek().ends_line() || (tokens_.peek().is("then") && !among(tokens_.peek(1).text, "= ("))) return;
    // An arithmetic IF lists labels.
    if (tokens_.peek().kind == Token::Kind::number) scopes_.note_jump();
    statement();
    close_block();
  }

  Preprocessor tokens_;
  Parser parser_;
  Program& program_;
  Scopes& scopes_;
  Declarations declarations_;
  std::vector<LabelledLoop> loops_;
  int interfaces_ = 0;
  /// How the file spells each of its modules, by its name in lower case.
  std::map<std::string_view, std::string_view> modules_;
  std::string missing_module_note_;
  /// The derived type that was begun last, and the components' names by that of their type.
  std::string_view type_name_;
  std::multimap<std::string_view, std::string_view> components_;
};

}  // namespace

void read_fortran(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program) {
  FortranReader(file, inputs, options, program).read();
}

}  // namespace warptab::read::code
