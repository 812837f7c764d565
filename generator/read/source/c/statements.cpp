// The front end for C, C++, CUDA, OpenCL, GLSL and HLSL: blocks, declarations and assignments.
#include <algorithm>
#include <map>
#include <utility>

#include "read/source/c/variables.hpp"
#include "read/source/code/front_ends.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

class CReader {
 public:
  CReader(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program)
      : tokens_(Language::c, file, inputs, options),
        program_(program),
        scopes_(program.scopes),
        types_(tokens_, program, [this](CType& record) { members(record); }) {}

  void read() {
    while (!tokens_.peek().at_end()) statement();
    note_mentions();
    for (const auto& [signature, function] : functions_) {
      for (std::size_t position = 0; position < function.parameters.size(); ++position) {
        const Symbol& parameter = *function.parameters[position];
        program_.mentions.declare_parameter(function.name, std::to_string(position), parameter);
        if (function.is_method)
          program_.mentions.declare_parameter("." + function.name, std::to_string(position), parameter);
      }
    }
    program_.mentions.settle();
  }

 private:
  /// What ends a block: a brace, one statement, one statement and perhaps an else, or the next case.
  enum class End : std::uint8_t { brace, statement, branch, label, members };

  struct Function {
    std::string name;
    bool is_method = false;
    std::vector<Symbol*> parameters{};
  };

  /// Looks at the tokens taken since the last call. That must happen while their names are still in scope.
  void note_mentions() {
    const auto result = results_.find(scopes_.block().function);
    note_c_mentions(tokens_.take_record(), result == results_.end() ? nullptr : &result->second, program_);
    std::vector<Token> left_out = tokens_.take_left_out();
    note_left_out_declarations(left_out, program_);
    note_c_mentions(std::move(left_out), nullptr, program_);
  }

  void open(Scopes::Kind kind, End end, std::string_view name = {}) {
    scopes_.open(kind, tokens_.peek().where(), name);
    ends_.push_back(end);
  }

  void close() {
    note_mentions();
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
    note_mentions();
    ends_.resize(level);
    record_ = outer;
  }

  void statement() {
    if (program_.evaluator.unknown_name_note.empty())
      program_.evaluator.unknown_name_note = tokens_.missing_header_note();
    tokens_.peek();
    note_mentions();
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
    skip_statement(depth);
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

  /// Takes the rest of a statement that began with `depth` brackets open, up to its semicolon or its body.
  void skip_statement(int depth) {
    const bool is_lambda = tokens_.peek().is("[");
    for (Token last, next = tokens_.peek(); !next.at_end(); last = tokens_.take(), next = tokens_.peek()) {
      const bool starts_body = next.is("{") && last.is(")") && !is_lambda;
      if (tokens_.depth() <= depth && (next.is(";") || next.closes() || starts_body)) return;
    }
  }

  /// Takes tokens up to the next comma of the list in which `depth` brackets are open, or up to its end.
  void skip_item(int depth) {
    tokens_.close_to(depth);
    while (!among(tokens_.peek().text, ", ;") && !tokens_.peek().closes() && !tokens_.peek().at_end()) tokens_.skip();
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
    if (among(word.text, "return goto")) scopes_.note_jump();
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
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rest is searched for mentions like any other code.
    }
    tokens_.close_to(depth - 1);
  }

  /// What may stand before a declaration, or around several.
  bool preamble() {
    const Token word = tokens_.peek();
    if (!word.is_name()) return false;
    const Token next = tokens_.peek(1);
    if (word.is("namespace") || (word.is("extern") && next.kind == Token::Kind::string)) {
      name_space(false);
    } else if (word.is("template") && next.is("<")) {
      types_.template_parameters();
    } else if (word.is("inline") && next.is("namespace")) {
      tokens_.take();
      name_space(true);
    } else if (next.is(":") && !among(word.text, "enum struct class")) {
      if (scopes_.in_function()) scopes_.note_label();
      tokens_.take();
      tokens_.take();
    } else if (!word.is("using") && is_bare_macro()) {
      tokens_.take();
    } else {
      return false;
    }
    return true;
  }

  /// As in `t[0] = 9`, which with no list after it cannot be the declaration of an array.
  bool assigns_to_entry(std::size_t name) {
    if (!tokens_.peek(name + 1).is("[") || scopes_.find(tokens_.peek(name).text) == nullptr) return false;
    std::size_t ahead = name + 1;
    for (int open = 0; (open > 0 || tokens_.peek(ahead).is("[")) && !tokens_.peek(ahead).at_end(); ++ahead) {
      open += tokens_.peek(ahead).opens() - tokens_.peek(ahead).closes();
    }
    if (!assignment_operation(tokens_.peek(ahead))) return false;
    const Token value = tokens_.peek(ahead + 1);
    return !value.is("{") && value.kind != Token::Kind::string;
  }

