// What each language provides.
#pragma once

#include <vector>

#include "read/source/code/program.hpp"

namespace warptab::read::code {

// These read a whole file. Each ends by settling the mentions, which refer to its tokens.
void read_c(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program);
void read_fortran(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program);
void read_matlab(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program);
void read_python(const SourceFile& file, Inputs& inputs, const SourceOptions& options, Program& program);

// These find the mentions in a statement, or in the header of one. `result` is what the present function returns.
void note_c_mentions(std::vector<Token> statement, const Symbol* result, Program& program);
void note_fortran_mentions(std::vector<Token> statement, Program& program);
void note_python_mentions(std::vector<Token> statement, Program& program);

/// Notes the names that left-out C code declares, so that an error about one of them can name the macro.
void note_left_out_declarations(const std::vector<Token>& tokens, Program& program);

}  // namespace warptab::read::code
