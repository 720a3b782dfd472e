// Lets a machine's library decide how each of a job's exchanges is carried out.
#pragma once

#include "model/cluster/job.hpp"
#include "model/collective/library.hpp"

namespace weft::cluster {

/// Exchanges that are alike, among the same GPUs, share their `tuned`. Returns false if the racks
/// divide some group into unequal parts, of whose links its algorithm then uses only some.
bool tune(Job& job, collective::Tuner& tuner, std::uint32_t gpus_per_rack);

}  // namespace weft::cluster
