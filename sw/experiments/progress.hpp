// How an experiment tells its caller how far it has come.
#pragma once

#include <functional>

namespace weft::experiments {

/// Called now and then with the share of the run that is done, from 0 to 1. It may be empty.
using Progress = std::function<void(double)>;

}  // namespace weft::experiments
