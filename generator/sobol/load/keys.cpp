#include "sobol/load/keys.hpp"

#include "base/counted.hpp"
#include "base/limits.hpp"

namespace warptab::sobol {

Selection select_dimensions(const SobolOptions& options, std::size_t available, std::string_view table) {
  const std::size_t begin = *options.first_dimension - 1;
  const std::size_t end = options.dimensions.given() ? begin + *options.dimensions : std::max(available, begin + 1);
  if (end > available) {
    fail((begin >= available ? options.first_dimension : options.dimensions).where(),
         "dimension {} is past the end of {}, which has {}", end, table, counted(available, "dimension"));
  }
  if (end - begin > limits::dimensions) {
    fail(options.source.where(), "{} has {} dimensions, over the limit of {}; take fewer with the key dimensions",
         table, available, limits::dimensions);
  }
  return {begin, end};
}

std::string stated_fields(const SobolOptions& options) {
  std::string letters;
  for (const RecordField field : *options.fields) letters += name_of(field);
  return letters;
}

}  // namespace warptab::sobol
