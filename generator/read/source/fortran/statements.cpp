// The front end for Fortran: program units, blocks and assignments.
#include <deque>

#include "read/source/fortran/declarations.hpp"
#include "read/source/fortran/source_form.hpp"

namespace warptab::read::code {
namespace {

using Block = Scopes::Kind;

/// The standard's functions that take an array or an entry, and the BLAS and MPI routines that only read theirs.
constexpr std::string_view intrinsics =
    "abs acos aimag aint all allocated alog alog10 amax1 amin1 anint any asin associated atan atan2 bit_size btest "
    "ceiling cmplx cos cosh count cshift dabs datan dble dcos dexp dfloat digits dim dlog dlog10 dmax1 dmin1 "
    "dot_product "
    "dsign dsin dsqrt eoshift epsilon erf exp findloc float floor huge iabs iand ibclr ibits ibset idint ieor ifix int "
    "ior iparity ishft ishftc isign kind lbound leadz log log10 lshift matmul max max0 maxloc maxval merge min min0 "
    "minloc "
    "minval mod modulo nint norm2 not pack popcnt present product real reshape rshift shape shiftl shiftr sign sin "
    "sinh "
    "size sizeof sngl spread sqrt storage_size sum tan tanh tiny trailz transfer transpose ubound unpack xor and or "
    "ddot sdot dnrm2 snrm2 dasum sasum idamax isamax mpi_send";

bool ends_statement(const Token& token) { return token.ends_line() || token.is(";"); }

void drop(Tokens& tokens, std::size_t count) {
  for (; count > 0; --count) tokens.take();
}

class Reader {
 public:
  Reader(Inputs& inputs, Program& program, bool fixed_form)
      : inputs_(inputs), program_(program), scopes_(program.scopes), declarations_(program), fixed_form_(fixed_form) {
    program.aliases.declare_writers("random_number mpi_bcast", 0);
    program.aliases.declare_writers("dcopy scopy", 3);
    program.aliases.declare_writers("mvbits", 3);
    program.aliases.declare_seen(intrinsics);
  }

  void read(const SourceFile& file, Location where) {
    const Nesting nesting(include_depth_, where);
    count_included(bytes_read_, file, where);
    Lexer& tokens = lexers_.emplace_back(Language::fortran, file, joined_statements(file.text, fixed_form_));
    Parser parser(Language::fortran, tokens, [&] { return component_operand(tokens); });
    while (!tokens.peek().at_end()) {
      const std::string_view label = tokens.peek().kind == Token::Kind::number ? tokens.take().text : "";
      if (!label.empty()) program_.jumps.label(label);
      if (!ends_.empty() && ends_.back().label == label && scopes_.block().kind == Block::condition) close_to(label);
      if (tokens.peek().is_name() && tokens.peek(1).is(":")) {
        tokens.take();
        tokens.take();
      }
      statement(parser);
      while (!ends_statement(tokens.peek())) tokens.take();
      tokens.take();
      close_to(label);
    }
  }

 private:
  /// A block that a label ends: a DO loop, or what a GO TO may jump over.
  struct Labelled {
    std::string_view label;
    std::size_t level;
  };

  void close_to(std::string_view label) {
    for (; !ends_.empty() && (ends_.back().label == label || ends_.back().level > scopes_.level()); ends_.pop_back()) {
      if (ends_.back().level == scopes_.level()) scopes_.close();
    }
  }

  void close_block() {
    if (scopes_.level() > scopes_.unit_level()) scopes_.close();
  }

  /// How many tokens the bracket at `ahead` spans.
  static std::size_t past_brackets(Tokens& tokens, std::size_t ahead) {
    for (int open = 0; (open > 0 || tokens.peek(ahead).is("(")) && !tokens.peek(ahead).ends_line(); ++ahead) {
      open += tokens.peek(ahead).opens() - tokens.peek(ahead).closes();
    }
    return ahead;
  }

  /// How many tokens come before the last name of `a(i)%b%c(j)`.
  static std::size_t before_component(Tokens& tokens) {
    std::size_t ahead = 0;
    for (std::size_t end = 0; tokens.peek(end = past_brackets(tokens, ahead + 1)).is("%");) ahead = end + 1;
    return ahead;
  }

  /// What stands for every component of that name which has a table as its default value, or null.
  Symbol* component(std::string_view name) const { return scopes_.find(fmt::format("%{}", name)); }

