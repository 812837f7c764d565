// Array lookups on the CPU: checks a call, and shares it among threads.
#include <warptab/detail/lut/arrays.hpp>

#include "kernels.hpp"
#include "threads.hpp"

void warptab::detail::evaluate_on_cpu(detail::lookup::view table, const void* inputs, void* outputs, u64 count,
                                      cpu::options how, i64 member) {
  const detail::lookup::shape& shape = *table.shape;
  detail::lookup::check_arrays(shape, inputs, outputs, count, member);
  const cpu::kernels& code = cpu::kernels_for(how.target);
  if (count == 0) return;
  const u64 input_bytes = detail::lookup::size_of(detail::lookup::input_type(shape));
  const u64 output_bytes = detail::lookup::size_of(detail::lookup::output_type(shape));
  cpu::check_host_pointer(inputs, input_bytes, "inputs");
  cpu::check_host_pointer(outputs, output_bytes, "outputs");

  const auto look_up = shape.main.method == detail::lookup::method::index ? code.read_entries : code.interpolate;
  cpu::share_work(count, count * (shape.inputs + shape.outputs), how.threads, [&](range rows) {
    look_up({table, detail::lookup::locate_member(shape, member),
             static_cast<const char*>(inputs) + rows.first * shape.inputs * input_bytes,
             static_cast<char*>(outputs) + rows.first * shape.outputs * output_bytes, rows.count});
  });
}
