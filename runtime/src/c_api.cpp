// The C API: checks what C cannot, and turns exceptions into status codes.
#include <cstdio>
#include <optional>
#include <string>
#include <tuple>
#include <warptab/detail/c_library.hpp>
#include <warptab/detail/lut/arrays.hpp>

namespace warptab {
namespace {

using detail::require;
using detail::value_kind;

static_assert(WARPTAB_OUT_OF_RANGE == static_cast<int>(status::out_of_range) &&
              WARPTAB_INVALID_ARGUMENT == static_cast<int>(status::invalid_argument) &&
              WARPTAB_NO_DEVICE == static_cast<int>(status::no_device) &&
              WARPTAB_CUDA_ERROR == static_cast<int>(status::cuda_error));
static_assert(WARPTAB_DOUBLE == static_cast<int>(detail::lookup::scalar::f64) &&
              WARPTAB_INT8 == static_cast<int>(detail::lookup::scalar::i8) &&
              WARPTAB_UINT64 == static_cast<int>(detail::lookup::scalar::u64));
static_assert(WARPTAB_SHIFT == static_cast<int>(scramble::shift) && WARPTAB_OWEN == static_cast<int>(scramble::owen));

thread_local char last_error[256] = "";

template <class Call>
warptab_status guarded(const Call& call) {
  try {
    call();
    return WARPTAB_OK;
  } catch (const std::exception& failure) {
    std::snprintf(last_error, sizeof last_error, "%s", failure.what());
    const auto* ours = dynamic_cast<const error*>(&failure);
    return ours != nullptr ? static_cast<int>(ours->code()) : WARPTAB_SYSTEM_ERROR;
  }
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw error(status::invalid_argument, "%s is null", name);
  return *pointer;
}

/// Calls `use` with the view of a Sobol table.
template <class Use>
auto with_sobol(const warptab_table& table, const Use& use) {
  if (table.narrow_view != nullptr) return use(table.narrow_view());
  if (table.wide_view != nullptr) return use(table.wide_view());
  throw error(status::invalid_argument, "%s is a %s; call warptab_evaluate", table.name,
              table.law_view != nullptr ? "distribution" : "lookup table");
}

value_kind kind_of(warptab_type type, int output, const detail::convention& rules) {
  require(output >= WARPTAB_TABLE_OUTPUT && output <= WARPTAB_NORMAL, status::invalid_argument,
          "output must be 0, WARPTAB_UNIFORM or WARPTAB_NORMAL");
  const bool normal = output == WARPTAB_TABLE_OUTPUT ? detail::is_normal(rules.output) : output == WARPTAB_NORMAL;
  if (type == WARPTAB_FLOAT) return detail::real_kind<float>(normal);
  if (type == WARPTAB_DOUBLE) return detail::real_kind<double>(normal);
  require(type >= WARPTAB_INT32 && type <= WARPTAB_UINT64, status::invalid_argument,
          "a fill writes floats, doubles, or integers of 32 or 64 bits");
  require(output == WARPTAB_TABLE_OUTPUT, status::invalid_argument, "uniforms and normals need floats or doubles");
  return type < WARPTAB_INT64 ? value_kind::word32 : value_kind::word64;
}

std::optional<library_seed> library_of(const warptab_points& points) {
  if (points.scramble == WARPTAB_SCIPY_SEED) return library_seed::scipy_seed;
  if (points.scramble == WARPTAB_SCIPY_RNG) return library_seed::scipy_rng;
  if (points.scramble == WARPTAB_PYTORCH_SEED) return library_seed::pytorch;
  return std::nullopt;
}

/// A scramble takes longer than a small fill, so each thread keeps its latest for the next batch of points.
template <class Word>
const detail::seeded_words<Word>& latest_seeded(const sobol_view<Word>& table, library_seed library, u64 seed,
                                                u32 dimensions) {
  const std::tuple wanted(&table, library, seed, dimensions);
  thread_local std::remove_const_t<decltype(wanted)> held{};
  thread_local std::optional<detail::seeded_words<Word>> stream;
  if (held != wanted) stream = seeded_stream(table, library, seed, dimensions);
  held = wanted;
  return *stream;
}

template <class View>
detail::fill_request checked_request(const View& table, const warptab_points& points, warptab_type type, void* buffer,
                                     u64 size) {
  require(points.layout == WARPTAB_DIMENSION_MAJOR || points.layout == WARPTAB_POINT_MAJOR, status::invalid_argument,
          "layout must be WARPTAB_DIMENSION_MAJOR or WARPTAB_POINT_MAJOR");
  require(points.scramble >= WARPTAB_TABLE_SCRAMBLE && points.scramble <= WARPTAB_PYTORCH_SEED,
          status::invalid_argument,
          "scramble must be 0, WARPTAB_SHIFT, WARPTAB_LMS, WARPTAB_OWEN, WARPTAB_SCIPY_SEED, WARPTAB_SCIPY_RNG or "
          "WARPTAB_PYTORCH_SEED");
  require(points.scramble != WARPTAB_TABLE_SCRAMBLE || points.seed == 0, status::invalid_argument,
          "a seed needs a scramble, such as WARPTAB_OWEN");
  const std::optional<library_seed> library = library_of(points);
  const detail::randomisation asked{library ? scramble::none : static_cast<scramble>(points.scramble), points.seed};
  detail::fill_request request{kind_of(type, points.output, table.rules()),
                               buffer,
                               {points.first, points.count},
                               {points.layout == WARPTAB_POINT_MAJOR, points.stride, points.dimensions},
                               points.scramble == WARPTAB_TABLE_SCRAMBLE ? table.chosen : asked};
  const u32 bytes = detail::lookup::size_of(static_cast<detail::lookup::scalar>(type));
  const u64 extent = detail::checked_shape(table, request.points, request.layout, bytes).extent;
  require(extent <= size, status::invalid_argument, "the fill needs %llu elements, but the buffer has %llu", extent,
          size);
  if (library) request.seeded = &latest_seeded(table, *library, points.seed, points.dimensions);
  return request;
}

detail::lookup::view checked_lookup(const warptab_table& table, warptab_type type) {
  if (table.lookup_view == nullptr) {
    throw error(status::invalid_argument, "%s is a Sobol table; call warptab_fill", table.name);
  }
  const detail::lookup::view view = table.lookup_view();
  const detail::scalar own = detail::lookup::output_type(*view.shape);
  if (type != static_cast<int>(own)) {
    const std::string integer =
        (detail::all_scalars::is_unsigned(own) ? "UINT" : "INT") + std::to_string(8 * size_of(own));
    const char* name = own == detail::scalar::f32 ? "FLOAT" : own == detail::scalar::f64 ? "DOUBLE" : integer.c_str();
    throw error(status::invalid_argument, "the type of %s is WARPTAB_%s", table.name, name);
  }
  return view;
}

warptab_type type_of(detail::quantile::view law) { return law.shape->is_double ? WARPTAB_DOUBLE : WARPTAB_FLOAT; }

detail::quantile::view checked_law(const warptab_table& table, warptab_type type, i64 member = 0) {
  if (table.law_view == nullptr) throw error(status::invalid_argument, "%s is not a distribution", table.name);
  if (member != 0) throw error(status::out_of_range, "%s is a distribution, and has only the member 0", table.name);
  const detail::quantile::view law = table.law_view();
  if (type == type_of(law)) return law;
  throw error(status::invalid_argument, "the type of %s is WARPTAB_%s", table.name,
              law.shape->is_double ? "DOUBLE" : "FLOAT");
}

detail::quantile::view checked_law(const warptab_table& table, warptab_type type, const warptab_points& points) {
  require(points.output == WARPTAB_TABLE_OUTPUT, status::invalid_argument, "output must be 0 in a fill of draws");
  return checked_law(table, type);
}

/// Checks a fill on the CPU, and calls fill(stream, request) with the stream that it asks for.
template <class Fill>
void fill_on_host(const warptab_table& table, const warptab_points& points, warptab_type type, void* buffer, u64 size,
                  const Fill& fill) {
  with_sobol(table, [&](const auto& view) {
    const detail::fill_request request = checked_request(view, points, type, buffer, size);
    if (points.scramble == WARPTAB_TABLE_SCRAMBLE) return fill(view, request);
    using seeded = detail::seeded_words<typename std::decay_t<decltype(view)>::word_type>;
    if (request.seeded != nullptr) return fill(static_cast<const seeded*>(request.seeded)->view(), request);
    auto replicate = view;
    replicate.chosen = request.chosen;
    fill(replicate, request);
  });
}

detail::lookup::point_arrays arrays_of(const warptab_lookups& lookups) {
  return {lookups.inputs, lookups.outputs, lookups.count, lookups.member, lookups.members, lookups.gradients};
}

detail::quantile::view checked_law(const warptab_table& table, warptab_type type, const warptab_lookups& lookups) {
  require(lookups.members == nullptr && lookups.gradients == nullptr, status::invalid_argument,
          "a distribution has neither members nor gradients");
  return checked_law(table, type, lookups.member);
}

void require_gpu_code(const warptab_table& table) {
  if (table.uploaded) {
    throw error(status::invalid_argument, "%s has upload = true, so its device array is empty; remove that key",
                table.name);
  }
  require(table.fill_on_gpu != nullptr || table.evaluate_on_gpu != nullptr, status::no_device,
          "this library was built without CUDA; enable that language in the project that builds it");
}

warptab_info describe(const warptab_table& table) {
  if (table.law_view != nullptr) {
    const warptab_type type = type_of(table.law_view());
    return {.inputs = 1, .outputs = 1, .members = 1, .input_type = type, .output_type = type};
  }
  if (table.lookup_view == nullptr) {
    return with_sobol(table, [](const auto& view) {
      const detail::convention& rules = view.rules();
      return warptab_info{.last_position = rules.last_index - rules.first_index,
                          .dimensions = view.dimensions(),
                          .bits = static_cast<u32>(rules.bits)};
    });
  }
  const detail::lookup::shape& shape = *table.lookup_view().shape;
  return {.inputs = static_cast<u32>(shape.inputs),
          .outputs = static_cast<u32>(shape.outputs),
          .first_member = shape.first_member,
          .members = shape.members,
          .input_type = static_cast<int>(detail::lookup::input_type(shape)),
          .output_type = static_cast<int>(detail::lookup::output_type(shape))};
}

}  // namespace

warptab_status detail::find_table(const warptab_table* tables, const char* name, const warptab_table** found) {
  return guarded([&] {
    given(found, "table") = nullptr;
    const std::string wanted = &given(name, "name");
    std::string others;
    for (const warptab_table* table = tables; table->name != nullptr; ++table) {
      if (wanted == table->name) *found = table;
      others += (others.empty() ? "" : ", ") + std::string(table->name);
    }
    if (*found != nullptr) return;
    throw error(status::invalid_argument, "there is no table '%s'; the library has %s", name, others.c_str());
  });
}

}  // namespace warptab