  void declare_component(Symbol& table) {
    Symbol* name = component(table.name);
    if (name == nullptr) name = &scopes_.declare("%" + table.name, table.declared, 0);
    program_.aliases.point(*name, table);
    name->lower_bounds = table.lower_bounds;
    name->is_reference = has_components_ = true;
  }

  /// Takes `a(i)%b%t` as one name, if the last is such a component.
  std::optional<Node> component_operand(Tokens& tokens) const {
    const std::size_t owners = has_components_ && tokens.peek().is_name() ? before_component(tokens) : 0;
    const Symbol* table = owners == 0 ? nullptr : component(tokens.peek(owners).text);
    if (table == nullptr) return {};
    drop(tokens, owners);
    Node name(Node::Kind::name, tokens.take());
    name.text = table->name;
    return name;
  }

  void statement(Parser& parser) {
    Tokens& tokens = parser.tokens();
    if (tokens.accept("#")) return directive(parser);
    if (!tokens.peek().is_name()) return;
    const bool assigns = tokens.peek(past_brackets(tokens, 1)).is("=");
    if (!assigns && (tokens.peek().is("use") || tokens.peek(1).is("=>"))) return renames(tokens);
    if (!assigns && among(tokens.peek(past_brackets(tokens, before_component(tokens) + 1)).text, "= =>"))
      return assign_to_part(parser);
    if (!assigns && (unit(tokens) || control(parser))) return;
    if (!assigns && tokens.accept("include")) return include(tokens.peek());
    try {
      if (assigns) {
        const Node target = parser.postfix();
        tokens.expect("=");
        program_.assign(target, "", parser);
      } else if (!declarations_.read(parser)) {
        arguments(parser);
      }
    } catch (const CutShort&) {
      throw;
    } catch (const Error&) {
      // Code that warptab does not follow is passed over. An array in it has recorded its own problem.
      return;
    }
  }

  /// `a%b(i) = value`, `a%p => target` or `p(0:n) => target`.
  void assign_to_part(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const std::size_t owners = before_component(tokens);
    drop(tokens, owners);
    const Token name = tokens.peek();
    drop(tokens, past_brackets(tokens, 1));
    if (tokens.take().is("=")) {
      if (Symbol* table = component(name.text)) program_.disturb(*table, name.where());
      return calls(parser, tokens.depth());
    }
    Symbol* target = scopes_.find(tokens.peek().text);
    if (target == nullptr) return;
    Symbol* pointer = owners == 0 ? scopes_.find(name.text) : nullptr;
    if (pointer == nullptr) return program_.aliases.hand_over(*target, tokens.peek().where());
    program_.aliases.point(*pointer, *target);
    pointer->is_reference = true;
  }

  /// A READ sets all that it names, and may set those of a NAMELIST. A CALL may set any single variable.
  void arguments(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const Token verb = tokens.take();
    if (among(verb.text, "print write")) return calls(parser, tokens.depth());
    if (!among(verb.text, "read call namelist")) return;
    for (std::size_t ahead = 0; !ends_statement(tokens.peek(ahead)); ++ahead) {
      const Token name = tokens.peek(ahead);
      const bool is_component = ahead > 0 && tokens.peek(ahead - 1).is("%");
      // Subscripts are only used.
      if (verb.is("read") && name.is_name()) ahead = past_brackets(tokens, ahead + 1) - 1;
      Symbol* symbol = is_component ? component(name.text) : scopes_.find(name.text);
      if (symbol == nullptr || symbol->is_constant) continue;
      if (!verb.is("call")) program_.disturb(*symbol, name.where());
      if (!symbol->is_fixed && !symbol->changed) symbol->changed = name.where();
    }
    if (!verb.is("call")) return;
    // As in CALL object%method(t).
    drop(tokens, before_component(tokens));
    call_arguments(parser);
  }

  /// An argument that cannot be parsed, such as .true., does not hide the others.
  void call_arguments(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const Token name = tokens.expect_name();
    Node call = Node(Node::Kind::call, name).add({Node::Kind::name, name});
    for (const int depth = tokens.depth(); tokens.accept(tokens.depth() == depth ? "(" : ",");) {
      try {
        call.add(parser.argument());
      } catch (const Error&) {
        call.add({});
      }
      while (!tokens.peek().ends_line() && (tokens.depth() > depth + 1 || !among(tokens.peek().text, ", )")))
        tokens.take();
    }
    program_.note_calls(call);
  }