  /// Whether the next name is a macro of a missing header that needs no semicolon, such as BEGIN_NAMESPACE. That shows
  /// where only such names stand before a keyword that starts a statement, or before an assignment to an entry.
  bool is_bare_macro() {
    constexpr std::size_t most_in_a_row = 8;
    for (std::size_t ahead = 1; ahead <= most_in_a_row && tokens_.peek(ahead).is_name(); ++ahead) {
      if (among(tokens_.peek(ahead).text, "namespace template using if for while do switch return")) return true;
      if (scopes_.in_function() && assigns_to_entry(ahead)) return !types_.starts_type(ahead - 1);
    }
    return false;
  }

  /// The start of a namespace, of its alias, or of `extern "C"`.
  void name_space(bool is_inline) {
    const Token word = tokens_.take();
    types_.skip_attributes();
    const std::string_view name = tokens_.peek().is_name() ? types_.take_name() : "";
    if (word.is("extern")) tokens_.take();
    if (is_inline) scopes_.import_spaces({fmt::format("{}{}::", scopes_.block().scope, name)});
    if (tokens_.accept("=")) scopes_.add_alias(name, types_.peek_spaces());
    if (word.is("namespace") && tokens_.peek().is_name() && tokens_.peek(1).is("(")) {
      // A macro that stands for an attribute.
      tokens_.take();
      tokens_.skip();
    }
    if (tokens_.peek().is("{")) {
      open(Scopes::Kind::space, End::brace, name);
      tokens_.take();
    }
  }

  bool starts_declaration() {
    std::size_t after = 0;
    const std::string_view name = types_.peek_name(after);
    if (name.empty() || among(name, "return goto throw delete new")) return name.empty() && tokens_.peek().is("[");
    const Token next = tokens_.peek(after);
    if (next.is_name()) return !among(next.text, "and or");
    const Symbol* known = scopes_.find(name);
    if (known != nullptr && !known->is_type) return false;
    return among(next.text, "* & <") || among(name, "alignas __align__ __attribute__") ||
           (types_.starts_type() && !next.is("("));
  }

  /// Reads the assignments to entries of arrays that a statement starts with.
  void assignments() {
    do {
      std::size_t after = 0;
      const Symbol* symbol = scopes_.find(types_.peek_name(after));
      if (symbol == nullptr || !symbol->is_fixed || symbol->type->holds_pointers ||
          !among(tokens_.peek(after).text, "[ ."))
        return;
      const std::size_t recorded = tokens_.recorded();
      const std::size_t mark = tokens_.uncertainty_mark();
      const Node target = types_.parser().postfix();
      if (const auto operation = assignment_operation(tokens_.peek())) {
        tokens_.take();
        program_.assign({target, *operation, recorded, mark}, types_.parser());
      } else if (among(tokens_.peek().text, "++ --")) {
        const Token step = tokens_.take();
        const Node one(Node::Kind::number, {"1", step.file, step.offset});
        program_.assign({target, step.text.substr(1), recorded, mark}, one, false, tokens_);
      }
    } while (tokens_.accept(","));
  }

  /// Returns whether the statement is over, as it is where a function's body or a macro call's successor begins.
  bool declaration() {
    if (tokens_.accept("using")) {
      types_.using_statement();
      return false;
    }
    const std::string class_name = tokens_.peek().is("typedef") ? types_.peek_class_name() : "";
    const Specifiers specifiers = types_.specifiers();
    const int depth = tokens_.depth();
    // GLSL puts extents after the type too.
    const CType& base = specifiers.type == nullptr ? types_.unknown() : types_.extents(*specifiers.type);
    do {
      if (tokens_.peek().is("(") && !among(tokens_.peek(1).text, "* &") && innermost_is(End::members)) {
        // A constructor may store its arguments in any order.
        record_->problem =
            Error(tokens_.peek().where(), "this struct has a constructor, which warptab does not evaluate");
        return function({tokens_.peek(), record_->name, &types_.unknown()}, {});
      }
      const Declarator declarator = types_.declarator(base);
      if (!declarator.is_bracketed && !scopes_.in_function() && tokens_.peek().is("(") && !starts_arguments(declarator))
        return function(declarator, specifiers);
      if (starts_lambda()) return lambda(declarator);
      while (tokens_.peek().is_name()) {
        tokens_.take();
        if (tokens_.peek().is("(")) tokens_.skip();
      }
      if (specifiers.is_typedef)
        scopes_.add_alias(declarator.name, scopes_.spaces_named(class_name, declarator.first.doubt()));
      declare(declarator, specifiers);
      skip_item(depth);
    } while (tokens_.accept(","));
    return false;
  }

