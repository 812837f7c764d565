// Array lookups on the CPU: checks a call, and shares it among threads.
#include "kernels.hpp"
#include "threads.hpp"

void warptab::detail::evaluate_on_cpu(lookup::view table, const lookup::point_arrays& arrays, cpu::options how) {
  const lookup::shape& shape = *table.shape;
  lookup::check_arrays(shape, arrays);
  const cpu::kernels& code = cpu::kernels_for(how.target);
  if (arrays.count == 0) return;
  const u64 input_bytes = size_of(lookup::input_type(shape));
  const u64 output_bytes = size_of(lookup::output_type(shape));
  cpu::check_host_pointer(arrays.inputs, input_bytes, "inputs");
  cpu::check_host_pointer(arrays.outputs, output_bytes, "outputs");
  if (arrays.members != nullptr) cpu::check_host_pointer(arrays.members, sizeof(int), "members");
  if (arrays.gradients != nullptr) cpu::check_host_pointer(arrays.gradients, output_bytes, "gradients");

  const auto look_up = shape.main.method == lookup::method::index ? code.read_entries : code.interpolate;
  cpu::share_work(arrays.count, arrays.count * (shape.inputs + shape.outputs), how.threads, [&](range rows) {
    const u64 skipped_outputs = rows.first * shape.outputs * output_bytes;
    look_up({table, lookup::locate_member(shape, arrays.member),
             static_cast<const char*>(arrays.inputs) + rows.first * shape.inputs * input_bytes,
             static_cast<char*>(arrays.outputs) + skipped_outputs, rows.count,
             arrays.members == nullptr ? nullptr : arrays.members + rows.first,
             arrays.gradients == nullptr ? nullptr
                                         : static_cast<char*>(arrays.gradients) + skipped_outputs * shape.inputs});
  });
}
