// The front end for C, C++, CUDA, OpenCL, GLSL and HLSL: blocks, declarations and assignments.
#include <algorithm>
#include <deque>
#include <utility>

#include "read/c/initialiser.hpp"
#include "read/c/writes.hpp"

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
        writes_(tokens_, program) {}

  void read() {
    while (!tokens_.peek().at_end()) statement();
    for (auto& [symbol, initialiser] : pointer_tables_) {
      try {
        symbol->value = initialiser.take(*symbol->type, 0, *symbol);
      } catch (const Error& error) {
        Program::spoil(*symbol, error, true);
      }
    }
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
    writes_.scan(depth, false);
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
    if (!among(word.text, "else do try") && tokens_.accept("(")) writes_.scan_header();
    return true;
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
      std::size_t after = 0;
      Symbol* symbol = scopes_.find(types_.peek_name(after));
      if (symbol == nullptr || symbol->type == nullptr || (!symbol->type->is_aggregate() && !symbol->is_table)) return;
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
    } else if (among(tokens_.peek().text, "++ --")) {
      const Token step = tokens_.take();
      program_.assign(target, step.text.substr(1), Node(Node::Kind::number, {"1", step.file, step.offset}), false);
    } else if (target.kind == Node::Kind::call &&
               among(target.text, "push_back emplace_back insert erase fill assign resize swap")) {
      program_.disturb(symbol, target.where);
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
      const bool reference = tokens_.peek().is("&");
      const CType* type = &types_.pointers(base);
      const bool bracketed = tokens_.peek().is("(") && among(tokens_.peek(1).text, "* &");
      if (bracketed) {
        tokens_.take();
        type = &types_.pointers(*type);
      }
      const Token first = tokens_.peek();
      if (first.is("(") && innermost_is(End::members)) {
        // A constructor may store its arguments in any order.
        record_->problem = Error(first.where(), "this struct has a constructor, and warptab never runs code");
        return function({});
      }
      const std::string_view name = types_.declarator_name();
      if (bracketed) tokens_.close_to(depth);
      if (!bracketed && !scopes_.in_function() && tokens_.peek().is("(") && !tokens_.peek(1).is("{"))
        return function(name);
      while (bracketed && among(tokens_.peek().text, "[ (")) tokens_.skip();
      type = &types_.extents(*type);
      while (tokens_.peek().is_name()) {
        tokens_.take();
        if (tokens_.peek().is("(")) tokens_.skip();
      }
      declare(name, first, *type, specifiers);
      if (Symbol* declared = reference ? scopes_.find(name) : nullptr) declared->is_reference = true;
      writes_.scan(depth, true);
    } while (tokens_.accept(","));
    return false;
  }

  bool function(std::string_view name) {
    open(Scopes::Kind::function, End::brace, name);
    types_.declare_template_parameters();
    writes_.parameters(name);
    bool initialises_members = false;
    for (Token last = tokens_.peek(); !tokens_.peek().at_end() && !among(tokens_.peek().text, "; = }");
         tokens_.skip()) {
      const Token next = tokens_.peek();
      if (next.is("{") && !(initialises_members && last.is_name())) {
        tokens_.take();
        return true;
      }
      initialises_members = initialises_members || next.is(":");
      // What looked like a function was a macro of a missing header, and a declaration follows it.
      const bool trails = initialises_members || last.is("->") || (next.is("const") && !tokens_.peek(1).is_name());
      if (!trails && (among(next.text, "namespace template using") || types_.starts_type()) &&
          !among(tokens_.peek(1).text, "noexcept override final"))
        break;
      if (!last.is("->")) last = next;
    }
    close();
    return tokens_.peek().is_name();
  }

  void declare(std::string_view name, const Token& first, const CType& type, const Specifiers& specifiers) {
    if (specifiers.is_typedef) return types_.name_type(name, first.where(), first.doubtful ? types_.unknown() : type);
    if (innermost_is(End::members) && !specifiers.is_static) {
      record_->add_member(name, type, first.where());
      if (tokens_.peek().is(":")) record_->problem = Error(first.where(), "warptab does not read bit-fields");
    }
    const bool initialised = tokens_.accept("=") || among(tokens_.peek().text, "{ (");
    const bool repeats = specifiers.is_extern ||
                         (!scopes_.in_function() && scopes_.find_at(name, scopes_.level()) != nullptr) ||
                         name.find(':') != std::string_view::npos;
    if (!initialised && repeats && scopes_.find(name) != nullptr) return;

    Symbol& symbol = scopes_.declare(name, first.where(), scopes_.level());
    symbol.type = &type;
    symbol.is_fixed = true;
    symbol.is_constant = specifiers.is_const && type.kind != Kind::pointer;
    const bool listed = among(tokens_.peek().text, "{ (") || types_.starts_aggregate_type();
    const bool single = type.kind == Kind::scalar || type.kind == Kind::deduced || type.kind == Kind::unknown;
    if (!type.problem && type.unwrapped().count && !type.holds_parts && (listed || !initialised))
      symbol.value = zeros_of(type, first.where());
    if (!initialised) {
      symbol.problem = type.problem;
    } else if (type.kind == Kind::pointer) {
      writes_.note_pointer(symbol);
    } else if (listed &&
               (!single || types_.starts_aggregate_type() || (type.kind == Kind::unknown && tokens_.peek(2).is(",")))) {
      initialise(symbol, first);
    } else if (single && symbol.is_constant) {
      constant(symbol, first);
    }
  }

  void constant(Symbol& symbol, const Token& name) {
    try {
      tokens_.require_certain(name);
      const bool braced = tokens_.accept("{");
      const Node node = types_.parser().expression();
      if (braced) tokens_.expect("}");
      if (!among(tokens_.peek().text, ", ;")) tokens_.unexpected("';'");
      Constant value = program_.evaluator.evaluate(node).only();
      if (symbol.type->kind == Kind::scalar) value = stored_as(Language::c, value, symbol.type->scalar, node.where);
      if (symbol.type->kind == Kind::unknown && value.is_real)
        fail(name.where(), "the type '{}' is not known", symbol.type->name);
      symbol.value = Value(value, node.where);
    } catch (const Error& error) {
      symbol.problem = error;
    }
  }

  void initialise(Symbol& symbol, const Token& name) {
    const int depth = tokens_.depth();
    Initialiser initialiser(tokens_, types_, program_);
    try {
      const CType& type = initialiser.read(*symbol.type);
      tokens_.require_certain(name);
      symbol.type = &type;
      if (type.unwrapped().kind == Kind::record) {
        split(symbol, initialiser);
      } else if (initialiser.points()) {
        symbol.is_table = initialiser.has_numbers();
        pointer_tables_.emplace_back(&symbol, std::move(initialiser));
      } else {
        program_.define(symbol, initialiser.take(type, 0, symbol));
      }
    } catch (const Error& error) {
      Program::spoil(symbol, error, initialiser.has_numbers());
      if (!tokens_.close_to(depth)) throw CutShort(symbol.name, symbol.declared);
    }
  }

  /// Each array in a single struct is a table of its own, named as in "tables.first".
  void split(const Symbol& object, Initialiser& initialiser) {
    for (const CType::Member& member : object.type->members) {
      if (member.type->unwrapped().kind != Kind::array) continue;
      Symbol& symbol =
          scopes_.declare(fmt::format("{}.{}", object.name, member.name), object.declared, scopes_.level());
      symbol.is_fixed = true;
      program_.define(symbol, initialiser.take(*member.type, member.first, symbol));
    }
  }

  Preprocessor tokens_;
  Program& program_;
  Scopes& scopes_;
  Types types_;
  Writes writes_;
  std::vector<End> ends_;
  CType* record_ = nullptr;
  std::deque<std::pair<Symbol*, Initialiser>> pointer_tables_;
};

}  // namespace

void read_c(const SourceFile& file, Inputs& inputs, Program& program) { Reader(file, inputs, program).read(); }

}  // namespace warptab::read::code
