#include "lut/distribution/pieces.hpp"

#include <optional>

#include <algorithm>
#include "base/progress.hpp"
#include "lut/fit/least_squares.hpp"
#include "lut/fit/measure.hpp"

namespace warptab::lut {
namespace {

constexpr std::size_t most_quantile_pieces = 1 << 21;
/// A smooth law takes the fewest buckets in this range that meet the tolerance. Any other is searched.
constexpr int least_bucket_bits = 2;
constexpr int most_bucket_bits = 5;
constexpr int searched_bucket_bits = 3;

/// The probabilities that one piece serves, which lie in one binade.
struct Probabilities {
  double first;
  double last;

  /// The polynomial's variable, which is exact in the table's type.
  double t(double p) const { return std::ldexp(p - first, -std::ilogb(first)); }
};

struct QuantilePiece {
  Probabilities inputs;
  std::vector<double> coefficients;
};

/// Each point counts towards whichever of the two bounds it meets better.
struct QuantileErrors {
  double share_of_tail = 0;
  double ulps = 0;
  std::uint64_t points = 0;

  void include(const QuantileErrors& other) {
    share_of_tail = std::max(share_of_tail, other.share_of_tail);
    ulps = std::max(ulps, other.ulps);
    points += other.points;
  }
};

int terms_of_piece(Precision precision) {
  return precision.single ? quantile::piece_terms<float> : quantile::piece_terms<double>;
}

template <class Real>
double through_runtime(const std::vector<double>& coefficients, double t) {
  exact::record<Real, quantile::piece_terms<Real>> piece{};
  std::ranges::transform(coefficients, piece.at, [](double c) { return static_cast<Real>(c); });
  return quantile::piece_at(piece, static_cast<Real>(t));
}

/// Fits one tail, from its end towards the median.
class TailFitter {
 public:
  /// No result may pass `ceiling`.
  TailFitter(const Tail& tail, Precision precision, double tolerance, double ceiling)
      : tail_(tail), precision_(precision), tolerance_(tolerance), ceiling_(ceiling) {
    // The zeros of a Chebyshev polynomial, stretched so that the outer two lie at the ends.
    const int degree = terms_of_piece(precision) - 1;
    const Wide outermost = cos_pi(1, 2 * degree + 2);
    for (int i = 1; i <= degree; ++i) nodes_.push_back((1 - cos_pi(2 * i + 1, 2 * degree + 2) / outermost).high / 2);
    for (int i = 0; i <= 4 * degree; ++i) checks_.push_back((1 - cos_pi(i, 4 * degree)).high / 2);
  }

  const std::vector<QuantilePiece>& pieces() const { return pieces_; }
  const QuantileErrors& errors() const { return errors_; }
  /// The greatest result so far.
  double reached() const { return reached_; }

  /// Appends one piece for these inputs, if one can meet the tolerance.
  bool add_piece(Probabilities inputs) {
    const Wide start = reference(inputs.first);
    const Wide end = reference(inputs.last);
    const double first_result = std::clamp(precision_.nearest(start.high), std::min(reached_, ceiling_), ceiling_);
    const double last_result = std::clamp(precision_.nearest(end.high), first_result, ceiling_);
    QuantilePiece piece{inputs, std::vector<double>(nodes_.size() + 1)};
    piece.coefficients[0] = first_result;
    if (last_result > first_result) {
      const double rise = last_result - first_result;
      if (start < end) set_curve(piece, start, rise / (end - start).high);
      if (!never_falls(piece)) {
        std::fill(piece.coefficients.begin() + 1, piece.coefficients.end(), 0);
        piece.coefficients[1] = precision_.nearest(rise / inputs.t(inputs.last));
      }
      if (!std::isfinite(result(piece, inputs.last))) return false;
      lower_end_to(last_result, piece);
    }
    const std::optional<QuantileErrors> errors = measured(piece);
    if (!errors) return false;
    errors_.include(*errors);
    reached_ = last_result;
    pieces_.push_back(std::move(piece));
    return true;
  }

  /// Halves the inputs until each part has a piece.
  void add_pieces(Probabilities inputs, Location where) {
    if (add_piece(inputs)) return;
    if (inputs.first == inputs.last || pieces_.size() > most_quantile_pieces) {
      fail(where,
           "the distribution is too rough to be fitted, where a tail has the probability {:.3g}\n"
           "note: give a larger 'tolerance', or fewer samples",
           inputs.first);
    }
    const double middle =
        std::min(precision_.between(inputs.first, inputs.last, 0.5), precision_.step(inputs.last, -1));
    add_pieces({inputs.first, middle}, where);
    add_pieces({precision_.step(middle, 1), inputs.last}, where);
  }

 private:
  /// The median of a symmetric law is 0, and not the rounding error of its integral.
  Wide reference(double p) const {
    const Wide x = tail_.quantile(p);
    if (p < 0.5 || std::abs(tail_.probability(0).value.high - p) > 0x1p-50) return x;
    return std::abs(x.high) < std::abs(tail_.quantile(p / 2).high) * 0x1p-40 ? 0 : x;
  }

