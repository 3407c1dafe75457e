#include "ui/window/page_list.hpp"

#include "ui/pages/compare/compare_page.hpp"
#include "ui/pages/host/host_page.hpp"
#include "ui/pages/kernels/kernels_page.hpp"
#include "ui/pages/live/live_page.hpp"
#include "ui/pages/occupancy/occupancy_page.hpp"
#include "ui/pages/profile/profile_page.hpp"
#include "ui/pages/properties/properties_page.hpp"

namespace warpfit::ui {
namespace {

template <typename Kind>
Page* createPage(const PageContext& context) {
    return new Kind(context);
}

} // namespace

std::span<const PageKind> pageKinds() {
    static constexpr auto kinds = std::to_array<PageKind>({
        {"properties", "Properties", Icon::Gpu, createPage<PropertiesPage>},
        {"occupancy", "Occupancy", Icon::Occupancy, createPage<OccupancyPage>},
        {"kernels", "Kernels", Icon::Code, createPage<KernelsPage>},
        {"profile", "Profile", Icon::Profile, createPage<ProfilePage>},
        {"compare", "Compare", Icon::Compare, createPage<ComparePage>},
        {"live", "Live", Icon::Live, createPage<LivePage>},
        {"host", "Host", Icon::Host, createPage<HostPage>},
    });
    return kinds;
}

} // namespace warpfit::ui
