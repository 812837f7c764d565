#include "points.hpp"

#include <fmt/format.h>

#include <warptab/detail/distribution/cpu.hpp>

#include "sobol/values.hpp"

namespace warptab::python {
namespace {

using detail::value_kind;

std::optional<buffer_layout> layout_of(const Array& out) {
  const i64 points = out.extents[0];
  const i64 dimensions = out.extents[1];
  if (dimensions == 1 && (points <= 1 || out.strides[0] == 1)) return dimension_major();
  if (dimensions == 1 || points == 0 || out.strides[1] == 1) {
    if (points <= 1) return point_major();
    if (out.strides[0] >= dimensions) return point_major(out.strides[0]);
  }
  if ((points == 1 || out.strides[0] == 1) && out.strides[1] >= points) return dimension_major(out.strides[1]);
  return std::nullopt;
}

value_kind kind_of(scalar type, bool normal, const Law* law) {
  if (law != nullptr && type != law->signature.result) {
    throw WrongType(fmt::format("the distribution draws {}, not {}; its key type chooses",
                                dtype_name(law->signature.result), dtype_name(type)));
  }
  if (type == scalar::f32) return detail::real_kind<float>(normal);
  if (type == scalar::f64) return detail::real_kind<double>(normal);
  if (!normal && type == scalar::u32) return value_kind::word32;
  if (!normal && type == scalar::u64) return value_kind::word64;
  throw WrongType(fmt::format("{} float32 or float64{}, not {}", normal ? "normals are" : "points are",
                              normal ? "" : ", or as words uint32 or uint64", dtype_name(type)));
}

}  // namespace

template <class Word>
Points::Points(const sobol_view<Word>& stream, std::shared_ptr<gpu::FillKernels> kernels)
    : kernels_(std::move(kernels)) {
  const auto copy = [&]<class Own>(Words<Own>& words) {
    const u32 stride = detail::padded_row(stream.dimensions());
    const u64 first_shift = u64{stride} * stream.columns();
    words.rows.resize(first_shift + stride);
    for (u32 d = 0; d < stream.dimensions(); ++d) {
      for (int k = 0; k < stream.columns(); ++k) words.rows[u64{stride} * k + d] = stream.direction(d, k);
      words.rows[first_shift + d] = stream.shift(d);
    }
    const Own* shifts = stream.shifts != nullptr ? &words.rows[first_shift] : nullptr;
    words.view = {
        {words.rows.data(), 1, stride, stream.dimensions(), stream.columns(), shifts, stream.rules(), stream.chosen}};
    if (!kernels_) kernels_ = std::make_shared<gpu::FillKernels>(words.view);
  };
  if (stream.rules().bits <= 32) {
    copy(words_.emplace<Words<u32>>());
  } else {
    copy(words_.emplace<Words<u64>>());
  }
}

std::shared_ptr<Points> Points::seeded(library_seed library, u64 seed) const {
  const auto scramble = [&](const auto& words) {
    return std::make_shared<Points>(seeded_stream(words.view, library, seed).view(), kernels_);
  };
  return std::visit(scramble, words_);
}

u32 Points::dimensions() const {
  return std::visit([](const auto& words) { return words.view.dimensions(); }, words_);
}

const detail::convention& Points::rules() const {
  return std::visit([](const auto& words) -> const detail::convention& { return words.view.rules(); }, words_);
}

scalar Points::type() const {
  if (rules().output == output::raw) return rules().bits <= 32 ? scalar::u32 : scalar::u64;
  return sobol::gives_floats(rules().output) ? scalar::f32 : scalar::f64;
}

bool Points::fill(const Array& out, u64 first, bool normal, Law* law, gpu::Stream stream) {
  if (out.extents.size() != 2 || out.extents[1] != dimensions()) {
    fail({}, "out has the shape ({}), but it needs a row of {} for each point", fmt::join(out.extents, ", "),
         dimensions());
  }
  const bool is_real = detail::all_scalars::is_real(out.type);
  const value_kind kind = kind_of(out.type, normal || (is_real && is_normal(rules().output)), law);
  const std::optional<buffer_layout> layout = layout_of(out);
  if (!layout) return false;
  const range points(first, out.extents[0]);
  const auto write = [&](const auto& words) {
    const detail::fill_shape shape = detail::checked_shape(words.view, points, *layout, size_of(out.type));
    if (!is_real) detail::check_word_width(rules(), size_of(out.type));
    if (shape.count == 0) return;
    if (out.device != on_cpu) {
      const gpu::Device& device = gpu::Device::at(out.device);
      const auto* copy =
          static_cast<decltype(words.rows.data())>(copies_.on(device, std::as_bytes(std::span(words.rows))));
      auto there = words.view;
      there.directions = copy;
      if (there.shifts != nullptr) there.shifts = copy + (there.shifts - words.rows.data());
      kernels_->fill(device, there, {kind, out.data, shape, law}, stream);
    } else if (law != nullptr) {
      detail::draw_on_cpu(words.view, law->view(), out.data, points, *layout, {});
    } else {
      detail::fill_on_cpu(words.view, kind, out.data, points, *layout, {});
    }
  };
  std::visit(write, words_);
  return true;
}

std::pair<std::shared_ptr<Points>, Files> load_points(const Recipe& recipe) {
  Inputs inputs;
  const sobol::Table table = sobol::load_table(options_of<manifest::SobolOptions>(recipe, inputs), inputs);
  sobol_view<u64> stream = sobol::view_of(table);
  stream.convention.last_index = table.convention.last_index;
  const auto points = std::make_shared<Points>(stream);
  points->notes = table.notes;
  return {points, files_read(inputs)};
}

}  // namespace warptab::python