  /// Each `new => old` of a USE, an ASSOCIATE or a pointer assignment.
  void renames(Tokens& tokens) {
    const bool points = tokens.peek(1).is("=>");
    while (!ends_statement(tokens.peek())) {
      const Token name = tokens.take();
      if (!name.is_name() || !tokens.accept("=>") || tokens.peek().is(name.text)) continue;
      Symbol* old = scopes_.find(tokens.peek().text);
      Symbol* known = points ? scopes_.find(name.text) : nullptr;
      Symbol& symbol = known != nullptr ? *known : scopes_.declare(name.text, name.where(), scopes_.level());
      if (!points && among(tokens.peek(1).text, ", ) ; \n") &&
          (old == nullptr || (old->is_constant && !old->is_table))) {
        program_.assign({Node::Kind::name, name}, "", {Node::Kind::name, tokens.peek()}, false);
        symbol.is_constant = true;
      } else {
        program_.aliases.rebind(symbol);
        if (old != nullptr) program_.aliases.point(symbol, *old);
        if (old != nullptr) symbol.lower_bounds = old->lower_bounds;
        symbol.is_reference = true;
      }
    }
  }

  /// The labels of a GO TO, computed or not, or of an arithmetic IF.
  void jump(Tokens& tokens) {
    while (!ends_statement(tokens.peek())) {
      if (const Token label = tokens.take(); label.kind == Token::Kind::number) program_.jumps.jump(label.text);
    }
  }

  /// The C preprocessor's conditions depend on how the file was compiled, so they count as decided at run time.
  void directive(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const Token word = tokens.take();
    if (among(word.text, "else elif endif")) close_block();
    if (among(word.text, "if ifdef ifndef else elif")) scopes_.open(Block::condition, word.where());
    if (word.is("include")) include(tokens.peek());
    if (word.is("define") && tokens.peek().is_name() && tokens.peek(1).after_space) {
      const Token name = tokens.take();
      const bool repeated = scopes_.find_at(name.text, 0) != nullptr;
      Symbol& symbol = scopes_.declare(name.text, name.where(), 0);
      if (!repeated && tokens.peek().kind == Token::Kind::number && tokens.peek(1).ends_line()) {
        program_.assign({Node::Kind::name, name}, "", parser);
      }
      symbol.is_constant = true;
    }
  }

  void include(const Token& name) {
    if (name.kind != Token::Kind::string || name.text.size() < 3) return;
    const std::string written = name.file->text.substr(name.offset + 1, name.text.size() - 2);
    const std::filesystem::path path = name.file->path.parent_path() / written;
    std::error_code ignored;
    if (is_regular_file(path, ignored)) return read(inputs_.text(path, name.where()), name.where());
    program_.evaluator.unknown_name_note = fmt::format("\nnote: '{}' was not found; put it beside this file", written);
  }

  bool unit(Tokens& tokens) {
    const Token word = tokens.peek();
    if (word.is("interface") || (word.is("abstract") && tokens.peek(1).is("interface"))) ++interfaces_;
    if (word.text.starts_with("end")) return end(word.is("end") ? tokens.peek(1).text : word.text.substr(3), tokens);
    // Any prefix, such as PURE REAL(8), comes before the keyword.
    std::size_t ahead = 0;
    while (among(tokens.peek(ahead).text,
                 "pure impure elemental recursive integer real double precision logical "
                 "complex character type attributes *") ||
           tokens.peek(ahead).kind == Token::Kind::number) {
      ahead = past_brackets(tokens, ahead + 1);
    }
    if (tokens.peek(ahead).is("block") && tokens.peek(ahead + 1).is("data")) ++ahead;
    const Token keyword = tokens.peek(ahead);
    const Token name = tokens.peek(ahead + 1);
    const bool block_data = keyword.is("blockdata") || (keyword.is("data") && word.is("block"));
    if (!block_data &&
        (!among(keyword.text, "program module subroutine function") || !name.is_name() || name.is("procedure"))) {
      return false;
    }
    if (scopes_.level() == 0) declarations_.begin_unit();
    scopes_.open(keyword.is("module") ? Block::space : Block::function, word.where(),
                 name.is_name() ? spelling_of(name.text, name.where()) : "blockdata");
    // An interface only describes a procedure of another file.
    if (interfaces_ == 0 && name.is_name()) program_.aliases.declare_seen(name.text);
    std::size_t position = 0;
    for (std::size_t at = ahead + 3, end = past_brackets(tokens, ahead + 2); at < end; ++at) {
      const Token dummy = tokens.peek(at);
      position += dummy.is(",") ? 1 : 0;
      if (!dummy.is_name()) continue;
      Symbol& symbol = scopes_.declare(dummy.text, dummy.where(), scopes_.level());
      symbol.is_reference = true;
      program_.aliases.declare_parameter(symbol, name.text, position);
    }
    return true;
  }

