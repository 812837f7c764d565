// Applies a colour table to an image: colour IN.ppm OUT.ppm. With no arguments it grades a test card and checks it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>

#include "grade.hpp"

namespace colour {
namespace {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;
};

int header_number(std::istream& file) {
  while ((file >> std::ws).peek() == '#') file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  file >> number;
  return number;
}

Image read_ppm(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  const bool binary = file.get() == 'P' && file.get() == '6';
  Image image{header_number(file), header_number(file), {}};
  if (!binary || image.width < 1 || image.height < 1 || header_number(file) != 255) {
    throw std::runtime_error(path + " is no binary PPM image with 8 bits a channel");
  }
  image.pixels.resize(std::size_t{1} * image.width * image.height);
  file.ignore().read(reinterpret_cast<char*>(image.pixels.data()), image.pixels.size() * sizeof(Pixel));
  if (!file) throw std::runtime_error(path + " is cut short");
  return image;
}

void write_ppm(const std::string& path, const Image& image) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << image.width << ' ' << image.height << "\n255\n";
  file.write(reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(Pixel));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

void grade_on_cpu(std::vector<Pixel>& pixels) {
  for (Pixel& pixel : pixels) pixel = grade(look{}, pixel);
}

void grade_anywhere(std::vector<Pixel>& pixels) {
#ifdef COLOUR_WITH_CUDA
  if (grade_on_gpu(pixels)) {
    std::printf("graded %zu pixels on the GPU\n", pixels.size());
    return;
  }
#endif
  grade_on_cpu(pixels);
  std::printf("graded %zu pixels on the CPU\n", pixels.size());
}

/// How many levels a graded pixel lies from the formula that warm.cube tabulates.
double distance(Pixel before, Pixel after) {
  const double y = (2 * before.red + 5 * before.green + before.blue) / (8 * 255.0);
  const double warmth = 255 * 0.5 * y * (1 - y);
  return std::max({std::abs(after.red - std::min(before.red + warmth, 255.0)),
                   std::abs(after.green - 1.0 * before.green),
                   std::abs(after.blue - std::max(before.blue - warmth, 0.0))});
}

bool check_test_card() {
  std::vector<Pixel> card;
  const auto level = [](int step) { return static_cast<unsigned char>(step % 52 * 5); };
  for (int i = 0; i < 52 * 52 * 52; ++i) card.push_back({level(i), level(i / 52), level(i / 52 / 52)});
  std::vector<Pixel> graded = card;
  std::vector<Pixel> on_cpu = card;
  grade_anywhere(graded);
  grade_on_cpu(on_cpu);

  double largest = 0;
  for (std::size_t i = 0; i < card.size(); ++i) largest = std::max(largest, distance(card[i], graded[i]));
  const bool same = std::memcmp(graded.data(), on_cpu.data(), card.size() * sizeof(Pixel)) == 0;
  std::printf("within %.2f of 255 levels of the formula%s\n", largest, same ? "" : ", but unlike the CPU's image");
  // Half a level is the rounding to bytes, and half the curvature within a cell.
  return same && largest <= 1;
}

}  // namespace
}  // namespace colour

int main(int argc, char** argv) try {
  if (argc == 1) return colour::check_test_card() ? 0 : 1;
  if (argc != 3) throw std::runtime_error("usage: colour [IN.ppm OUT.ppm]");
  colour::Image image = colour::read_ppm(argv[1]);
  colour::grade_anywhere(image.pixels);
  colour::write_ppm(argv[2], image);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "colour: %s\n", error.what());
  return 2;
}
