// Writes collective programs in MSCCL's XML.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::formats {

struct MscclXml {
  std::string text;
  /// One for each limit of the MSCCL runtime that the program passes, and one if it would hang.
  std::vector<std::string> warnings;
};

/// Refuses a program that is too large to write, from its first steps and before it is whole.
class MscclSize {
 public:
  explicit MscclSize(std::string program) : program_(std::move(program)) {}

  /// Throws `BadInput` once the steps so far are too many.
  void add(const collective::Step& step);

 private:
  std::string program_;
  std::uint64_t elements_ = 0;
};

/// The file computes the same and sends the same chunks. It keeps only the order that the data
/// needs, and cannot say which way round a torus a message goes.
///
/// Throws `BadInput` if `read_msccl` could not take so large a file, and `CheckFailed` if the
/// program is wrong.
MscclXml write_msccl(const collective::Program& program);

}  // namespace weft::formats
