// The one rule by which a layout is taken.
//
// A file does not say whether its rows are dimensions or columns, or which field is the polynomial. But the right
// layout gives a digital net, whose structure can be tested, and a wrong one does not. A mutated table fails a few of
// the tests and a misread one fails most. So a layout fits if it passes two thirds of its tests, and it is taken alone
// only if every other fails more than twice as often. Otherwise all of them are shown, each with its key.
//
// For example, the rows {1, 0, 0}, {1, 3, 0}, {1, 3, 1} beside the polynomials 3, 7, 11 pass all tests when each row is
// a dimension. When each column is one, the second dimension starts with the even number 0, and so does the third.
#pragma once

#include <cstddef>

namespace warptab::sobol {

struct Evidence {
  std::size_t passed = 0;
  std::size_t tests = 0;

  void add(bool passes) {
    passed += passes ? 1 : 0;
    ++tests;
  }
  Evidence operator+(const Evidence& other) const { return {passed + other.passed, tests + other.tests}; }

  bool fits() const { return passed > 0 && 3 * passed >= 2 * tests; }
  bool flawless() const { return passed > 0 && passed == tests; }
  double failure_rate() const {
    return tests == 0 ? 1 : static_cast<double>(tests - passed) / static_cast<double>(tests);
  }
  bool clearly_beats(const Evidence& other) const { return 2 * failure_rate() < other.failure_rate(); }
};

}  // namespace warptab::sobol
