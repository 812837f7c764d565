// Array lookups on the CPU: from any number of points and outputs to what the kernels take.
#include <warptab/lut/arrays.hpp>

#include "kernels.hpp"
#include "threads.hpp"

namespace warptab::cpu {
namespace {

/// The table with only some of its outputs.
lookup::shape narrowed(lookup::shape shape, int first, int outputs) {
  shape.outputs = shape.main.outputs = outputs;
  shape.main.values.offset += first * shape.main.terms * lookup::size_of(shape.main.values.type);
  return shape;
}

template <class Real>
void interpolate(const kernels& code, lookup::view table, u32 member, const Real* inputs, Real* outputs, u64 stride,
                 u64 count) {
  const lookup::shape& shape = *table.shape;
  const u64 whole = count / block * block;
  if (whole != 0) code.look_up({table, member, inputs, outputs, stride, whole});
  if (whole == count) return;

  Real last_inputs[block * lookup::max_axes] = {};
  Real last_outputs[block * max_outputs];
  std::copy(inputs + whole * shape.inputs, inputs + count * shape.inputs, last_inputs);
  code.look_up({table, member, last_inputs, last_outputs, static_cast<u64>(shape.outputs), block});
  for (u64 i = whole; i < count; ++i) {
    std::copy_n(last_outputs + (i - whole) * shape.outputs, shape.outputs, outputs + i * stride);
  }
}

template <class Real>
void interpolate_rows(const kernels& code, lookup::view table, u32 member, const void* inputs, void* outputs,
                      range rows) {
  const lookup::shape& shape = *table.shape;
  const Real* from = static_cast<const Real*>(inputs) + rows.first * shape.inputs;
  Real* to = static_cast<Real*>(outputs) + rows.first * shape.outputs;
  if (shape.outputs <= max_outputs) return interpolate(code, table, member, from, to, shape.outputs, rows.count);
  for (int first = 0; first < shape.outputs; first += max_outputs) {
    const lookup::shape part = narrowed(shape, first, std::min(max_outputs, shape.outputs - first));
    interpolate(code, {&part, table.data}, member, from, to + first, shape.outputs, rows.count);
  }
}

template <class T>
void index_rows(const kernels& /*code*/, lookup::view table, u32 member, const void* inputs, void* outputs,
                range rows) {
  const lookup::shape& shape = *table.shape;
  const int* from = static_cast<const int*>(inputs) + rows.first * shape.inputs;
  T* to = static_cast<T*>(outputs) + rows.first * shape.outputs;
  for (u64 row = 0; row < rows.count; ++row) {
    lookup::entry_finder found{shape.main, member * shape.main.member_stride};
    for (int input = 0; input < shape.inputs; ++input) found.take(*from++);
    for (int output = 0; output < shape.outputs; ++output)
      *to++ = found.entry<T>(lookup::plain_memory{table.data}, output);
  }
}

auto rows_function(const lookup::shape& shape) {
  const lookup::scalar type = lookup::output_type(shape);
  const bool indexed = shape.main.method == lookup::method::index;
  if (type == lookup::scalar::f32) return indexed ? index_rows<float> : interpolate_rows<float>;
  if (type == lookup::scalar::f64) return indexed ? index_rows<double> : interpolate_rows<double>;
  const u32 bytes = lookup::size_of(type);
  return bytes == 1 ? index_rows<u8> : bytes == 2 ? index_rows<u16> : bytes == 4 ? index_rows<u32> : index_rows<u64>;
}

}  // namespace
}  // namespace warptab::cpu

void warptab::detail::evaluate_on_cpu(lookup::view table, const void* inputs, void* outputs, u64 count,
                                      cpu::options how, i64 member) {
  const lookup::shape& shape = *table.shape;
  lookup::check_arrays(shape, inputs, outputs, count, member);
  const cpu::kernels& code = cpu::kernels_for(how.target);
  if (count == 0) return;
  cpu::check_host_pointer(inputs, lookup::size_of(lookup::input_type(shape)), "inputs");
  cpu::check_host_pointer(outputs, lookup::size_of(lookup::output_type(shape)), "outputs");
  const auto look_up = cpu::rows_function(shape);
  cpu::share_work(count, count * (shape.inputs + shape.outputs), how.threads, [&](range rows) {
    look_up(code, table, lookup::locate_member(shape, member), inputs, outputs, rows);
  });
}
