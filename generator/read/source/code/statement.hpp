// The tokens of one statement, for a look at what stands around a name.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "read/source/code/lexer.hpp"

namespace warptab::read::code {

class Statement {
 public:
  /// Stands for no token.
  static constexpr std::size_t nowhere = SIZE_MAX;

  explicit Statement(std::vector<Token> tokens) : tokens_(std::move(tokens)), places_(tokens_.size()) {
    std::vector<Place> open(1);
    for (std::size_t at = 0; at < size(); ++at) {
      const Token& token = tokens_[at];
      std::size_t partner = token.opens() ? size() : nowhere;
      if (token.closes() && open.size() > 1) {
        partner = open.back().opener;
        places_[partner].partner = at;
        open.pop_back();
      }
      places_[at] = {open.back().opener, open.back().position, partner};
      if (token.is(",")) ++open.back().position;
      if (token.opens()) open.push_back({at});
    }
  }

  std::size_t size() const { return tokens_.size(); }
  /// Gives an end token on either side of the statement, so that `at - 1` and `at + 1` need no check.
  const Token& operator[](std::size_t at) const { return at < size() ? tokens_[at] : outside_; }
  /// Whether that token is one of the blank-separated words.
  bool has(std::size_t at, std::string_view words) const { return among((*this)[at].text, words); }

  /// The bracket that closes or opens this one. It is size() for one that is never closed.
  std::size_t partner(std::size_t at) const { return at < size() ? places_[at].partner : nowhere; }
  /// The innermost opening bracket around the token.
  std::size_t opener(std::size_t at) const { return at < size() ? places_[at].opener : nowhere; }
  /// How many commas come before the token in that bracket.
  std::size_t position(std::size_t at) const { return places_[at].position; }
  /// The place after the token or, if that opens a bracket, after its partner.
  std::size_t after(std::size_t at) const { return ((*this)[at].opens() ? partner(at) : at) + 1; }

 private:
  struct Place {
    std::size_t opener = nowhere;
    std::size_t position = 0;
    std::size_t partner = nowhere;
  };

  std::vector<Token> tokens_;
  std::vector<Place> places_;
  Token outside_;
};

}  // namespace warptab::read::code
