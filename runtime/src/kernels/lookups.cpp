// Array lookups in a table that is interpolated: from rows of inputs to batches.
#include <algorithm>

#include "kernels/batch.hpp"
#include "kernels/grid_kind.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

template <class Real>
class batch_lookup {
 public:
  /// `differentiate` is null unless the job has gradients.
  batch_lookup(const lookup_job& job, differentiator<Real> differentiate)
      : job_(job), shape_(*job.table.shape), differentiate_(differentiate) {}

  [[gnu::noinline, gnu::flatten]] void look_up(u64 first, u64 end) {
    for (const u64 start = first; first < end; first += batch_points<Real>) {
      const u32 count = std::min<u64>(end - first, batch_points<Real>);
      for (u32 i = 0; (first == start || job_.members != nullptr) && i < count; i += width) {
        store(members_at(job_, first + i, in_vector(count - i)), members_ + i);
      }
      const Real* const x = as_columns(static_cast<const Real*>(job_.inputs) + first * shape_.inputs, count);
      if (differentiate_ != nullptr) {
        differentiate_(job_, first, located(shape_.main, x, count));
      } else {
        look_up_batch(x, static_cast<Real*>(job_.outputs) + first * shape_.outputs, count);
      }
    }
  }

 private:
  /// The columns are a batch apart, and hold whole vectors.
  const Real* as_columns(const Real* rows, u32 count) {
    if (shape_.inputs == 1 && count % width == 0) return rows;
    dispatch<detail::lookup::max_axes>(shape_.inputs - 1, [&](auto last) { split_rows<last + 1>(rows, count); });
    return column(0);
  }

  void look_up_batch(const Real* columns, Real* outputs, u32 count) {
    if (!shape_.shaped) return interpolate_grid(shape_.main, columns, outputs, count);
    for (int input = 0; input < shape_.inputs; ++input) {
      interpolate_grid(shape_.shapers[input], columns + input * batch_points<Real>, column(input), count);
    }
    if (shape_.main.inputs != 0) return interpolate_grid(shape_.main, column(0), outputs, count);
    lanes<Real> x[detail::lookup::max_axes];
    for (u32 i = 0; i < count; i += width) {
      for (int output = 0; output < shape_.outputs; ++output) x[output] = load(column(output) + i);
      store_columns(x, shape_.outputs, outputs + i * shape_.outputs, shape_.outputs, in_vector(count - i));
    }
  }

  template <int Inputs>
  void split_rows(const Real* rows, u32 count) {
    for (u32 i = 0; i < count; i += width) {
      lanes<Real> x[detail::lookup::max_axes];
      load_columns(rows + i * Inputs, Inputs, in_vector(count - i), x);
      static_for<Inputs>([&](auto input) { store(x[input], column(input) + i); });
    }
  }

  located_batch<Real> located(const detail::lookup::grid& records, const Real* x, u32 count) {
    for (int input = 0; input < records.inputs; ++input, x += batch_points<Real>) {
      locate(records, input, job_.table.data, {x, members_, count, differentiate_ != nullptr}, at_);
    }
    return {records, job_.table.data, at_, count};
  }

  [[gnu::noinline]] void interpolate_grid(const detail::lookup::grid& records, const Real* x, Real* rows, u32 count) {
    combiner_for<Real>(records)(located(records, x, count), rows);
  }

  Real* column(int input) { return columns_ + input * batch_points<Real>; }

  const lookup_job& job_;
  const detail::lookup::shape& shape_;
  differentiator<Real> differentiate_;
  alignas(64) Real columns_[detail::lookup::max_axes * batch_points<Real>];
  alignas(64) u32 members_[batch_points<Real>];
  position<Real> at_[batch_points<Real> / width * detail::lookup::max_axes];
};

/// A clamped line through evenly spaced knots takes so few instructions that a batch's stores would show.
template <class Real, int Gathered>
struct even_line {
  using line = linear_kind<Real, 1, Gathered>;

  template <class Grid, class Visit>
  static void for_each_assumption(Grid& records, Visit visit) {
    line::for_each_assumption(records, visit);
    visit(records.outputs, 1);
    visit(records.axes[0].outside, detail::lookup::outside::clamp);
    visit(records.values.width, 1U << Gathered);
    visit(records.axes[0].spacing, detail::lookup::spacing::uniform);
    visit(records.axes[0].absolute, false);
  }

  /// Takes whole vectors.
  template <bool MemberForEachPoint>
  [[gnu::flatten, gnu::noinline]] static void look_up(const lookup_job job, u64 first, u64 end) {
    detail::lookup::grid records = job.table.shape->main;
    assume<even_line>(records);
    const u64 skipped = MemberForEachPoint ? 0 : u64{job.member} * records.member_stride * records.values.width;
    if (!MemberForEachPoint) records.values.records = records.axes[0].records;
    const gathering_memory<line::may> memory{{static_cast<const Real*>(job.table.data) + skipped}};
    const Real* const inputs = static_cast<const Real*>(job.inputs);
    Real* const outputs = static_cast<Real*>(job.outputs);
    for (u64 i = first; i < end; i += width) {
      const lanes<Real> x = load(inputs + i);
      const lanes<u32> members = MemberForEachPoint ? members_at(job, i, width) : lanes<u32>(0);
      lanes<Real> y;
      detail::lookup::interpolate<detail::lookup::method::linear, 1>(records, memory, members, &x, &y,
                                                                     detail::lookup::no_derivative);
      store_in_sequence(y, outputs + i);
    }
  }
};

template <class Real>
void interpolate_in(const lookup_job& job) {
  const detail::lookup::shape& shape = *job.table.shape;
  const bool has_gradients = job.gradients != nullptr;
  const differentiator<Real> differentiate = has_gradients ? differentiator_for<Real>(shape) : nullptr;
  if (shape.main.solved_axis != detail::lookup::no_axis || (has_gradients && differentiate == nullptr)) {
    return look_up_vectors<Real>(job, 0, job.count);
  }
  batch_lookup<Real> batches(job, differentiate);
  // The first few points go by themselves, so that the others' stores are aligned.
  u64 done = shape.outputs == 1 && job.count >= 4096 ? before_alignment(job.outputs, sizeof(Real)) : 0;
  if (done != 0) batches.look_up(0, done);
  if constexpr (width > 1) {
    const auto take_lines = [&](auto line) {
      if (has_gradients || shape.shaped || !is_of<decltype(line)>(shape.main)) return;
      const u64 end = job.count - (job.count - done) % width;
      if (job.members != nullptr) line.template look_up<true>(job, done, end);
      if (job.members == nullptr) line.template look_up<false>(job, done, end);
      done = end;
    };
    take_lines(even_line<Real, 1>{});
    take_lines(even_line<Real, 0>{});
  }
  if (done != job.count) batches.look_up(done, job.count);
}

}  // namespace

void interpolate(const lookup_job& job) {
  job.table.shape->is_double ? interpolate_in<double>(job) : interpolate_in<float>(job);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
