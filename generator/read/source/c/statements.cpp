// The front end for C, C++, CUDA, OpenCL, GLSL and HLSL: blocks, declarations and assignments.
#include <algorithm>
#include <utility>

#include "read/source/c/variables.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

class Reader {
 public:
  Reader(const SourceFile& file, Inputs& inputs, Program& program)
      : tokens_(file, inputs),
        program_(program),
        scopes_(program.scopes),
        types_(tokens_, program, [this](CType& record) { members(record); }),
        writes_(tokens_, types_, program) {}

  void read() {
    while (!tokens_.peek().at_end()) statement();
    writes_.scan_left_out();
    variables_.finish();
  }

 private:
  /// What ends a block: a brace, one statement, one statement and perhaps an else, or the next case.
  enum class End : std::uint8_t { brace, statement, branch, label, members };

  void open(Scopes::Kind kind, End end, std::string_view name = {}) {
    scopes_.open(kind, tokens_.peek().where(), name);
    ends_.push_back(end);
  }

  void close() {
    scopes_.close();
    ends_.pop_back();
  }

  bool innermost_is(End end) const { return !ends_.empty() && ends_.back() == end; }

  void end_statement() {
    while (innermost_is(End::statement) || innermost_is(End::branch)) {
      const bool branch = innermost_is(End::branch);
      close();
      if (!branch || !tokens_.accept("else")) continue;
      // A chain of else-ifs does not nest.
      if (!tokens_.peek().is("if")) open(Scopes::Kind::condition, End::statement);
      return;
    }
  }

  void members(CType& record) {
    CType* const outer = std::exchange(record_, &record);
    const std::size_t level = ends_.size();
    ends_.push_back(End::members);
    while (!tokens_.peek().at_end() && !(ends_.size() == level + 1 && tokens_.accept("}"))) statement();
    ends_.resize(level);
    record_ = outer;
  }

  void statement() {
    if (program_.evaluator.unknown_name_note.empty())
      program_.evaluator.unknown_name_note = tokens_.missing_header_note();
    tokens_.peek();
    writes_.scan_left_out();
    if (block_boundary() || (scopes_.in_function() && control()) || preamble()) return;
    const int depth = tokens_.depth();
    const std::size_t level = scopes_.level();
    try {
      if (scopes_.in_function() && !starts_declaration()) {
        assignments();
      } else if (declaration()) {
        return;
      }
    } catch (const CutShort&) {
      throw;
    } catch (const Error&) {
      // Code that warptab does not follow is passed over. An array in it has recorded its own problem.
      if (scopes_.level() != level) throw;
    }
    writes_.scan(depth);
    if (tokens_.peek().is("{") && scopes_.in_function()) {
      // The body of a macro such as FOR_EACH(i).
      open(Scopes::Kind::loop, End::statement);
    } else if (tokens_.accept(";")) {
      types_.forget_template_parameters();
      end_statement();
    } else if (tokens_.peek().closes() && !tokens_.peek().is("}")) {
      tokens_.take();
    }
  }

  bool block_boundary() {
    if (tokens_.peek().is("{")) {
      open(scopes_.in_function() ? Scopes::Kind::plain : Scopes::Kind::function, End::brace);
      tokens_.take();
    } else if (tokens_.peek().is("}")) {
      while (!ends_.empty() && !innermost_is(End::brace) && !innermost_is(End::members)) close();
      if (innermost_is(End::members)) return true;
      tokens_.take();
      if (ends_.empty()) return true;
      close();
      end_statement();
    } else {
      return false;
    }
    return true;
  }

  bool control() {
    const Token word = tokens_.peek();
    if (word.is("return")) scopes_.note_return();
    if (word.is("goto")) program_.jumps.jump(tokens_.peek(1).text);
    if (among(word.text, "case default")) {
      while (!tokens_.accept(":") && !among(tokens_.peek().text, "; { }") && !tokens_.peek().at_end()) tokens_.skip();
      if (innermost_is(End::label)) close();
      open(Scopes::Kind::condition, End::label);
      return true;
    }
    if (!among(word.text, "if else switch catch for while do try")) return false;
    tokens_.take();
    tokens_.accept("constexpr");
    const bool loops = among(word.text, "for while do");
    open(loops            ? Scopes::Kind::loop
         : word.is("try") ? Scopes::Kind::plain
                          : Scopes::Kind::condition,
         word.is("if") ? End::branch : End::statement);
    if (!among(word.text, "else do try") && tokens_.accept("(")) header(word.is("for"));
    return true;
  }

