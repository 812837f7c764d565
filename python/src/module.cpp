// The module warptab._native. warptab/_native.pyi describes it.
//
// Every call that may take long, or that takes a lock, first lets go of the GIL: a thread that holds a lock may need
// the GIL to compile a kernel.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "base/python.hpp"
#include "points.hpp"

namespace warptab::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

/// A NumPy array or a DLPack capsule. The Python side has checked that a result may be written.
using Exported = nb::ndarray<nb::ro>;

/// Text from a user's file need not be UTF-8, and neither need a path.
nb::str decoded(std::string_view text, const char* errors = "replace") {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors));
}

nb::list decoded(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(decoded(text));
  return list;
}

std::string bytes_of(nb::handle object) {
  const auto bytes = nb::isinstance<nb::str>(object)
                         ? nb::cast<nb::bytes>(object.attr("encode")("utf-8", "surrogateescape"))
                         : nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

Recipe recipe_of(nb::handle object) {
  Recipe recipe;
  if (!object.attr("manifest").is_none()) recipe.manifest = bytes_of(object.attr("manifest"));
  if (!object.attr("table").is_none()) recipe.table = bytes_of(object.attr("table"));
  for (const auto [key, texts] : nb::cast<nb::dict>(object.attr("keys"))) {
    std::vector<std::string>& values = recipe.keys[bytes_of(key)];
    for (const nb::handle text : texts) values.push_back(bytes_of(text));
  }
  for (const auto [path, bytes] : nb::cast<nb::dict>(object.attr("files")))
    recipe.files[bytes_of(path)] = bytes_of(bytes);
  return recipe;
}

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // At exit, Python before 3.14 ends a daemon thread by unwinding it from here, which would abort the process.
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(Work work) {
  const ReleasedGil released;
  return work();
}

template <auto Load>
nb::tuple loaded(nb::handle object) {
  const Recipe recipe = recipe_of(object);
  const auto [table, files] = without_gil([&] { return Load(recipe); });
  nb::dict read;
  for (const auto& [path, bytes] : files)
    read[decoded(path, "surrogateescape")] = nb::bytes(bytes.data(), bytes.size());
  return nb::make_tuple(table, read);
}

template <class KindOptions>
nb::str header(nb::handle object, const std::string& name) {
  const Recipe recipe = recipe_of(object);
  return decoded(without_gil([&] { return header_of<KindOptions>(recipe, name); }));
}

scalar element_type(nb::dlpack::dtype dtype) {
  using nb::dlpack::dtype_code;
  const auto code = static_cast<dtype_code>(dtype.code);
  for (const auto& [type, name] : enum_names<scalar>) {
    const dtype_code own = detail::all_scalars::is_real(type)       ? dtype_code::Float
                           : detail::all_scalars::is_unsigned(type) ? dtype_code::UInt
                                                                    : dtype_code::Int;
    if (code == own && dtype.bits == 8 * size_of(type) && dtype.lanes == 1) return type;
  }
  throw WrongType("an array must hold integers, or floats of 16, 32 or 64 bits");
}

Array array_of(const Exported& array) {
  const int kind = array.device_type();
  const bool on_host = kind == nb::device::cpu::value || kind == nb::device::cuda_host::value;
  if (!on_host && kind != nb::device::cuda::value && kind != nb::device::cuda_managed::value) {
    throw error(status::no_device, "an array must be on the CPU or on a CUDA device");
  }
  if (array.data() == nullptr && array.size() != 0) throw WrongType("an array has no memory of its own");
  const scalar type = element_type(array.dtype());
  std::vector<i64> strides(array.stride_ptr(), array.stride_ptr() + array.ndim());
  // CuPy divides a negative stride as an unsigned number. In bytes it is right again.
  for (i64& stride : strides) stride = static_cast<i64>(static_cast<u64>(stride) * size_of(type)) / size_of(type);
  return {const_cast<void*>(array.data()),
          type,
          {array.shape_ptr(), array.ndim()},
          std::move(strides),
          on_host ? on_cpu : array.device_id()};
}

bool evaluate(Table& table, const nb::list& given, const std::vector<i64>& shape, const Exported& values,
              const std::optional<Exported>& gradients, gpu::Stream stream) {
  std::vector<Exported> kept;
  std::vector<Argument> arguments;
  for (const nb::handle argument : given) {
    if (nb::isinstance<nb::float_>(argument)) {
      arguments.emplace_back(nb::cast<double>(argument));
    } else if (nb::isinstance<nb::int_>(argument)) {
      arguments.emplace_back(nb::cast<i64>(argument));
    } else {
      arguments.emplace_back(array_of(kept.emplace_back(nb::cast<Exported>(argument, false))));
    }
  }
  const Array results = array_of(values);
  const Call call(table.signature, arguments, shape, results,
                  gradients ? std::optional(array_of(*gradients)) : std::nullopt);
  if (!can_write_to(results, arguments)) return false;
  without_gil([&] { table.evaluate(call, stream); });
  return true;
}

bool fill(Points& points, const Exported& out, u64 first, bool normal, Table* distribution, gpu::Stream stream) {
  Law* law = dynamic_cast<Law*>(distribution);
  if (law == nullptr && distribution != nullptr) throw WrongType("that table was not made with the key distribution");
  const Array array = array_of(out);
  return without_gil([&] { return points.fill(array, first, normal, law, stream); });
}

void raise(const char* type, const std::exception& failure) {
  PyErr_SetObject(nb::module_::import_("warptab._errors").attr(type).ptr(), decoded(failure.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& failure) {
    raise("Error", failure);
  } catch (const error& failure) {
    raise(failure.code() == status::no_device || failure.code() == status::cuda_error ? "GpuError" : "Error", failure);
  } catch (const WrongType& failure) {
    PyErr_SetString(PyExc_TypeError, failure.what());
  }
}

void bind_points(nb::module_& module) {
  nb::enum_<library_seed>(module, "LibrarySeed")
      .value("scipy_seed", library_seed::scipy_seed)
      .value("scipy_rng", library_seed::scipy_rng)
      .value("pytorch", library_seed::pytorch);
  nb::class_<Points>(module, "Points")
      .def_prop_ro("dimensions", &Points::dimensions)
      .def_prop_ro("last_position", &Points::last_position)
      .def_prop_ro("dtype", [](const Points& points) { return dtype_name(points.type()); })
      .def_prop_ro("notes", [](const Points& points) { return decoded(points.notes); })
      .def("seeded", &Points::seeded, nb::call_guard<ReleasedGil>())
      .def("fill", fill, "out"_a.noconvert(), "first"_a, "normal"_a, "law"_a.none(), "stream"_a);
  module.def("load_points", loaded<load_points>);
  module.def("points_header", header<manifest::SobolOptions>);
}

void bind_table(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def_prop_ro("family", [](const Table& table) { return table.signature.family; })
      .def_prop_ro("indexed", [](const Table& table) { return table.signature.indexed; })
      .def_prop_ro("inputs", [](const Table& table) { return table.signature.inputs; })
      .def_prop_ro("outputs", [](const Table& table) { return table.signature.outputs; })
      .def_prop_ro("dtype", [](const Table& table) { return dtype_name(table.signature.result); })
      .def_prop_ro("is_distribution", [](const Table& table) { return dynamic_cast<const Law*>(&table) != nullptr; })
      .def_prop_ro("input_names", [](const Table& table) { return decoded(table.input_names); })
      .def_prop_ro("output_names", [](const Table& table) { return decoded(table.output_names); })
      .def_prop_ro("notes", [](const Table& table) { return decoded(table.notes); })
      .def("evaluate", evaluate, "arguments"_a, "shape"_a, "values"_a.noconvert(), "gradients"_a.noconvert().none(),
           "stream"_a);
  module.def("load_table", loaded<load_table>);
  module.def("table_header", header<manifest::LutOptions>);
}

}  // namespace

gpu::Binary gpu::compile(const Source& source, const std::string& kernel, const Device& device, bool fresh) {
  const nb::gil_scoped_acquire held;
  const nb::object binary =
      nb::module_::import_("warptab._compiler")
          .attr("cubin")(source.key, source.text, kernel, device.architecture, device.cuda_release, fresh);
  return {bytes_of(binary[0]), bytes_of(binary[1])};
}

}  // namespace warptab::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own parameter.
  namespace nb = nanobind;
  using namespace warptab;
  using namespace warptab::python;
  // A table that a global or a cache still holds at exit is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = WARPTAB_VERSION;
  module.def("locate", [](nb::handle prefix, nb::handle interpreter) {
    set_install_prefix(bytes_of(prefix));
    set_default_python(bytes_of(interpreter));
  });
  module.def(
      "wait_for", [](int device, gpu::Stream stream) { gpu::Device::at(device).wait_for(stream); },
      nb::call_guard<ReleasedGil>());
  bind_table(module);
  bind_points(module);
}