  /// Whether the parenthesis after a declarator holds a constructor's arguments, as in `A a(t[1])`, and no parameters.
  bool starts_arguments(const Declarator& declarator) {
    if (tokens_.peek(1).is("{")) return true;
    if (declarator.type->kind != Kind::record) return false;
    const Symbol* first = tokens_.peek(1).is_name() ? scopes_.find(tokens_.peek(1).text) : nullptr;
    return tokens_.peek(1).is("&") || (first != nullptr && first->is_table && among(tokens_.peek(2).text, "[ , )"));
  }

  bool starts_lambda() {
    if (!tokens_.peek().is("=") || !tokens_.peek(1).is("[")) return false;
    std::size_t ahead = 2;
    while (tokens_.peek(ahead).is_name() || among(tokens_.peek(ahead).text, ", & =")) ++ahead;
    return tokens_.peek(ahead).is("]") && tokens_.peek(ahead + 1).is("(");
  }

  /// A lambda with a name is read as a function.
  bool lambda(const Declarator& declarator) {
    tokens_.take();
    tokens_.skip();
    return function({declarator.first, declarator.name, &types_.unknown()}, {});
  }

  /// Says how a variable, a parameter or a function's result takes an array or an entry that it is given.
  static void describe(Symbol& symbol, const Declarator& declarator, const Specifiers& specifiers) {
    const CType& type = *declarator.type;
    const bool copies = type.kind == Kind::scalar || type.kind == Kind::vector || type.kind == Kind::record;
    const bool points = type.kind == Kind::pointer || type.kind == Kind::array;
    symbol.type = &type;
    symbol.is_reference = declarator.is_reference;
    // A const struct, span or typedef of a pointer may still be written through.
    const CType* target = &type;
    while (target->kind == Kind::pointer || target->kind == Kind::array) target = target->element;
    const bool points_to_const =
        points && specifiers.is_const && &type != specifiers.type && !target->name.ends_with("span");
    symbol.only_reads = (copies || points_to_const) && !target->holds_pointers;
  }

  /// Takes a parameter list and declares the parameters. Returns their types as text, which tells overloads apart.
  std::string parameters(Function& function) {
    const std::size_t recorded = tokens_.recorded();
    const int depth = tokens_.depth() + 1;
    for (bool has_more = tokens_.accept("(") && !tokens_.accept(")"); has_more; has_more = tokens_.take().is(",")) {
      Declarator declarator{tokens_.peek(), "", &types_.unknown()};
      Specifiers specifiers;
      const bool is_output = among(tokens_.peek().text, "out inout") && tokens_.peek(1).is_name();
      try {
        specifiers = types_.specifiers();
        declarator = types_.declarator(specifiers.type != nullptr ? *specifiers.type : types_.unknown(), true);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a pointer to a function, or a macro's argument.
      }
      if (is_output) declarator = {declarator.first, declarator.name, &types_.pointer_to(*declarator.type), true};
      Symbol& symbol = scopes_.declare(declarator.name, declarator.first.where(), scopes_.level());
      describe(symbol, declarator, specifiers);
      function.parameters.push_back(&symbol);
      skip_item(depth);
    }
    return tokens_.spelling_since(recorded);
  }

  bool function(const Declarator& declarator, const Specifiers& specifiers) {
    const auto [qualifier, name] = split_qualifier(declarator.name);
    Function function{std::string(name), record_ != nullptr || !qualifier.empty()};
    scopes_.open_member(Scopes::Kind::function, tokens_.peek().where(), declarator.name);
    ends_.push_back(End::brace);
    if (declarator.name == "main") scopes_.mark_main_program();
    types_.declare_template_parameters();
    std::string signature = scopes_.block().scope;
    signature += parameters(function);

    const bool has_body = skip_to_body();
    if (has_body) {
      // What the caller does with the result is not followed.
      Symbol& result = results_[scopes_.block().function];
      describe(result, declarator, specifiers);
      result.is_shared = true;
      if (!function.is_method) program_.evaluator.own_functions.insert(function.name);
      functions_.insert_or_assign(signature, std::move(function));
      return true;
    }
    for (Symbol* parameter : function.parameters) parameter->is_shared = true;
    functions_.emplace(signature, std::move(function));
    close();
    return tokens_.peek().is_name();
  }