  double result(const QuantilePiece& piece, double p) const {
    return (precision_.single ? through_runtime<float> : through_runtime<double>)(piece.coefficients,
                                                                                  piece.inputs.t(p));
  }

  /// Interpolates the rise from `start`, times `scale`, as t times a polynomial of one degree less.
  void set_curve(QuantilePiece& piece, Wide start, double scale) const {
    std::vector<double> t;
    std::vector<double> slopes;
    for (const double share : nodes_) {
      const double p = precision_.between(piece.inputs.first, piece.inputs.last, share);
      if (p == piece.inputs.first) continue;
      t.push_back(piece.inputs.t(p));
      slopes.push_back((reference(p) - start).high * scale / t.back());
    }
    const std::vector<double> found =
        LeastSquares(t, t, nodes_.size()).solve(slopes, [&](std::size_t, double c) { return precision_.nearest(c); });
    std::ranges::copy(found, piece.coefficients.begin() + 1);
  }

  /// A bound on what the inner steps of Horner's rule round away.
  double inner_rounding(const QuantilePiece& piece, double t) const {
    double sum = 0;
    for (std::size_t k = piece.coefficients.size(); k-- > 1;) {
      sum = (sum + static_cast<double>(k) * std::abs(piece.coefficients[k])) * t;
    }
    return sum * precision_.roundoff();
  }

  /// The last rounding keeps any order, so it is enough that one step of t gains more than the inner ones can lose.
  bool never_falls(const QuantilePiece& piece) const {
    const std::vector<double>& c = piece.coefficients;
    const double t = piece.inputs.t(piece.inputs.last);
    double lost_slope = 0;
    for (std::size_t k = c.size(); k-- > 2;)
      lost_slope = (lost_slope + static_cast<double>(k) * std::max(-c[k], 0.0)) * t;
    const double step = 2 * precision_.roundoff();
    return c[1] > 16 * precision_.smallest_normal() && (c[1] - lost_slope) * step > 2.25 * inner_rounding(piece, t);
  }

  void lower_end_to(double limit, QuantilePiece& piece) const {
    for (double cut = precision_.roundoff(); result(piece, piece.inputs.last) > limit; cut *= 2) {
      for (std::size_t k = 1; k < piece.coefficients.size(); ++k) {
        piece.coefficients[k] = precision_.nearest(piece.coefficients[k] * (1 - cut));
      }
    }
  }

  /// How far a value is from being the quantile of p, as a share of p.
  double error_in_u(Wide value, double p) const {
    const Estimate found = tail_.probability(value);
    return std::max(std::abs((found.value - p).high) - 16 * found.uncertainty, 0.0) / p;
  }

  /// Gives nothing if the piece could miss the tolerance near any of the points, however the roundings fall there.
  std::optional<QuantileErrors> measured(const QuantilePiece& piece) const {
    constexpr double margin = 0.9;
    const double most_ulps = precision_.single ? 3 : 2;
    // Near the least numbers of the type no digits are asked for.
    const double least_ulp = precision_.single ? 0x1p-118 : 0x1p-990;
    QuantileErrors errors;
    for (const double share : checks_) {
      const double p = precision_.between(piece.inputs.first, piece.inputs.last, share);
      const double t = piece.inputs.t(p);
      const Wide wanted = reference(p);
      Wide unrounded;
      for (std::size_t k = piece.coefficients.size(); k-- > 0;) unrounded = unrounded * t + piece.coefficients[k];
      const double ulp = std::max(2 * precision_.half_ulp(std::abs(wanted.high)), least_ulp);
      const double reach = inner_rounding(piece, t) + ulp / 2;
      const bool within_rounding = std::abs((unrounded - wanted).high) + reach <= margin * most_ulps * ulp;
      if (!within_rounding &&
          !(std::max(error_in_u(unrounded - reach, p), error_in_u(unrounded + reach, p)) <= margin * tolerance_)) {
        return std::nullopt;
      }
      const double found = result(piece, p);
      const double ulps = std::abs((found - wanted).high) / ulp;
      const double share_of_tail = error_in_u(found, p);
      const bool counts_in_u = share_of_tail / tolerance_ < ulps / most_ulps;
      errors.include({counts_in_u ? share_of_tail : 0, counts_in_u ? 0 : ulps, 1});
    }
    return errors;
  }