using namespace warptab;

const char* warptab_last_error(void) { return last_error; }

warptab_status warptab_describe(const warptab_table* table, warptab_info* info) {
  return guarded([&] { given(info, "info") = describe(given(table, "table")); });
}

warptab_status warptab_fill(const warptab_table* table, const warptab_points* points, warptab_type type, void* buffer,
                            uint64_t size, unsigned threads) {
  return guarded([&] {
    fill_on_host(given(table, "table"), given(points, "points"), type, buffer, size,
                 [&](const auto& stream, const detail::fill_request& request) {
                   detail::fill_on_cpu(stream, request.kind, buffer, request.points, request.layout, {threads});
                 });
  });
}

warptab_status warptab_fill_draws(const warptab_table* table, const warptab_table* law, const warptab_points* points,
                                  warptab_type type, void* buffer, uint64_t size, unsigned threads) {
  return guarded([&] {
    const detail::quantile::view quantiles = checked_law(given(law, "law"), type, given(points, "points"));
    fill_on_host(given(table, "table"), *points, type, buffer, size,
                 [&](const auto& stream, const detail::fill_request& request) {
                   detail::draw_on_cpu(stream, quantiles, buffer, request.points, request.layout, {threads});
                 });
  });
}

warptab_status warptab_fill_draws_cuda(const warptab_table* table, const warptab_table* law,
                                       const warptab_points* points, warptab_type type, void* buffer, uint64_t size,
                                       void* stream) {
  return guarded([&] {
    checked_law(given(law, "law"), type, given(points, "points"));
    const detail::fill_request request = with_sobol(
        given(table, "table"), [&](const auto& view) { return checked_request(view, *points, type, buffer, size); });
    require_gpu_code(*table);
    table->draw_on_gpu(request, *law, stream);
  });
}

