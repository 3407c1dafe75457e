#pragma once

#include "warpfit/read/sink.hpp"

// The files that Warpfit writes.
namespace warpfit {

bool hasSnapshot(std::string_view head);
void readSnapshots(const InputFile& input, Sink& sink);

bool hasScenarios(std::string_view head);
void readScenarios(const InputFile& input, Sink& sink);

bool hasVerification(std::string_view head);
void readVerification(const InputFile& input, Sink& sink);

} // namespace warpfit
