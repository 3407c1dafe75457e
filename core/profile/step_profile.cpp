#include "warpfit/profile/step_profile.hpp"

#include <algorithm>

namespace warpfit {

StepProfile& StepProfile::operator+=(const StepProfile& other) {
    source = std::max(source, other.source);
    count = source == StepSource::Whole ? 1 : count + other.count;
    warmUpSteps += other.warmUpSteps;
    readbacksNs += other.readbacksNs;
    warmUpNs += other.warmUpNs;
    mark = mark == other.mark ? mark : "";
    leftOutNs += other.leftOutNs;
    for (const auto part :
         {&TimeSplit::kernelsNs, &TimeSplit::communicationNs, &TimeSplit::copiesNs, &TimeSplit::idleNs}) {
        time.*part += other.time.*part;
    }
    for (const StepWork& row : other.work) {
        work.emplace_back(row).kernel += kernelNames.size();
    }
    kernelNames.insert(kernelNames.end(), other.kernelNames.begin(), other.kernelNames.end());
    idle.insert(idle.end(), other.idle.begin(), other.idle.end());
    copies.insert(copies.end(), other.copies.begin(), other.copies.end());
    hasShapes |= other.hasShapes;
    return *this;
}

} // namespace warpfit
