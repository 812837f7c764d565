#include "sobol/load/keys.hpp"

#include "base/ascii.hpp"
#include "base/counted.hpp"
#include "base/limits.hpp"

namespace warptab::sobol {

Selection select_dimensions(const manifest::Settings& settings, std::size_t available, std::string_view table) {
  const std::size_t begin = settings.whole("first_dimension").value_or(1) - 1;
  const std::size_t end =
      settings.has("dimensions") ? begin + *settings.whole("dimensions") : std::max(available, begin + 1);
  if (end > available) {
    fail(settings.where(begin >= available ? "first_dimension" : "dimensions"),
         "dimension {} is past the end of {}, which has {}", end, table, counted(available, "dimension"));
  }
  if (end - begin > limits::dimensions) {
    fail(settings.where("source"), "{} has {} dimensions, over the limit of {}; take fewer with the key dimensions",
         table, available, limits::dimensions);
  }
  return {begin, end};
}

std::string stated_fields(const manifest::Settings& settings) {
  std::string letters;
  for (const manifest::Value& field : settings.list("fields")) letters += lower_ascii(field.text);
  return letters;
}

}  // namespace warptab::sobol
