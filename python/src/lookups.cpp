#include "lookups.hpp"

#include <warptab/cpu.hpp>

namespace warptab::python {
namespace {

/// Runs a call on the CPU. libwarptab takes the numbers of one point after another, in the table's own type, so any
/// other arrays are gathered into that form, a chunk at a time.
class HostCall {
 public:
  HostCall(lookup::view table, const Call& call, i64 member)
      : table_(table), shape_(*table.shape), call_(call), member_(member) {}

  void run() {
    const scalar input_type = lookup::input_type(shape_);
    if (!has_members() && call_.is_packed(first_input(), input_type)) {
      return look_up(0, call_.count, call_.all.at[first_input()].data, nullptr);
    }
    for (u64 first = 0; first < call_.count; first += chunk_points) {
      const u64 points = std::min(chunk_points, call_.count - first);
      if (input_type == scalar::f32) look_up_gathered<float>(first, points);
      if (input_type == scalar::f64) look_up_gathered<double>(first, points);
      if (input_type == scalar::i32) look_up_gathered<int>(first, points);
    }
  }

 private:
  int first_input() const { return shape_.family ? 1 : 0; }
  bool has_members() const { return shape_.family && call_.all.at[0].data != nullptr; }

  void look_up(u64 first, u64 points, const void* inputs, const int* members) const {
    const u64 offset = first * shape_.outputs * size_of(lookup::output_type(shape_));
    char* gradients = static_cast<char*>(call_.gradients);
    if (gradients != nullptr) gradients += offset * shape_.inputs;
    detail::evaluate_on_cpu(
        table_, {inputs, static_cast<char*>(call_.values) + offset, points, member_, members, gradients}, {});
  }

  template <class Input>
  void look_up_gathered(u64 first, u64 points) const {
    int members[chunk_points];
    if (shape_.family) {
      call_.for_elements(0, first, points, [&]<class T>(u64 i, T member) {
        if constexpr (std::is_integral_v<T>) members[i] = shape_.first_member + lookup::locate_member(shape_, member);
      });
    }
    Input inputs[chunk_points * lookup::max_axes];
    const u64 width = shape_.inputs;
    bool all_fit = true;
    for (int input = 0; input < shape_.inputs; ++input) {
      call_.for_elements(first_input() + input, first, points, [&]<class T>(u64 i, T number) {
        inputs[i * width + input] = static_cast<Input>(number);  // NOLINT(bugprone-signed-char-misuse): it is a number.
        if constexpr (std::is_integral_v<T> && std::is_integral_v<Input>) all_fit &= std::in_range<int>(number);
      });
    }
    if (all_fit) return look_up(first, points, inputs, has_members() ? members : nullptr);
    for (u64 i = 0; i < points; ++i) read_entries(first + i, shape_.family ? members[i] - shape_.first_member : 0);
  }

  /// For indexes that are too wide for libwarptab.
  void read_entries(u64 point, u32 member) const {
    const lookup::plain_memory memory{table_.data};
    lookup::entry_finder found = lookup::find_entries(shape_, memory, member);
    for (int input = 0; input < shape_.inputs; ++input) {
      call_.for_elements(first_input() + input, point, 1, [&]<class T>(u64, T index) {
        if constexpr (std::is_integral_v<T>) found.take(index);
      });
    }
    detail::all_scalars::dispatch(lookup::output_type(shape_), [&]<class Stored>(Stored) {
      auto* entries = static_cast<typename Stored::type*>(call_.values) + point * shape_.outputs;
      for (int k = 0; k < shape_.outputs; ++k) entries[k] = found.entry<typename Stored::type>(memory, k);
    });
  }

  lookup::view table_;
  const lookup::shape& shape_;
  const Call& call_;
  i64 member_;
};

std::shared_ptr<const lut::Table> without_samples(lut::Table table) {
  table.samples.reset();
  return std::make_shared<const lut::Table>(std::move(table));
}

}  // namespace

Lookups::Lookups(lut::Table table) : table_(without_samples(std::move(table))), on_host_(table_->form) {
  const lookup::shape& shape = on_host_.shape();
  signature = {shape.family, on_host_.is_indexed(), shape.inputs, shape.outputs, lookup::output_type(shape)};
  input_names = table_->input_names;
  output_names = table_->output_names;
  notes = table_->notes;
}

void Lookups::evaluate(const Call& call, gpu::Stream stream) {
  const lookup::shape& shape = on_host_.shape();
  const bool has_one_member = shape.family && call.all.at[0].data == nullptr && call.count != 0;
  const i64 member = has_one_member ? static_cast<i64>(call.all.at[0].number) : shape.first_member;
  lookup::check_arrays(shape, {.count = 0, .member = member, .gradients = call.gradients});
  if (call.count == 0) return;
  if (call.device == on_cpu) return HostCall({&shape, on_host_.data()}, call, member).run();

  const gpu::Device& device = gpu::Device::at(call.device);
  const std::lock_guard held(mutex_);
  if (!on_gpu_) on_gpu_ = std::make_unique<gpu::LookupKernels>(table_, device);
  on_gpu_->evaluate(device, call, member, stream);
}

}  // namespace warptab::python
