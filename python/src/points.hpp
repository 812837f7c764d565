// What stands behind warptab.Sobol: a stream, without a position. Any thread may call it at any time.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>
#include <warptab/sobol/seeded_stream.hpp>

#include "array.hpp"
#include "gpu/fills.hpp"
#include "law.hpp"
#include "recipe.hpp"

namespace warptab::python {

class Points {
 public:
  /// Copies the words. `kernels` may be those of another stream with the same conventions.
  template <class Word>
  explicit Points(const sobol_view<Word>& stream, std::shared_ptr<gpu::FillKernels> kernels = nullptr);

  /// The stream that a library gives for this seed, if this is its stream without one.
  std::shared_ptr<Points> seeded(library_seed library, u64 seed) const;

  u32 dimensions() const;
  u64 last_position() const { return rules().last_index - rules().first_index; }
  /// The type that the key `output` asks for.
  scalar type() const;

  /// Writes a point from position `first` on to each row of `out`: draws from `law` if there is one, else normals if
  /// `normal` or the key `output` says so. It returns false, and writes nothing, if neither the rows nor the columns of
  /// `out` are contiguous. On a GPU, the work is only queued on `stream`.
  bool fill(const Array& out, u64 first, bool normal, Law* law, gpu::Stream stream);

  /// What was inferred, for the user.
  std::vector<std::string> notes;

 private:
  /// A row for each column, as in a generated table, and then one of shifts.
  template <class Word>
  struct Words {
    std::vector<Word> rows;
    sobol_view<Word> view;
  };

  const detail::convention& rules() const;

  std::variant<Words<u32>, Words<u64>> words_;
  std::shared_ptr<gpu::FillKernels> kernels_;
  gpu::DeviceCopies copies_;
};

/// The stream, and the files that it was read from.
std::pair<std::shared_ptr<Points>, Files> load_points(const Recipe& recipe);

}  // namespace warptab::python
