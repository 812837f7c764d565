// The one rule that says whether an array still has the values that the file gave it.
//
// An array is read if it is constant, or if the file only initialises it and otherwise only reads it, by subscript or
// by value. The front ends report every other place that names it as a mention, without asking what happens there:
//
//   double t[2] = {1, 2};
//   double at(int i) { return t[i]; }     // a read by subscript, which is no mention
//   void tidy() { normalise(t); }         // a mention: the code that gets `t` could write to it
//
// Where the array is given to a name that the file declares, such as the parameter of `normalise`, the rule is applied
// to that name in its turn. That name may be declared further down, so mentions are only collected until `settle`.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "read/source/code/scopes.hpp"

namespace warptab::read::code {

class Mentions {
 public:
  Mentions(Language language, Scopes& scopes) : language_(language), scopes_(scopes) {}

  /// A mention of that kind by the code that is being read.
  Mention here(Mention::Kind kind, const Token& token);
  void add(Symbol& symbol, Mention::Kind kind, const Token& token) { symbol.mentions.push_back(here(kind, token)); }
  /// For a name that cannot be looked up: it counts for every member, or for every global variable, of that name.
  /// In Python, the name of a class stands for all of its members.
  void add_by_name(std::string_view name, bool is_member, Mention mention);
  /// Code such as MATLAB's `load` may bind any name anew: those of this function or, with `everywhere`, of the file.
  void add_for_all(const Token& token, bool everywhere = false);

  /// Says that calls of the function give `parameter` their argument with this position, in digits, or keyword.
  void declare_parameter(std::string_view function, std::string_view argument, const Symbol& parameter);
  /// Says that `target` has just been computed from `source`, which was defined at that moment.
  void derive(Symbol& target, const Symbol& source, Moment source_defined);
  /// Says that two names stand for the same storage from here on, so that a mention of either counts for both.
  void share(Symbol& one, Symbol& other);

  /// Gives each table its `change`, if any mention counts against it.
  void settle();

 private:
  /// In rising order of harm. Sobol starting values may be written by a loop, which is how they are extended.
  enum class Effect { none, write_in_loop, write };
  struct Finding {
    Effect effect = Effect::none;
    const Mention* mention = nullptr;
  };
  struct Link {
    Symbol* target;
    const Symbol* source;
    Moment made;
    /// Empty if the two share their storage.
    std::optional<Moment> source_defined;
    Effect passed_on = Effect::none;
  };

  Effect effect_of(const Mention& mention, int rank);
  Effect effect_through(const Symbol& receiver, int rank);
  template <class Counts>
  Finding worst(const Symbol& symbol, Moment defined, Counts counts);
  bool pass_on(Link& link);

  Language language_;
  Scopes& scopes_;
  std::unordered_map<std::string_view, std::vector<Mention>> of_members_;
  std::unordered_map<std::string_view, std::vector<Mention>> of_globals_;
  /// By function, in the order of the file.
  std::map<int, std::vector<Mention>> of_all_;
  /// By "function/argument". Overloads give several.
  std::unordered_map<std::string, std::vector<const Symbol*>> parameters_;
  std::vector<Link> links_;
  std::map<std::pair<const Symbol*, int>, Effect> known_effects_;
  int depth_ = 0;
};

/// How a Mention names an argument of a call.
std::string argument_key(std::string_view function, std::string_view argument);

}  // namespace warptab::read::code
