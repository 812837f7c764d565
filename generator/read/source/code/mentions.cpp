#include "read/source/code/mentions.hpp"

#include <algorithm>
#include <span>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

/// Stands in place of a function for a mention that counts wherever and whenever the array is defined.
constexpr int any_function = -1;

/// Whether a later definition has surely replaced what the mention did, as `t = [1 2]` does after `load`.
bool is_overwritten(const Moment& mentioned, const Moment& defined) {
  return mentioned.function == defined.function && mentioned.time < defined.time && mentioned.branch >= defined.branch;
}

int rank_of(const Symbol& symbol) {
  if (symbol.rank) return *symbol.rank;
  if (!symbol.value) return Mention::all_subscripts - 1;
  return static_cast<int>(symbol.value->shape.size() + (symbol.value->row_ends.empty() ? 0 : 1));
}

}  // namespace

std::string argument_key(std::string_view function, std::string_view argument) {
  return fmt::format("{}/{}", function, argument);
}

Mention Mentions::here(Mention::Kind kind, const Token& token) {
  return {.kind = kind,
          .where = token.where(),
          .moment = scopes_.now(),
          .in_loop = scopes_.block().loop != 0,
          .uncertainty = token.doubt()};
}

void Mentions::add_by_name(std::string_view name, bool is_member, Mention mention) {
  mention.moment.function = any_function;
  (is_member ? of_members_ : of_globals_)[name].push_back(std::move(mention));
}

void Mentions::add_for_all(const Token& token, bool everywhere) {
  Mention mention = here(Mention::Kind::writes, token);
  mention.in_loop = false;
  if (everywhere) mention.moment.function = any_function;
  of_all_[mention.moment.function].push_back(mention);
}

void Mentions::declare_parameter(std::string_view function, std::string_view argument, const Symbol& parameter) {
  parameters_[argument_key(function, argument)].push_back(&parameter);
}

void Mentions::derive(Symbol& target, const Symbol& source, Moment source_defined) {
  links_.push_back({&target, &source, scopes_.now(), source_defined});
}

void Mentions::share(Symbol& one, Symbol& other) {
  if (&one == &other) return;
  one.is_shared = other.is_shared = true;
  links_.push_back({&one, &other, scopes_.now(), {}});
  links_.push_back({&other, &one, scopes_.now(), {}});
}

/// `rank` is how many subscripts it takes to reach a single number.
Mentions::Effect Mentions::effect_of(const Mention& mention, int rank) {
  const Effect at_most = mention.in_loop ? Effect::write_in_loop : Effect::write;
  if (mention.kind != Mention::Kind::uses) return at_most;
  const bool is_entry = mention.subscripts >= rank;
  std::span<const Symbol* const> receivers(&mention.receiver, mention.receiver == nullptr ? 0 : 1);
  if (const auto found = parameters_.find(mention.argument); found != parameters_.end()) receivers = found->second;
  if (receivers.empty()) return is_entry || mention.library_only_reads ? Effect::none : at_most;

  Effect effect = Effect::none;
  for (const Symbol* receiver : receivers) {
    if (is_entry && !receiver->is_reference) continue;
    effect = std::max(effect, effect_through(*receiver, std::max(rank - std::max(mention.subscripts, 0), 0)));
  }
  return std::min(effect, at_most);
}

/// What the code does to an array under the name of a parameter, a pointer or a loop's variable.
Mentions::Effect Mentions::effect_through(const Symbol& receiver, int rank) {
  if (receiver.only_reads) return Effect::none;
  // A recursive call finds this first answer, and so counts as a write.
  const auto [known, is_new] = known_effects_.try_emplace({&receiver, rank}, Effect::write);
  if (!is_new || receiver.is_shared || depth_ >= limits::nesting) return known->second;
  ++depth_;
  Effect effect = Effect::none;
  for (const Mention& mention : receiver.mentions) {
    if (!mention.rebinds) effect = std::max(effect, effect_of(mention, rank));
  }
  --depth_;
  return known->second = effect;
}