  /// Takes the rest of the parentheses after if, for or while.
  void header(bool may_declare) {
    const int depth = tokens_.depth();
    try {
      if (may_declare && starts_declaration()) declaration();
    } catch (const CutShort&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rest is scanned like any other code.
    }
    writes_.scan_to_close(depth - 1);
  }

  /// What may stand before a declaration, or around several.
  bool preamble() {
    const Token word = tokens_.peek();
    if (!word.is_name()) return false;
    const Token next = tokens_.peek(1);
    if (word.is("namespace") || (word.is("extern") && next.kind == Token::Kind::string)) {
      tokens_.take();
      types_.skip_attributes();
      const std::string_view name = tokens_.peek().is_name() ? types_.take_name() : "";
      if (word.is("extern")) tokens_.take();
      if (tokens_.peek().is("{")) {
        open(Scopes::Kind::space, End::brace, name);
        tokens_.take();
      }
    } else if (word.is("template") && next.is("<")) {
      types_.template_parameters();
    } else if (word.is("inline") && next.is("namespace")) {
      tokens_.take();
    } else if (next.is(":") && !among(word.text, "enum struct class")) {
      program_.jumps.label(tokens_.take().text);
      tokens_.take();
    } else {
      return false;
    }
    return true;
  }

  bool starts_declaration() {
    std::size_t after = 0;
    const std::string_view name = types_.peek_name(after);
    if (name.empty() || among(name, "return goto throw delete new")) return name.empty() && tokens_.peek().is("[");
    const Symbol* known = scopes_.find(name);
    if (known != nullptr && !known->is_type) return false;
    const Token next = tokens_.peek(after);
    return next.is_name() || among(next.text, "* & <") || among(name, "alignas __align__ __attribute__") ||
           (types_.starts_type() && !next.is("("));
  }

  void assignments() {
    do {
      Symbol* symbol = writes_.assigned_array();
      if (symbol == nullptr) return;
      assignment(*symbol);
    } while (tokens_.accept(","));
  }

  void assignment(Symbol& symbol) {
    const Location where = tokens_.peek().where();
    Node target;
    try {
      tokens_.require_certain(tokens_.peek(1));
      target = types_.parser().postfix();
    } catch (const Error&) {
      // A subscript such as [k++], or code under an undecided #if.
      return program_.disturb(symbol, where);
    }
    if (const auto operation = assignment_operation(tokens_.peek())) {
      tokens_.take();
      program_.assign(target, *operation, types_.parser());
    } else {
      const Token step = tokens_.take();
      program_.assign(target, step.text.substr(1), Node(Node::Kind::number, {"1", step.file, step.offset}), false);
    }
  }

  /// Returns whether the statement is over, as it is where a function's body or a macro call's successor begins.
  bool declaration() {
    if (tokens_.accept("using")) {
      const Token name = tokens_.expect_name();
      if (tokens_.accept("=")) types_.name_type(name.text, name.where(), types_.type_id());
      return false;
    }
    const Specifiers specifiers = types_.specifiers();
    const int depth = tokens_.depth();
    // GLSL puts extents after the type too.
    const CType& base = specifiers.type == nullptr ? types_.unknown() : types_.extents(*specifiers.type);
    do {
      if (tokens_.peek().is("(") && !among(tokens_.peek(1).text, "* &") && innermost_is(End::members)) {
        // A constructor may store its arguments in any order.
        record_->problem = Error(tokens_.peek().where(), "this struct has a constructor, and warptab never runs code");
        return function({tokens_.peek(), record_->name, &types_.unknown()}, false);
      }
      if (among(tokens_.peek().text, "& &&") && tokens_.peek(1).is("[")) return bindings(depth, specifiers);
      const Declarator declarator = types_.declarator(base);
      if (!declarator.is_bracketed && !scopes_.in_function() && tokens_.peek().is("(") && !tokens_.peek(1).is("{"))
        return function(declarator, specifiers.is_const);
      if (starts_lambda()) return lambda(declarator);
      while (tokens_.peek().is_name()) {
        tokens_.take();
        if (tokens_.peek().is("(")) tokens_.skip();
      }
      writes_.scan_declarator(depth, declare(declarator, specifiers));
    } while (tokens_.accept(","));
    return false;
  }

