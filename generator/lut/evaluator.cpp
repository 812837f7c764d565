#include "lut/evaluator.hpp"

#include <algorithm>
#include <type_traits>
#include <warptab/detail/lut/view.hpp>

namespace warptab::lut {
namespace {

template <class Real>
std::vector<double> evaluate_all(lookup::view table, std::span<const double> points, u32 member, int by) {
  std::vector<Real> inputs(table.shape->inputs);
  std::vector<Real> outputs(lookup::numbers_written(*table.shape, by));
  std::vector<double> results;
  results.reserve(points.size() / inputs.size() * outputs.size());
  for (std::size_t first = 0; first + inputs.size() <= points.size(); first += inputs.size()) {
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = static_cast<Real>(points[first + i]);
    lookup::evaluate(table, member, inputs.data(), outputs.data(), by);
    for (const Real output : outputs) results.push_back(output);
  }
  return results;
}

template <class T>
read::Number entry_as(const lookup::entry_finder& found, const void* data, u32 output) {
  const T value = found.entry<T>(lookup::plain_memory{data}, output);
  if constexpr (std::is_integral_v<T>) {
    return read::Number::of_integer(value, 0);
  } else {
    return read::Number::of_real(value, 0);
  }
}

}  // namespace

Evaluator::Evaluator(const Form& form, const Layout& layout)
    : shape_(describe(form, layout)), data_(lay_out(form, shape_)) {}

std::vector<double> Evaluator::operator()(std::span<const double> points, std::int64_t member, int by) const {
  const auto evaluate = shape_.is_double ? evaluate_all<double> : evaluate_all<float>;
  return evaluate({&shape_, data()}, points, lookup::locate_member(shape_, member), by);
}

std::vector<read::Number> Evaluator::entry(std::span<const std::int64_t> indexes, std::int64_t member) const {
  lookup::entry_finder found =
      lookup::find_entries(shape_, lookup::plain_memory{data()}, lookup::locate_member(shape_, member));
  for (const std::int64_t index : indexes) found.take(index);
  std::vector<read::Number> outputs;
  detail::all_scalars::dispatch(shape_.main.values.type, [&]<class Stored>(Stored) {
    using T = std::conditional_t<Stored::value == lookup::scalar::f16, float, typename Stored::type>;
    for (int output = 0; output < shape_.outputs; ++output) outputs.push_back(entry_as<T>(found, data(), output));
  });
  return outputs;
}

}  // namespace warptab::lut