  const Tail& tail_;
  Precision precision_;
  double tolerance_;
  double ceiling_;
  /// Shares of a piece's inputs, at which it is fitted and checked.
  std::vector<double> nodes_;
  std::vector<double> checks_;
  std::vector<QuantilePiece> pieces_;
  QuantileErrors errors_;
  double reached_ = -HUGE_VAL;
};

/// From the least probability up. The last holds 1/2 alone.
std::vector<Probabilities> buckets_of_tail(Precision precision, int bucket_bits) {
  const std::int64_t size = std::int64_t{1} << (precision.mantissa_bits() - bucket_bits);
  std::vector<Probabilities> buckets;
  for (std::int64_t rank = precision.rank(quantile::least_tail); rank < precision.rank(0.5); rank += size) {
    buckets.push_back({precision.of_rank(rank), precision.of_rank(rank + size - 1)});
  }
  buckets.push_back({0.5, 0.5});
  return buckets;
}

/// The inputs at which a piece must start, in order. An input that lies right on a break gets a piece to itself.
std::vector<double> starts_at_breaks(const Tail& tail, Precision precision) {
  std::vector<double> starts;
  for (const Wide p : tail.breaks) {
    if (p.high <= quantile::least_tail || p.high >= 0.5 - 0x1p-50) continue;
    const double near = precision.nearest(p.high);
    if (!(near < p)) starts.push_back(near);
    if (!(p < near)) starts.push_back(precision.step(near, 1));
  }
  sort_unique(starts);
  return starts;
}

class QuantileFitter {
 public:
  QuantileFitter(const ContinuousLaw& law, Precision precision, double tolerance, Location where)
      : law_(law), precision_(precision), tolerance_(tolerance), where_(where) {}

  /// Gives nothing if the method is `smooth`, and some bucket needs more than one piece.
  std::optional<QuantileTable> table(quantile::method method, int bucket_bits) const {
    const std::vector<Probabilities> buckets = buckets_of_tail(precision_, bucket_bits);
    Progress progress("fitting the distribution", 2 * buckets.size());
    TailFitter lower(law_.lower, precision_, tolerance_, HUGE_VAL);
    if (!fit_tail(lower, law_.lower, method, buckets, progress)) return std::nullopt;
    TailFitter upper(law_.upper, precision_, tolerance_, -lower.reached());
    if (!fit_tail(upper, law_.upper, method, buckets, progress)) return std::nullopt;

    QuantileTable table{.method = method, .is_double = !precision_.single, .bucket_bits = bucket_bits};
    for (const Probabilities& bucket : buckets) {
      append_bucket(table, lower.pieces(), bucket, 1);
      append_bucket(table, upper.pieces(), bucket, -1);
    }
    table.guide.push_back(table.keys.size());
    QuantileErrors errors = lower.errors();
    errors.include(upper.errors());
    table.statement = statement(table.keys.size(), errors);
    if (method == quantile::method::smooth) {
      table.guide.clear();
      table.keys.clear();
    }
    return table;
  }

 private:
  bool fit_tail(TailFitter& fitter, const Tail& tail, quantile::method method,
                const std::vector<Probabilities>& buckets, Progress& progress) const {
    const std::vector<double> starts = starts_at_breaks(tail, precision_);
    if (method == quantile::method::smooth) {
      return starts.empty() &&
             std::ranges::all_of(buckets, [&](Probabilities inputs) { return fitter.add_piece(inputs); });
    }
    for (Probabilities rest : buckets) {
      for (auto start = std::ranges::upper_bound(starts, rest.first); start != starts.end() && *start <= rest.last;
           ++start) {
        fitter.add_pieces({rest.first, precision_.step(*start, -1)}, where_);
        rest.first = *start;
      }
      fitter.add_pieces(rest, where_);
      progress.advance();
    }
    return true;
  }

  void append_bucket(QuantileTable& table, const std::vector<QuantilePiece>& pieces, Probabilities bucket,
                     int sign) const {
    table.guide.push_back(table.keys.size());
    auto piece =
        std::ranges::lower_bound(pieces, bucket.first, {}, [](const QuantilePiece& p) { return p.inputs.first; });
    for (; piece != pieces.end() && piece->inputs.first <= bucket.last; ++piece) {
      table.keys.push_back(precision_.rank(piece->inputs.first));
      // Adding 0 turns -0 into 0.
      for (const double coefficient : piece->coefficients) table.values.push_back(sign * coefficient + 0.0);
    }
  }

  std::vector<std::string> statement(std::size_t pieces, const QuantileErrors& errors) const {
    std::vector<std::string> sentences = {
        fmt::format("{} polynomial pieces of degree {} follow both tails down to a probability of 2^{}.", pieces,
                    terms_of_piece(precision_) - 1, quantile::least_tail_exponent),
        "The results are finite, and never fall as u rises.",
        fmt::format("Measured through the runtime's code at {} points, the largest error is {} ulp.", errors.points,
                    error_text(errors.ulps))};
    if (errors.share_of_tail == 0) return sentences;
    sentences.back().back() = ',';
    sentences.push_back(fmt::format("or else an error in u of {} times the probability of the nearer tail.",
                                    error_text(errors.share_of_tail)));
    return sentences;
  }

  const ContinuousLaw& law_;
  Precision precision_;
  double tolerance_;
  Location where_;
};

}  // namespace

QuantileTable fit_quantiles(const ContinuousLaw& law, Precision precision, double tolerance, Location where) {
  const QuantileFitter fitter(law, precision, tolerance, where);
  for (int bits = least_bucket_bits; bits <= most_bucket_bits; ++bits) {
    if (std::optional<QuantileTable> table = fitter.table(quantile::method::smooth, bits)) return std::move(*table);
  }
  return fitter.table(quantile::method::searched, searched_bucket_bits).value();
}

}  // namespace warptab::lut
