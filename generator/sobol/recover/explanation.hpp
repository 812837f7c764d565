// One account of a stream: a way to make numbers, a first index, and the dimensions that follow from them.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sobol/recover/continuation.hpp"
#include "sobol/recover/misfit.hpp"

namespace warptab::sobol {

/// What the user knows of the old program.
struct Hints {
  std::optional<std::uint64_t> first_index;
  std::optional<warptab::order> order;
  /// That the unseen columns follow the same table or recurrence as those that were seen.
  bool infer = false;
};

/// The greater of two needs fewer assumptions.
struct Merit {
  bool first_index_known = false;
  std::size_t continued = 0;
  Derivation derivation = Derivation::searched;

  auto operator<=>(const Merit&) const = default;
};

struct Explanation {
  Model model;
  std::uint64_t first_index = 0;
  std::vector<Dimension> dimensions;
  Continuation continuation;
  Merit merit;
  /// Where the first index is not known: the columns that hold whatever it is.
  int safe_columns = 0;

  bool shifted() const;
  /// Those that the points determine in every dimension.
  int seen_columns() const;
  double number(std::uint64_t position, std::size_t dimension) const;
};

class Explainer {
 public:
  /// How many dimensions decide among models and first indices, and how many points among models.
  static constexpr std::size_t sample_size = 8;
  static constexpr std::size_t sketched_points = 1024;

  Explainer(const Stream& stream, Hints hints, Inputs& inputs) : stream_(stream), hints_(hints), continuer_(inputs) {}

  const Hints& hints() const { return hints_; }

  /// A quick look at the first dimensions and points, with no search.
  std::optional<Explanation> sketch(const Model& model);
  std::optional<Explanation> explain(const Model& model, Derivation weakest);

  /// Names the first number that the best of the attempts so far could not fit.
  [[noreturn]] void refuse() const { refuse_stream(stream_, failed_dimension_, failures_); }

 private:
  std::vector<Observations> sample(const Model& model, std::size_t near) const;
  bool is_whole(const Observations& observed, std::size_t near) const;
  std::optional<Explanation> best_start(const Model& model, std::span<const Observations> sample, std::size_t near,
                                        Derivation weakest);
  bool add_dimension(Explanation& explanation, const Observations& observed, std::size_t near, Derivation weakest);
  void record_failure(const Explanation& explanation, std::size_t dimension, Derivation weakest);
  void judge(Explanation& explanation, std::span<const Observations> sample) const;

  const Stream& stream_;
  Hints hints_;
  Continuer continuer_;
  /// The furthest dimension that a model has failed at.
  std::size_t hard_dimension_ = 0;
  /// The searches that gave the most dimensions, and the one at which they failed.
  std::vector<Attempt> failures_;
  std::size_t failed_dimension_ = 0;
};

}  // namespace warptab::sobol