  /// Takes what follows a function's parameters, up to and including the brace of its body if it has one.
  bool skip_to_body() {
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
      const bool trails = initialises_members || last.is("->") || next.is("mutable") ||
                          (next.is("const") && !tokens_.peek(1).is_name());
      if (!trails && (among(next.text, "namespace template using") || types_.starts_type()) &&
          !among(tokens_.peek(1).text, "noexcept override final"))
        break;
      if (!last.is("->")) last = next;
    }
    return false;
  }

  void declare(const Declarator& declarator, const Specifiers& specifiers) {
    const std::string_view name = declarator.name;
    const Token& first = declarator.first;
    const CType& type = *declarator.type;
    if (specifiers.is_typedef) {
      // A fallback for a type of the standard library, such as uint32_t, is taken to agree with it.
      if (first.uncertainty != nullptr && name.ends_with("_t") && types_.find_type(name) != nullptr) return;
      return types_.name_type(name, first.where(), types_.with_uncertainty(type, first.doubt()));
    }
    const bool is_member = innermost_is(End::members) && !specifiers.is_static;
    if (is_member) {
      record_->add_member(name, type, first.where());
      if (tokens_.peek().is(":")) record_->problem = Error(first.where(), "warptab does not read bit-fields");
    }
    const std::size_t uncertainty_mark = tokens_.uncertainty_mark();
    const bool initialised = tokens_.accept("=") || among(tokens_.peek().text, "{ (");
    if (is_member && initialised) record_->has_defaults = record_->members.back().has_default = true;
    const bool repeats = specifiers.is_extern ||
                         (!scopes_.in_function() && scopes_.find_at(name, scopes_.level()) != nullptr) ||
                         name.find(':') != std::string_view::npos;
    const std::vector<Symbol*> earlier = repeats ? scopes_.candidates(name) : std::vector<Symbol*>();
    if (!initialised && !earlier.empty()) return;

    if (innermost_is(End::members)) doubt_tables_of_methods(name, first);
    const InsideOwner inside(scopes_, name, first.where());
    Symbol& symbol = scopes_.declare(split_qualifier(name).second, first.where(), scopes_.level());
    describe(symbol, declarator, specifiers);
    symbol.is_fixed = true;
    // A member's initialiser is only a default, which each object may replace.
    symbol.is_constant = specifiers.is_const && type.kind != Kind::pointer && !is_member;
    symbol.is_static = specifiers.is_static;
    symbol.is_member = innermost_is(End::members) || name.find(':') != std::string_view::npos;
    for (Symbol* declaration : earlier) {
      if (declaration->is_fixed && !symbol.is_constant) complete(*declaration, symbol);
    }
    variables_.give_value(symbol, first, initialised, uncertainty_mark);
  }

  /// A method sees the members that are declared below it too. So where a new member hides a constant that a method
  /// above has used, the tables there may have been given the wrong one.
  void doubt_tables_of_methods(std::string_view member, const Token& at) {
    const Symbol* hidden = scopes_.find(member);
    if (hidden == nullptr || hidden->last_reader == 0) return;
    std::deque<Symbol>& symbols = scopes_.symbols();
    const std::string& scope = scopes_.block().scope;
    for (auto above = symbols.rbegin(); above != symbols.rend() && above->scope.starts_with(scope); ++above) {
      const int method = above->defined.function;
      if (!above->is_table || method == scopes_.block().function || method > hidden->last_reader) continue;
      above->problem = Error(at.where(), fmt::format("this member hides the '{}' at {}, which a method above it uses\n"
                                                     "note: declare the member before the methods",
                                                     member, hidden->declared.text()));
    }
  }

  /// The functions above a definition have used the variable by its declaration.
  void complete(Symbol& declaration, Symbol& definition) {
    program_.mentions.share(declaration, definition);
    // With an initialiser here, their assignments turn out to be changes.
    for (Mention& mention : declaration.mentions) {
      if (mention.kind == Mention::Kind::initialises) mention.kind = Mention::Kind::writes;
    }
    if (declaration.writer != 0) declaration.is_table = false;
  }

  Preprocessor tokens_;
  Program& program_;
  Scopes& scopes_;
  Types types_;
  Variables variables_{tokens_, types_, program_};
  std::vector<End> ends_;
  CType* record_ = nullptr;
  /// By name and parameter types, so that a definition takes the place of its prototype.
  std::map<std::string, Function> functions_;
  /// What each function returns, by the number of its block.
  std::map<int, Symbol> results_;
};

}  // namespace

void read_c(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program) {
  CReader(file, inputs, options, program).read();
}

}  // namespace warptab::read::code
