// Prints the third coordinate of the third point.
#include <cstdio>

#include "paths.cuh"

int main() { std::printf("%g\n", example::paths<>::uniform<double>(2, 2)); }