  bool end(std::string_view what, Tokens& tokens) {
    if (what == "interface") --interfaces_;
    if (what == "type") {
      for (Symbol* part : scopes_.block().locals) {
        if (part->is_table) declare_component(*part);
      }
    }
    if (among(what, "if do select where forall type associate") || (what == "block" && !tokens.peek(2).is("data"))) {
      close_block();
    } else if (what.empty() || among(what, "\n ; program module subroutine function block blockdata")) {
      while (scopes_.level() > scopes_.unit_level()) scopes_.close();
      scopes_.close();
    }
    return true;
  }

  bool control(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const Token word = tokens.peek();
    if (among(word.text, "else elseif elsewhere case") ||
        (among(word.text, "type class") && among(tokens.peek(1).text, "is default"))) {
      close_block();
      scopes_.open(word.is("elsewhere") ? Block::loop : Block::condition, word.where());
    } else if (among(word.text, "select selectcase")) {
      scopes_.open(Block::condition, word.where());
    } else if (among(word.text, "block associate") || (word.is("type") && !tokens.peek(1).is("("))) {
      scopes_.open(Block::plain, word.where());
      if (word.is("associate")) renames(tokens);
    } else if (among(word.text, "go goto")) {
      jump(tokens);
    } else if (word.is("return")) {
      scopes_.note_return();
    } else if (among(word.text, "do dowhile")) {
      loop(tokens);
    } else if (among(word.text, "if where forall") && tokens.peek(1).is("(")) {
      conditional(parser);
    } else {
      return false;
    }
    return true;
  }

  void loop(Tokens& tokens) {
    scopes_.open(Block::loop, tokens.take().where());
    if (tokens.peek().kind == Token::Kind::number) ends_.push_back({tokens.take().text, scopes_.level()});
    tokens.accept(",");
    program_.disturb(Node(Node::Kind::name, tokens.peek()));
  }

  /// Takes the statement's tokens while `depth` brackets are open, and notes the arrays that functions are given.
  void calls(Parser& parser, int depth) {
    Tokens& tokens = parser.tokens();
    while (tokens.depth() >= depth && !ends_statement(tokens.peek())) {
      if (tokens.peek().is_name() && tokens.peek(1).is("(")) call_arguments(parser);
      if (!ends_statement(tokens.peek())) tokens.take();
    }
  }

  void conditional(Parser& parser) {
    Tokens& tokens = parser.tokens();
    const bool outermost = scopes_.level() == scopes_.unit_level();
    scopes_.open(tokens.peek().is("if") ? Block::condition : Block::loop, tokens.peek().where());
    drop(tokens, 2);
    calls(parser, tokens.depth());
    if (tokens.peek().ends_line() || (tokens.peek().is("then") && !among(tokens.peek(1).text, "= ("))) return;
    const Token label = tokens.peek(tokens.peek().is("go") ? 2 : 1);
    if (outermost && among(tokens.peek().text, "go goto") && label.kind == Token::Kind::number) {
      ends_.push_back({label.text, scopes_.level()});
      return jump(tokens);
    }
    if (tokens.peek().kind == Token::Kind::number) jump(tokens);
    statement(parser);
    close_block();
  }

  Inputs& inputs_;
  Program& program_;
  Scopes& scopes_;
  Declarations declarations_;
  bool fixed_form_;
  std::deque<Lexer> lexers_;
  std::vector<Labelled> ends_;
  bool has_components_ = false;
  int include_depth_ = 0;
  int interfaces_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace

void read_fortran(const SourceFile& file, Inputs& inputs, Program& program) {
  Reader(inputs, program, is_fixed_form(file.path)).read(file, file.whole());
}

}  // namespace warptab::read::code
