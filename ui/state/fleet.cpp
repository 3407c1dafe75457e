#include "ui/state/fleet.hpp"

namespace warpfit::ui {

Fleet::Fleet(std::vector<FileSource> files, HostList judged) : sources(std::move(files)), list(std::move(judged)) {
    std::ranges::transform(list.hosts, std::back_inserter(hosts), &Health::host);
    comparison = {groupByConfiguration(hosts)};
}

} // namespace warpfit::ui