warptab_status warptab_fill_cuda(const warptab_table* table, const warptab_points* points, warptab_type type,
                                 void* buffer, uint64_t size, void* stream) {
  return guarded([&] {
    const detail::fill_request request = with_sobol(given(table, "table"), [&](const auto& view) {
      return checked_request(view, given(points, "points"), type, buffer, size);
    });
    require_gpu_code(*table);
    table->fill_on_gpu(request, stream);
  });
}

warptab_status warptab_look_up(const warptab_table* table, const warptab_lookups* lookups, warptab_type type,
                               unsigned threads) {
  return guarded([&] {
    const detail::lookup::point_arrays arrays = arrays_of(given(lookups, "lookups"));
    if (given(table, "table").law_view == nullptr) {
      return detail::evaluate_on_cpu(checked_lookup(*table, type), arrays, {threads});
    }
    const detail::quantile::view law = checked_law(*table, type, *lookups);
    if (law.shape->is_double) {
      detail::quantiles_on_cpu(law, static_cast<const double*>(arrays.inputs), arrays.outputs, arrays.count, {threads});
    } else {
      detail::quantiles_on_cpu(law, static_cast<const float*>(arrays.inputs), arrays.outputs, arrays.count, {threads});
    }
  });
}

warptab_status warptab_look_up_cuda(const warptab_table* table, const warptab_lookups* lookups, warptab_type type,
                                    void* stream) {
  return guarded([&] {
    if (given(table, "table").law_view != nullptr) {
      checked_law(*table, type, given(lookups, "lookups"));
    } else {
      checked_lookup(*table, type);
    }
    require_gpu_code(*table);
    table->evaluate_on_gpu(arrays_of(given(lookups, "lookups")), stream);
  });
}

warptab_status warptab_evaluate(const warptab_table* table, int64_t member, warptab_type type, const void* inputs,
                                void* outputs, uint64_t count, unsigned threads) {
  const warptab_lookups lookups{.count = count, .member = member, .inputs = inputs, .outputs = outputs};
  return warptab_look_up(table, &lookups, type, threads);
}

warptab_status warptab_evaluate_cuda(const warptab_table* table, int64_t member, warptab_type type, const void* inputs,
                                     void* outputs, uint64_t count, void* stream) {
  const warptab_lookups lookups{.count = count, .member = member, .inputs = inputs, .outputs = outputs};
  return warptab_look_up_cuda(table, &lookups, type, stream);
}