/// The first of the most harmful mentions that `counts` accepts.
template <class Counts>
Mentions::Finding Mentions::worst(const Symbol& symbol, Moment defined, Counts counts) {
  Finding finding;
  const auto look_at = [&](const Mention& mention) {
    if (!counts(mention) || (symbol.is_constant && mention.kind == Mention::Kind::uses)) return;
    const Effect effect = effect_of(mention, rank_of(symbol));
    if (effect > finding.effect) finding = {effect, &mention};
  };
  for (const Mention& mention : symbol.mentions) {
    if (finding.effect == Effect::write) return finding;
    look_at(mention);
  }
  if (!of_all_[any_function].empty()) look_at(of_all_[any_function].front());
  // Of those before the definition, the last is the one that a condition around the definition may let through.
  const std::vector<Mention>& of_all = of_all_[defined.function];
  const auto next =
      std::ranges::partition_point(of_all, [&](const Mention& m) { return m.moment.time < defined.time; });
  if (next != of_all.end() && !symbol.is_member) look_at(*next);
  if (next != of_all.begin() && !symbol.is_member) look_at(next[-1]);
  return finding;
}

/// Gives the link's target the mention that counts against its source. Returns whether that is news.
bool Mentions::pass_on(Link& link) {
  const Symbol& source = *link.source;
  const Finding finding = worst(source, link.source_defined.value_or(source.defined), [&](const Mention& mention) {
    if (mention.origin == link.target) return false;
    const bool initialises = mention.kind == Mention::Kind::initialises;
    const bool is_later = mention.moment.time > link.made.time;
    if (!link.source_defined) return !mention.rebinds && (is_later || !initialises);
    // The target has a copy, so only what may have happened before that was made matters.
    if (is_later && language_ == Language::python && link.made.function == 0) return false;
    if (mention.moment.function != link.made.function) return is_later || !initialises || mention.moment.function != 0;
    return !initialises && !is_later && !is_overwritten(mention.moment, *link.source_defined);
  });
  if (finding.effect <= link.passed_on) return false;
  link.passed_on = finding.effect;

  Mention mention{.kind = Mention::Kind::writes, .where = finding.mention->where, .moment = link.made};
  mention.uncertainty = finding.mention->uncertainty;
  mention.origin = finding.mention->origin != nullptr ? finding.mention->origin : &source;
  if (!link.source_defined) mention.moment.function = any_function;
  mention.in_loop = !link.source_defined && finding.effect == Effect::write_in_loop;
  link.target->mentions.push_back(mention);
  return true;
}

void Mentions::settle() {
  for (Symbol& symbol : scopes_.symbols()) {
    const auto add_from = [&](const auto& by_name, std::string_view name) {
      const auto found = by_name.find(name.substr(name.find_last_of(".:") + 1));
      if (found != by_name.end()) std::ranges::copy(found->second, std::back_inserter(symbol.mentions));
    };
    // Outside Python, a bare name may mean a variable of any namespace, class or module.
    const bool is_global =
        language_ == Language::python ? symbol.scope.empty() && !symbol.is_member : symbol.defined.function == 0;
    if (symbol.is_member && !symbol.is_constant) add_from(of_members_, symbol.name);
    if (symbol.is_member && language_ == Language::python)
      add_from(of_members_, std::string_view(symbol.scope).substr(0, symbol.scope.rfind("::")));
    if (is_global && !symbol.is_constant) add_from(of_globals_, symbol.name);
  }
  for (bool has_news = true; has_news;) {
    has_news = false;
    for (Link& link : links_) has_news = pass_on(link) || has_news;
    std::ranges::reverse(links_);
  }
  for (Symbol& table : scopes_.symbols()) {
    if (!table.is_table) continue;
    const Finding finding = worst(table, table.defined, [&](const Mention& mention) {
      if (mention.kind != Mention::Kind::initialises) return !is_overwritten(mention.moment, table.defined);
      return mention.moment.function != table.writer && mention.moment.function != 0;
    });
    if (finding.mention == nullptr) continue;
    const Mention& mention = *finding.mention;
    table.change = {mention.where, mention.origin, finding.effect == Effect::write_in_loop};
    if (mention.uncertainty != nullptr) table.change->uncertainty = *mention.uncertainty;
  }
}

}  // namespace warptab::read::code