  /// In auto& [x, y] = row, each name stands for the row.
  bool bindings(int depth, const Specifiers& specifiers) {
    tokens_.take();
    Symbol* first = nullptr;
    for (tokens_.take(); tokens_.peek().is_name(); tokens_.accept(",")) {
      const Token name = tokens_.take();
      Symbol& symbol = scopes_.declare(name.text, name.where(), scopes_.level());
      symbol.type = &types_.pointer_to(types_.unknown());
      symbol.is_reference = true;
      symbol.is_read_only = specifiers.is_const;
      if (first == nullptr) first = &symbol;
      program_.aliases.link(symbol, *first);
    }
    tokens_.expect("]");
    writes_.scan_declarator(depth, first);
    return false;
  }

  bool starts_lambda() {
    if (!tokens_.peek().is("=") || !tokens_.peek(1).is("[")) return false;
    std::size_t ahead = 2;
    while (tokens_.peek(ahead).is_name() || among(tokens_.peek(ahead).text, ", & =")) ++ahead;
    return tokens_.peek(ahead).is("]") && tokens_.peek(ahead + 1).is("(");
  }

  /// A lambda with a name is a function that may or may not be called.
  bool lambda(const Declarator& declarator) {
    tokens_.take();
    tokens_.skip();
    open(Scopes::Kind::condition, End::statement);
    return function(declarator, false);
  }

  bool function(const Declarator& declarator, bool is_const) {
    open(Scopes::Kind::function, End::brace, declarator.name);
    types_.declare_template_parameters();
    writes_.signature(declarator, is_const);
    bool initialises_members = false;
    for (Token last = tokens_.peek(); !tokens_.peek().at_end() && !among(tokens_.peek().text, "; = }");
         tokens_.skip()) {
      const Token next = tokens_.peek();
      if (next.is("{") && !(initialises_members && last.is_name())) {
        writes_.begin_body(declarator.name);
        tokens_.take();
        return true;
      }
      initialises_members = initialises_members || next.is(":");
      if (initialises_members && next.is_name() && tokens_.peek(1).opens()) writes_.scan_member();
      // What looked like a function was a macro of a missing header, and a declaration follows it.
      const bool trails = initialises_members || last.is("->") || next.is("mutable") ||
                          (next.is("const") && !tokens_.peek(1).is_name());
      if (!trails && (among(next.text, "namespace template using") || types_.starts_type()) &&
          !among(tokens_.peek(1).text, "noexcept override final"))
        break;
      if (!last.is("->")) last = next;
    }
    close();
    return tokens_.peek().is_name();
  }

  /// Returns the variable, if it is one.
  Symbol* declare(const Declarator& declarator, const Specifiers& specifiers) {
    const std::string_view name = declarator.name;
    const Token& first = declarator.first;
    const CType& type = *declarator.type;
    if (specifiers.is_typedef) {
      types_.name_type(name, first.where(), first.doubtful ? types_.unknown() : type);
      return nullptr;
    }
    const bool is_member = innermost_is(End::members) && !specifiers.is_static;
    if (is_member) {
      record_->add_member(name, type, first.where());
      if (tokens_.peek().is(":")) record_->problem = Error(first.where(), "warptab does not read bit-fields");
    }
    const bool initialised = tokens_.accept("=") || among(tokens_.peek().text, "{ (");
    const bool repeats = specifiers.is_extern ||
                         (!scopes_.in_function() && scopes_.find_at(name, scopes_.level()) != nullptr) ||
                         name.find(':') != std::string_view::npos;
    Symbol* earlier = repeats ? scopes_.find(name) : nullptr;
    if (!initialised && earlier != nullptr) return earlier;

    Symbol& symbol = scopes_.declare(name, first.where(), scopes_.level());
    symbol.type = &type;
    symbol.is_fixed = true;
    symbol.is_constant = specifiers.is_const && type.kind != Kind::pointer;
    symbol.is_read_only = specifiers.is_const;
    symbol.is_reference = declarator.is_reference;
    symbol.is_local = scopes_.in_function() && !specifiers.is_static;
    if (is_member) record_->members.back().symbol = &symbol;
    // The functions above have used it by its declaration.
    if (earlier != nullptr && !earlier->is_type) program_.aliases.link(*earlier, symbol);
    variables_.give_value(symbol, first, initialised);
    return &symbol;
  }

  Preprocessor tokens_;
  Program& program_;
  Scopes& scopes_;
  Types types_;
  Writes writes_;
  Variables variables_{tokens_, types_, writes_, program_};
  std::vector<End> ends_;
  CType* record_ = nullptr;
};

}  // namespace

void read_c(const SourceFile& file, Inputs& inputs, Program& program) { Reader(file, inputs, program).read(); }

}  // namespace warptab::read::code
