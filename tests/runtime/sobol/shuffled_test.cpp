// QuantLib's Burley2020 stream, whose words are not linear in their position.
#include "burley.cuh"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using Burley = tested::burley<>;

// Point 13 of Burley2020SobolRsg(37, 5, Jaeckel, 99) in QuantLib 1.44.
TEST(ShuffledStream, IsQuantlibs) {
  EXPECT_EQ(Burley::word(13, 0), 2074766371U);
  EXPECT_EQ(Burley::word(13, 36), 3378680417U);
  EXPECT_EQ(Burley::uniform<double>(13, 0), 0.4830691897077486);
}

template <class Table>
void expect_one_stream_everywhere(const Table& table) {
  sobol_generator generator(table, 36, 2);
  generator.skip(3);
  u64 visits = 0;
  for_each_point(table, {5, 100}, [&](auto point) {
    EXPECT_EQ(point.word(36), table.word(point.position(), 36));
    EXPECT_EQ(generator.word(), point.word(36));
    ++visits;
  });
  EXPECT_EQ(visits, 100U);
}

TEST(ShuffledStream, IsTheSameThroughEveryInterface) {
  expect_one_stream_everywhere(Burley{});
  expect_one_stream_everywhere(Burley::view());
  for (const scramble kind : {scramble::shift, scramble::lms, scramble::owen}) {
    expect_one_stream_everywhere(Burley::scrambled(kind, 7));
  }
}

}  // namespace
}  // namespace warptab::testing
