// Fortran's expressions only read, except that a procedure gets its arguments by reference. So in a statement that is
// made of expressions, a variable is mentioned where it is assigned, pointed to, or a whole argument. In any other
// statement, such as READ or NAMELIST, every name is a mention.
#include "read/source/code/front_ends.hpp"
#include "read/source/code/statement.hpp"

namespace warptab::read::code {
namespace {

constexpr std::string_view expression_statements =
    "if else elseif where elsewhere forall do dowhile select selectcase case print write call go goto return stop "
    "associate use deallocate";

/// The standard's functions that take an array or an entry, and the keywords that come before an expression's bracket.
constexpr std::string_view intrinsics =
    "abs acos aimag aint all allocated alog alog10 amax1 amin1 anint any asin associated atan atan2 bit_size btest "
    "ceiling cmplx cos cosh count cshift dabs datan dble dcos dexp dfloat digits dim dlog dlog10 dmax1 dmin1 "
    "dot_product dsign dsin dsqrt eoshift epsilon erf exp findloc float floor huge iabs iand ibclr ibits ibset idint "
    "ieor ifix int ior iparity ishft ishftc isign kind lbound leadz log log10 lshift matmul max max0 maxloc maxval "
    "merge min min0 minloc minval mod modulo nint norm2 not pack popcnt present product real reshape rshift shape "
    "shiftl shiftr sign sin sinh size sizeof sngl spread sqrt storage_size sum tan tanh tiny trailz transfer transpose "
    "ubound unpack xor and or if elseif where while case deallocate";

/// The place after `a(i)%b(j)`.
std::size_t designator_end(const Statement& code, std::size_t name) {
  std::size_t end = name + 1;
  while (code.has(end, "( %")) end = code[end].is("%") ? end + 2 : code.after(end);
  return end;
}

bool is_made_of_expressions(const Statement& code) {
  std::size_t verb = code[0].kind == Token::Kind::number ? 1 : 0;
  if (code[verb + 1].is(":")) verb += 2;
  if (code[verb].is("if") && code[verb + 1].is("(")) {
    verb = code.after(verb + 1);
    if (code[verb].is("then") || !code[verb].is_name()) return true;
  }
  return code.has(verb, expression_statements) || code.has(designator_end(code, verb), "= =>");
}

/// What the expression around the name does with it. Empty for a plain read.
std::optional<Mention> mention_in_expression(const Statement& code, std::size_t name, Program& program) {
  std::size_t begin = name;
  while (code[begin - 1].is("%")) begin = (code[begin - 2].is(")") ? code.partner(begin - 2) : begin - 1) - 1;
  const std::size_t end = designator_end(code, name);
  const std::size_t opener = code.opener(name);
  const bool is_assigned = code[end].is("=") && opener == Statement::nowhere;
  if (is_assigned || code[begin - 1].is("=>")) return program.mentions.here(Mention::Kind::writes, code[name]);

  const Token& callee = code[opener - 1];
  const bool is_argument =
      code[opener].is("(") && callee.is_name() && code.has(begin - 1, "( , =") && code.has(end, ", )");
  const Symbol* indexed = is_argument ? program.scopes.find(callee.text) : nullptr;
  if (!is_argument || (indexed != nullptr && !indexed->lower_bounds.empty())) return std::nullopt;
  Mention mention = program.mentions.here(Mention::Kind::uses, code[name]);
  mention.subscripts = Mention::by_address;
  if (code[opener - 2].is("%")) return mention;
  const std::string position = std::to_string(code.position(name));
  mention.argument = argument_key(callee.text, code[begin - 1].is("=") ? code[begin - 2].text : position);
  mention.library_only_reads = among(callee.text, intrinsics) && !code[opener - 2].is("call");
  return mention;
}

}  // namespace

void note_fortran_mentions(std::vector<Token> statement, Program& program) {
  const Statement code(std::move(statement));
  const bool has_expressions = is_made_of_expressions(code);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Token& name = code[at];
    if (!name.is_name() || (name.is_excused && !code[at - 1].is("=>"))) continue;
    const bool is_component = code[at - 1].is("%");
    Symbol* symbol = is_component ? nullptr : program.scopes.find(name.text);
    const bool may_be_table = is_component || code[at + 1].is("(") || program.scopes.is_declared(name.text);
    if (symbol != nullptr ? symbol->is_constant : !may_be_table) continue;
    if (symbol != nullptr) program.scopes.end_initialisation(*symbol);
    const std::optional<Mention> mention =
        has_expressions ? mention_in_expression(code, at, program) : program.mentions.here(Mention::Kind::writes, name);
    if (mention && symbol == nullptr) program.mentions.add_by_name(name.text, is_component, *mention);
    if (mention && symbol != nullptr) symbol->mentions.push_back(*mention);
  }
}

}  // namespace warptab::read::code
